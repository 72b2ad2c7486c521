// A release is one folder that runs by itself, with a checksum for each file in it.
import { createHash } from "node:crypto";
import {
  chmodSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  readFileSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { sha256Of } from "../../../models/verify.ts";
import { InputError, messageOf } from "../../platform/input-error.ts";
import { packageFile, packageVersion } from "../../platform/package-root.ts";
import { type Contents, gatherContents } from "./contents.ts";

/** In the format of `sha256sum`, so that it can be checked with no trust in the release itself. */
const SUMS_FILE = "SHA256SUMS";
const SUM_LINE = /^([\da-f]{64}) {2}(?!\/|(?:.*\/)?\.\.\/)(.+)$/;
const READ_WHOLE_UP_TO_BYTES = 2 ** 20;
const MOST_FAULTS_SHOWN = 5;

/** A stream for each of thousands of small files would cost more than the hashing. */
async function checksumOf(file: string): Promise<string> {
  if (statSync(file).size > READ_WHOLE_UP_TO_BYTES) return sha256Of(file);
  return createHash("sha256").update(readFileSync(file)).digest("hex");
}

function readSums(folder: string): Map<string, string> {
  const file = join(folder, SUMS_FILE);
  const lines = readFileSync(file, "utf8").trimEnd().split("\n");
  return new Map(
    lines.map((line, index) => {
      const [, sum, path] = SUM_LINE.exec(line) ?? [];
      if (!sum || !path) throw new InputError(`Line ${index + 1} of ${file} is damaged.`);
      return [path, sum];
    }),
  );
}

/** What is wrong with a release's files, if anything. */
export async function damageTo(folder: string): Promise<string | undefined> {
  const faults: string[] = [];
  try {
    for (const [path, sum] of readSums(folder)) {
      const file = join(folder, path);
      if (!existsSync(file)) faults.push(`${path} is missing`);
      else if ((await checksumOf(file)) !== sum) faults.push(`${path} fails its SHA-256 check`);
    }
  } catch (error) {
    faults.push(messageOf(error));
  }
  const more = faults.length > MOST_FAULTS_SHOWN ? [`${faults.length - MOST_FAULTS_SHOWN} more`] : [];
  return [...faults.slice(0, MOST_FAULTS_SHOWN), ...more].join("; ") || undefined;
}

export async function assertUndamaged(folder: string): Promise<void> {
  const damage = await damageTo(folder);
  if (damage)
    throw new InputError(`The release in ${folder} is damaged: ${damage}. Unpack its bundle again.`);
}

function copyAll(contents: Contents, folder: string): void {
  for (const [path, source] of contents) {
    const file = join(folder, path);
    mkdirSync(dirname(file), { recursive: true });
    copyFileSync(source, file);
    chmodSync(file, path === "surefoot" || statSync(source).mode & 0o100 ? 0o755 : 0o644);
  }
}

/** Writes the running program into `folder` as a release, and gives its id: the same for the same files. */
export async function writeRelease(folder: string, modelFile?: string): Promise<string> {
  const root = packageFile(".");
  if (existsSync(join(root, SUMS_FILE))) {
    await assertUndamaged(root);
    copyAll(new Map([...readSums(root).keys(), SUMS_FILE].map((path) => [path, join(root, path)])), folder);
  } else {
    const contents = await gatherContents(modelFile);
    copyAll(contents, folder);
    let sums = "";
    for (const path of [...contents.keys()].sort())
      sums += `${await checksumOf(join(folder, path))}  ${path}\n`;
    writeFileSync(join(folder, SUMS_FILE), sums);
  }
  return `${packageVersion()}-${(await checksumOf(join(folder, SUMS_FILE))).slice(0, 12)}`;
}
