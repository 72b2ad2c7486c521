import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { parseDocument } from "yaml";
import { InputError, messageOf, problemsError } from "./input-error.ts";
import { readTextFile } from "./text-file.ts";

const LOCAL_CONFIG = "surefoot.yaml";
const SYSTEM_CONFIG = "/etc/surefoot/surefoot.yaml";

export function defaultConfigFile(): string {
  const file = [LOCAL_CONFIG, SYSTEM_CONFIG].find((candidate) => existsSync(candidate));
  if (file) return file;
  throw new InputError(
    `There is no ${LOCAL_CONFIG} here and no ${SYSTEM_CONFIG}. Name one with --config FILE.`,
  );
}

export function besideConfig(configFile: string, path: string): string {
  return resolve(dirname(configFile), path);
}

export function readYamlFile(file: string): unknown {
  const document = parseDocument(readTextFile(file), { merge: true });
  const problems = [...document.errors, ...document.warnings].map((problem) =>
    problem.message.replace(/:?\n.*/s, ""),
  );
  if (problems.length > 0) throw problemsError(file, problems);
  try {
    return document.toJS();
  } catch (error) {
    throw problemsError(file, [messageOf(error)]);
  }
}

/** One top-level key, whatever else is wrong with the file: a half-edited config must not prevent a stop. */
export function readConfigKey(file: string, key: string): unknown {
  const value = parseDocument(readTextFile(file)).get(key);
  return value === undefined ? undefined : JSON.parse(JSON.stringify(value));
}
