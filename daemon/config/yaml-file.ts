import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { type Document, parseDocument } from "yaml";
import { InputError, messageOf, problemsError } from "../platform/input-error.ts";
import { readTextFile } from "../platform/text-file.ts";

const LOCAL_CONFIG = "surefoot.yaml";
const SYSTEM_CONFIG = "/etc/surefoot/surefoot.yaml";

export function findConfigFile(): string | undefined {
  return [LOCAL_CONFIG, SYSTEM_CONFIG].find((candidate) => existsSync(candidate));
}

export function defaultConfigFile(): string {
  const file = findConfigFile();
  if (file) return file;
  throw new InputError(
    `There is no ${LOCAL_CONFIG} here and no ${SYSTEM_CONFIG}. Name one with --config FILE.`,
  );
}

export function besideConfig(configFile: string, path: string): string {
  return resolve(dirname(configFile), path);
}

const PASTING_FAULTS: [RegExp, string][] = [
  [/^ *\t/, "is indented with a tab; YAML needs spaces"],
  [/\u00a0/, "holds a non-breaking space; type a plain one"],
  [/^```/, "is a Markdown fence; remove it"],
];

/** The parser's own words for these point away from the cause. */
function likelyCauses(text: string): string[] | undefined {
  const causes = text
    .split("\n")
    .flatMap((line, index) =>
      PASTING_FAULTS.flatMap(([sign, cause]) => (sign.test(line) ? `line ${index + 1} ${cause}` : [])),
    );
  return causes.length > 0 ? causes : undefined;
}

/** OpenCV's header, and the version that it means, are not YAML 1.2. As a comment it keeps every offset. */
export function yamlDocumentOf(text: string): Document.Parsed {
  return parseDocument(text.replace(/^%(?=YAML(: ?1\.\d| 1\.0)\b)/m, "#"), { merge: true });
}

export function readYamlFile(file: string): unknown {
  return parseYaml(readTextFile(file), file);
}

export function parseYaml(text: string, file: string): unknown {
  const document = yamlDocumentOf(text);
  const problems = [...document.errors, ...document.warnings].map((problem) =>
    problem.message.replace(/:?\n.*/s, ""),
  );
  if (problems.length > 0) throw problemsError(file, likelyCauses(text) ?? problems);
  try {
    return document.toJS();
  } catch (error) {
    throw problemsError(file, [messageOf(error)]);
  }
}

/** One top-level key, whatever else is wrong with the file: a half-edited config must not prevent a stop. */
export function readConfigKey(file: string, key: string): unknown {
  const value = yamlDocumentOf(readTextFile(file)).get(key);
  return value === undefined ? undefined : JSON.parse(JSON.stringify(value));
}
