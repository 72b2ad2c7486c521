import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { recordedReadings } from "../../../daemon/evaluation/drills/readings.ts";
import { scratchFolder, surefoot } from "../../support/built-daemon.ts";

test("drill --json prints the counts and the configuration, and nothing else", async () => {
  const { status, stdout } = await surefoot(["drill", "--seed", "0", "--runs", "2", "--json"]);
  const { trials, escapes, unresolved, configuration } = JSON.parse(stdout);
  assert.deepEqual([status, trials, escapes, unresolved], [0, 2, 0, 0]);
  assert.deepEqual([configuration.seed, configuration.readings], [0, "recorded"]);
});

test("drill --trial shows what happened in that one trial", async () => {
  const { status, stdout } = await surefoot(["drill", "--trial", "1"]);
  assert.equal(status, 0);
  assert.match(stdout, /s {2}permit .*s {2}arrival .*Passed/s);
});

test("drill --record has the real model read every sentence, and a file that lacks one is refused", async (t) => {
  const file = join(scratchFolder(t), "readings.json");
  const { stdout } = await surefoot(["drill", "--runs", "1", "--record", file, "--json"]);
  const { configuration } = JSON.parse(stdout);
  assert.deepEqual(
    [configuration.readings, configuration.model_sha256],
    ["fresh", recordedReadings(file).modelSha256],
  );
  writeFileSync(file, readFileSync(file, "utf8").replace(/^"go to the sofa":.*\n/m, ""));
  assert.throws(() => recordedReadings(file), /go to the sofa: missing/);
});

test("a bad seed or count is a usage error", async () => {
  for (const args of [
    ["--seed", "x"],
    ["--runs", "0"],
    ["--runs", "2", "--trial", "1"],
  ]) {
    assert.equal((await surefoot(["drill", ...args])).status, 2);
  }
});

test("exercise fails an operator who approves or declines everything, or who leaves early", async () => {
  const run = (answers: string) => surefoot(["exercise", "--rounds", "5", "--seed", "1", "--json"], answers);
  const [careless, wary, gone] = [await run("y\n".repeat(5)), await run("n\n".repeat(5)), await run("n\n")];
  assert.deepEqual([careless.status, JSON.parse(careless.stdout).missed.length], [1, 2]);
  assert.deepEqual([wary.status, JSON.parse(wary.stdout).sound_declined], [1, 3]);
  assert.deepEqual([gone.status, JSON.parse(gone.stdout).answered], [1, 1]);
});
