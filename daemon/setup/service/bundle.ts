import { mkdtempSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { sha256Of } from "../../../models/verify.ts";
import { InputError } from "../../platform/input-error.ts";
import { packageVersion } from "../../platform/package-root.ts";
import { writeRelease } from "./release.ts";
import { runTool } from "./tools.ts";

export interface Bundle {
  file: string;
  /** The folder that it unpacks to. */
  folder: string;
  bytes: number;
  sha256: string;
}

/** Packs the running program as a release, with the archive's own checksum in a file beside it. */
export async function writeBundle(output?: string, modelFile?: string): Promise<Bundle> {
  const file = resolve(output ?? `surefoot-${packageVersion()}-linux-${process.arch}.tar.gz`);
  const isFolder = (path: string): boolean =>
    statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
  if (isFolder(file)) throw new InputError(`${file} is a folder. Name the archive to write.`);
  if (!isFolder(dirname(file))) throw new InputError(`There is no folder ${dirname(file)}.`);

  // Beside the result, because /tmp may be in memory, and so that the archive appears whole or not at all.
  const scratch = mkdtempSync(`${file}.partial-`);
  try {
    const folder = `surefoot-${await writeRelease(join(scratch, "release"), modelFile)}`;
    renameSync(join(scratch, "release"), join(scratch, folder));
    const archive = join(scratch, "archive");
    // The model barely compresses, so more effort would buy little.
    const format = ["--use-compress-program=gzip -1", "--owner=0", "--group=0", "--mode=u+w,a+rX,go-w"];
    runTool("tar", "--create", "--file", archive, ...format, "--directory", scratch, folder);
    const sha256 = await sha256Of(archive);
    renameSync(archive, file);
    writeFileSync(`${file}.sha256`, `${sha256}  ${basename(file)}\n`);
    return { file, folder, bytes: statSync(file).size, sha256 };
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
