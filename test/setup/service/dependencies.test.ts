import assert from "node:assert/strict";
import { mkdirSync, realpathSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { test } from "node:test";
import { dependencyFolders } from "../../../daemon/setup/service/dependencies.ts";
import { scratchFolder } from "../../support/built-daemon.ts";

function placedFrom(t, packages) {
  const folder = join(realpathSync(scratchFolder(t)), "node_modules");
  for (const [path, manifest] of Object.entries(packages)) {
    mkdirSync(join(folder, path), { recursive: true });
    writeFileSync(join(folder, path, "package.json"), JSON.stringify(manifest));
  }
  const placed = [...dependencyFolders(join(folder, "surefoot"))];
  return Object.fromEntries(placed.map(([target, source]) => [target, relative(folder, source)]));
}

test("inside another project, each package keeps the version that it had, and the project's own stay out", (t) => {
  const placed = placedFrom(t, {
    surefoot: { dependencies: { schema: "4", port: "1" }, devDependencies: { compiler: "1" } },
    "surefoot/node_modules/schema": {},
    port: { dependencies: { schema: "3" }, optionalDependencies: { "other-system": "1" } },
    schema: { dependencies: { port: "1" } },
    compiler: {},
  });
  assert.deepEqual(placed, {
    "node_modules/schema": "surefoot/node_modules/schema",
    "node_modules/port": "port",
    "node_modules/port/node_modules/schema": "schema",
  });
});

test("a dependency that is not installed is named", (t) => {
  assert.throws(() => placedFrom(t, { surefoot: { dependencies: { absent: "1" } } }), /needs absent/);
});
