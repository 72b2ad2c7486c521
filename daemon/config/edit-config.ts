import { copyFileSync, existsSync, realpathSync } from "node:fs";
import { isAlias, isMap, isScalar } from "yaml";
import { writeWhole } from "../platform/replace-file.ts";
import { readTextFile } from "../platform/text-file.ts";
import { parseConfig } from "./config.ts";
import { yamlDocumentOf } from "./yaml-file.ts";

export type ConfigChange = [section: string, key: string, value: unknown];

/** Edits the text in place where it can, since printing a document again also moves its spacing. */
function withChange(text: string, [name, key, value]: ConfigChange): string {
  const document = yamlDocumentOf(text);
  const section = document.get(name, true);
  if (isAlias(section)) throw new Error(`its ${name} section is an alias`);
  const old = isMap(section) ? section.get(key, true) : undefined;
  if (isScalar(old) && old.range && typeof value !== "object") {
    return `${text.slice(0, old.range[0])}${value}${text.slice(old.range[1])}`;
  }
  if (!isMap(section)) document.set(name, document.createNode({}));
  document.setIn([name, key], document.createNode(value));
  return document.toString({ lineWidth: 0 });
}

function unusedBackupName(file: string): string {
  let name = `${file}.bak`;
  for (let number = 2; existsSync(name); number++) name = `${file}.bak${number}`;
  return name;
}

/** Makes all the changes or none, keeping the comments. Gives the name of the old file's copy. */
export function editConfig(configFile: string, changes: ConfigChange[]): string {
  const file = realpathSync(configFile);
  const text = changes.reduce(withChange, readTextFile(file));
  parseConfig(yamlDocumentOf(text).toJS(), "The edited config");
  const backup = unusedBackupName(file);
  copyFileSync(file, backup);
  writeWhole(file, text, file);
  return backup;
}
