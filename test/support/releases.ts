import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { surefoot } from "./built-daemon.ts";
import { CONFIG, HOME } from "./home.ts";

/** Runs a program without blocking, since an emulated board answers from this process. */
export function run(program: string, args: string[], options = {}) {
  return new Promise((resolve) => {
    execFile(program, args, options, (error, stdout, stderr) =>
      resolve({ status: error ? (error.code ?? error.signal) : 0, stdout, stderr }),
    );
  });
}

/** Its standard output, once it has succeeded. */
export async function succeeds(running) {
  const { status, stdout, stderr } = await running;
  assert.equal(status, 0, stdout + stderr);
  return stdout;
}

/** Bundles the built program, checks and unpacks it as the manual says, and gives the folder. */
export async function unpackedBundle(folder: string) {
  const bundle = JSON.parse(
    await succeeds(surefoot(["bundle", "--json", "--output", join(folder, "b.tar.gz")])),
  );
  await succeeds(run("sh", ["-c", "sha256sum --check b.tar.gz.sha256 && tar xf b.tar.gz"], { cwd: folder }));
  rmSync(bundle.file);
  return join(folder, bundle.folder);
}

/** A copy of a release with one file changed. It shares the others, so they must not be written to. */
export async function alteredCopy(
  release: string,
  copy: string,
  path: string,
  change,
  { summed = true } = {},
) {
  await succeeds(run("cp", ["--archive", "--link", release, copy]));
  const rewrite = (name: string, edit) => {
    const [before, file] = [readFileSync(join(copy, name), "utf8"), join(copy, name)];
    assert.notEqual(edit(before), before);
    rmSync(file);
    writeFileSync(file, edit(before));
    return [before, edit(before)].map((text) => createHash("sha256").update(text).digest("hex"));
  };
  const [oldSum, newSum] = rewrite(path, change);
  if (summed) rewrite("SHA256SUMS", (sums) => sums.replace(`${oldSum}  ${path}`, `${newSum}  ${path}`));
  return copy;
}

/** A later release, whose journal has one more format. */
export function migratingRelease(release: string, copy: string) {
  const addStep = (code) =>
    code.replace(
      "export const JOURNAL_FORMAT",
      'MIGRATIONS.push("ALTER TABLE entries ADD COLUMN later TEXT");\n$&',
    );
  return alteredCopy(release, copy, "dist/daemon/journal/schema.js", addStep);
}

export function writeServiceConfig(root: string, changes = {}) {
  const folder = join(root, "etc/surefoot");
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "home.json"), JSON.stringify(HOME));
  // Relative, so that it is the service's state folder both from inside the root and from outside.
  const config = { ...CONFIG, state_dir: "../../var/lib/surefoot", ...changes };
  writeFileSync(join(folder, "surefoot.yaml"), stringify(config));
  return join(folder, "surefoot.yaml");
}
