import { existsSync, readFileSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { z } from "zod";
import { validate } from "../../platform/input-error.ts";

const rangesSchema = z.record(z.string(), z.string()).default({});
const packageSchema = z.object({ dependencies: rangesSchema, optionalDependencies: rangesSchema });

/** llama.cpp's prebuilts for GPUs and other processors: over 600 MB that is never loaded. */
function isUnusedBuild(name: string): boolean {
  return name.startsWith("@node-llama-cpp/") && name !== `@node-llama-cpp/linux-${process.arch}`;
}

/** Where Node looks for a package, nearest first. */
function lookupPaths(from: string, name: string): string[] {
  const here = join(from, "node_modules", name);
  return dirname(from) === from ? [here] : [here, ...lookupPaths(dirname(from), name)];
}

/**
 * The installed folder of each run-time dependency, by the path that it takes in a release. It follows
 * Node's own lookup, so it serves a clone, a global install and a dependency of another project alike.
 */
export function dependencyFolders(packageRoot: string): Map<string, string> {
  const placed = new Map([[".", packageRoot]]);
  for (const [target, source] of placed) {
    const file = join(source, "package.json");
    const wanted = validate(packageSchema, JSON.parse(readFileSync(file, "utf8")), file);
    const names = Object.keys({ ...wanted.dependencies, ...wanted.optionalDependencies });
    for (const name of names.filter((each) => !isUnusedBuild(each))) {
      const found = lookupPaths(source, name).find((path) => existsSync(join(path, "package.json")));
      if (!found) {
        if (name in wanted.optionalDependencies) continue;
        throw new Error(`${file} needs ${name}, which is not installed. Install Surefoot again.`);
      }
      const folder = realpathSync(found);
      const visible = lookupPaths(target, name).find((path) => placed.has(path));
      if (!visible) placed.set(join("node_modules", name), folder);
      else if (placed.get(visible) !== folder) placed.set(join(target, "node_modules", name), folder);
    }
  }
  placed.delete(".");
  return placed;
}
