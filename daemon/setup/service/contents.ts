import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { z } from "zod";
import { defaultModelFile, readManifest } from "../../../models/manifest.ts";
import { faultOf } from "../../../models/verify.ts";
import { packageFile } from "../../platform/package-root.ts";
import { dependencyFolders } from "./dependencies.ts";

/** Where each file comes from, by its path in a release. */
export type Contents = Map<string, string>;

/** What only a compiler or a debugger reads. */
const NOT_NEEDED_TO_RUN = [
  /\.(d\.[cm]?ts|[cm]?[jt]s\.map)$/,
  /\/better-sqlite3\/(deps\/|src\/|build\/(?!Release\/better_sqlite3\.node$))/,
  /\/node-llama-cpp\/llama\/(gitRelease\.bundle$|llama\.cpp\/|xpack\/)/,
];

/** The files at or under `path`, relative to `folder`. Nested packages are placed by themselves. */
function filesAt(folder: string, path: string): string[] {
  const stats = statSync(join(folder, path), { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats?.isFile() ? [path] : [];
  return readdirSync(join(folder, path))
    .filter((name) => name !== "node_modules")
    .flatMap((name) => filesAt(folder, join(path, name)));
}

/** What `npm pack` would take. A `*` in package.json's `files` stands for part of one name. */
function programFiles(root: string): string[] {
  const manifest = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  const patterns = z.object({ files: z.array(z.string()) }).parse(manifest).files;
  return ["package.json", "README.md", "LICENSE", ...patterns].flatMap((pattern) => {
    const [start = "", end] = pattern.split("*");
    if (end === undefined) return filesAt(root, pattern);
    return readdirSync(join(root, dirname(pattern)))
      .map((name) => join(dirname(pattern), name))
      .filter((path) => path.startsWith(start) && path.endsWith(end))
      .flatMap((path) => filesAt(root, path));
  });
}

function nodeFiles(): [target: string, source: string][] {
  const prefix = dirname(dirname(process.execPath));
  const licence = ["LICENSE", "share/doc/nodejs/LICENSE", "share/doc/nodejs/copyright"]
    .map((path) => join(prefix, path))
    .find((file) => existsSync(file));
  const node: [string, string] = ["runtime/node", process.execPath];
  return licence ? [node, ["runtime/LICENSE", licence]] : [node];
}

/** A release is copied out of the system's reach, so its Node must not lean on the system's libraries. */
function assertSelfContainedNode(): void {
  const isShared = ([name, value]: [string, unknown]): boolean =>
    name.startsWith("node_shared") && String(value) === "true";
  if (!Object.entries(process.config.variables).some(isShared)) return;
  throw new Error(
    `${process.execPath} needs this distribution's own libraries, so it cannot go into a release. ` +
      "Install Node from nodejs.org, and install Surefoot again with that.",
  );
}

/** The running program, its dependencies, its Node and its model. */
export async function gatherContents(modelFile = defaultModelFile()): Promise<Contents> {
  assertSelfContainedNode();
  const fault = await faultOf(modelFile, readManifest().built.reader);
  if (fault)
    throw new Error(`The model ${modelFile} ${fault}. Run \`surefoot model pull\` as the same user.`);

  const root = packageFile(".");
  const contents: Contents = new Map([
    ["surefoot", packageFile("systemd/launcher.sh")],
    ["models/reader.gguf", modelFile],
    ...nodeFiles(),
  ]);
  const add = (target: string, source: string, paths: string[]): void => {
    for (const path of paths) {
      const isNeeded = !NOT_NEEDED_TO_RUN.some((pattern) => pattern.test(join(target, path)));
      if (isNeeded) contents.set(join(target, path), join(source, path));
    }
  };
  add(".", root, programFiles(root));
  for (const [target, source] of dependencyFolders(root)) add(target, source, filesAt(source, "."));
  return contents;
}
