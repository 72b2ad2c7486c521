import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { parse } from "yaml";
import { parseConfig } from "../../daemon/config/config.ts";
import { packageFile } from "../../daemon/platform/package-root.ts";
import { referencePages } from "./reference.ts";

test("the reference says what the commands and the config's keys are defined to be", async () => {
  for (const { file, text } of await referencePages()) {
    assert.ok(readFileSync(file, "utf8") === text, `${file} is stale. Run \`npm run docs:reference\`.`);
  }
});

test("the config that the reference calls complete is", () => {
  const [, yaml] = /```yaml\n(.*?)```/s.exec(
    readFileSync(packageFile("docs/reference/configuration.md"), "utf8"),
  );
  assert.equal(parseConfig(parse(yaml)).driver.kind, "ros-arduino-bridge");
});
