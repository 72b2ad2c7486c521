import {
  chownSync,
  copyFileSync,
  existsSync,
  realpathSync,
  renameSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { isAlias, isMap, parseDocument } from "yaml";
import { parseConfig } from "../../config/config.ts";
import { InputError, messageOf } from "../../config/input-error.ts";
import { readTextFile } from "../../config/text-file.ts";

export function thresholdYaml(minConfidence: number): string[] {
  return ["decision:", `  min_confidence: ${minConfidence}`];
}

/** Edits the text in place where it can, since printing a document again also moves its spacing. */
function withThreshold(text: string, minConfidence: number): string {
  const document = parseDocument(text, { merge: true });
  const section = document.get("decision", true);
  if (isAlias(section)) throw new Error("its decision section is an alias");
  const range = isMap(section) ? section.get("min_confidence", true)?.range : undefined;
  if (range) return `${text.slice(0, range[0])}${minConfidence}${text.slice(range[1])}`;
  if (!isMap(section)) document.set("decision", document.createNode({}));
  document.setIn(["decision", "min_confidence"], minConfidence);
  return document.toString({ lineWidth: 0 });
}

function unusedBackupName(file: string): string {
  let name = `${file}.bak`;
  for (let number = 2; existsSync(name); number++) name = `${file}.bak${number}`;
  return name;
}

/** Sets `decision.min_confidence`, keeping the comments. Gives the name of the old file's copy. */
export function saveThreshold(configFile: string, minConfidence: number): string {
  try {
    const file = realpathSync(configFile);
    const text = withThreshold(readTextFile(file), minConfidence);
    parseConfig(parseDocument(text, { merge: true }).toJS(), "The edited config");
    const [backup, draft] = [unusedBackupName(file), `${file}.${process.pid}.tmp`];
    copyFileSync(file, backup);
    // Renamed into place, so that a daemon never reloads half a file. It must still be able to read it.
    copyFileSync(file, draft);
    writeFileSync(draft, text, { flush: true });
    const { uid, gid } = statSync(file);
    if (process.getuid?.() === 0) chownSync(draft, uid, gid);
    renameSync(draft, file);
    return backup;
  } catch (error) {
    throw new InputError(`Cannot save the threshold in ${configFile}: ${messageOf(error)}`);
  }
}
