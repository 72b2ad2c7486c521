import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { packageFile } from "../../../daemon/platform/package-root.ts";

const read = (path: string) => readFileSync(packageFile(path), "utf8");

test("every claim on the safety page names a test that exists", () => {
  const files = readdirSync(packageFile("test"), { recursive: true }).filter((path) =>
    path.endsWith(".test.ts"),
  );
  const tests = files.map((path) => read(`test/${path}`)).join("\n");
  const [, claims] = /^## Claims\n\n.*?\n.*?\n(.*?)\n(?!\|)/ms.exec(read("docs/reference/safety.md"));
  for (const row of claims.split("\n")) {
    const name = row.split("|").at(-2).trim();
    assert.ok(tests.includes(`test(${name},`), `no test is called ${name}`);
  }
});
