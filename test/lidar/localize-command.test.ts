import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { distanceM } from "../../daemon/core/geometry/geometry.ts";
import { LASER_MAP, needsRecording, readRecording } from "../core/localize/recording.ts";
import { parseLines, surefoot } from "../support/built-daemon.ts";

describe("surefoot localize", { skip: needsRecording }, () => {
  const localize = (lines: unknown[], ...args: string[]) =>
    surefoot(
      ["localize", "--floor-plan", LASER_MAP, ...args],
      lines.map((line) => JSON.stringify(line)).join("\n"),
    );

  test("with no start, it answers each line, and is lost until it has found itself", async () => {
    const lines = readRecording().slice(0, 60);
    const { status, stdout } = await localize(lines.map(({ truth, ...line }) => line));
    const answers = parseLines(stdout);
    assert.equal(status, 0);
    assert.deepEqual(
      answers.map(({ t }) => t),
      lines.map(({ t }) => t),
    );
    assert.deepEqual(Object.keys(answers[0]), ["t", "x", "y", "heading", "lost"]);
    assert.equal(answers[0].lost, true);
    const last = lines.findLastIndex(({ truth }) => truth);
    assert.equal(answers[last].lost, false);
    assert.ok(distanceM(answers[last], lines[last].truth) < 0.1);
  });

  test("a bad line is named, after the answers to those before it", async () => {
    const [first] = readRecording();
    const { status, stdout, stderr } = await localize(
      [first, { ...first, odom: {} }],
      "--start",
      "0.15,0.07,0.56",
    );
    assert.equal(status, 2);
    assert.deepEqual(
      parseLines(stdout).map(({ lost }) => lost),
      [false],
    );
    assert.match(stderr, /Line 2 is not valid:\s+odom\.x: missing/);
  });
});
