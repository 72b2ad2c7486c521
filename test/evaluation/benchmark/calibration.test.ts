import assert from "node:assert/strict";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { stringify } from "yaml";
import { loadConfig } from "../../../daemon/config/config.ts";
import { decisionSettingsSchema } from "../../../daemon/core/decision/decision-layer.ts";
import { calibrationError, confidenceReport } from "../../../daemon/evaluation/benchmark/confidence.ts";
import { calibrate, calibrationSet, parseShare } from "../../../daemon/evaluation/benchmark/conformal.ts";
import { saveThreshold } from "../../../daemon/evaluation/benchmark/save-threshold.ts";
import { prepareMap } from "../../../daemon/site/map-file.ts";
import { scratchFolder } from "../../support/built-daemon.ts";
import { clinicMap } from "../../support/clinic.ts";
import { CONFIG } from "../../support/home.ts";
import { scripted } from "../../support/scripted-evidence.ts";

const map = prepareMap(clinicMap);
const settings = decisionSettingsSchema.parse({ min_confidence: 0.8 });

/** A trip to the toilet, read with this confidence, and labelled as that or as another trip. */
function reading(confidence, label = "toilet_b") {
  const { text, evidence } = scripted("go: over to [1 the {toilet}]");
  evidence.tags.acts = { go: confidence, other: 1 - confidence };
  const labels = { decision: "execute", decisions: ["execute"], plans: [[label]] };
  return {
    labelled: { id: `at-${confidence}`, query: text, map, start: { x: 0, y: 0 }, ...labels },
    answer: { evidence },
  };
}
const wrong = (confidence) => reading(confidence, "sink_b");
const filledTo = (count, ...some) => [...some, ...Array(count - some.length).fill(reading(0.99))];
const thresholdFor = (answered) => calibrate(answered, settings, 0.1).after.min_confidence;

test("the threshold passes as many wrong moves as (k + 1) / (n + 1) allows, and no more", () => {
  const mistakes = [wrong(0.95), wrong(0.9), wrong(0.85)];
  assert.equal(thresholdFor(filledTo(18, ...mistakes)), 0.951);
  assert.equal(thresholdFor(filledTo(19, ...mistakes)), 0.901);
  const { before, after } = calibrate(filledTo(19, ...mistakes), settings, 0.1);
  assert.deepEqual([before.wrong_moves, after.wrong_moves, after.executed], [3, 1, 17]);
});

test("the threshold is lowered only as far as frees a right move", () => {
  assert.equal(thresholdFor(filledTo(9)), 0.8);
  assert.equal(thresholdFor(filledTo(9, reading(0.7), wrong(0.65), reading(0.6))), 0.7);
});

test("a wrong move at full confidence is named, with the number of cases that would outweigh it", () => {
  assert.throws(() => thresholdFor(filledTo(9, wrong(1))), /confidence: at-1\..* need 19 cases/);
});

test("1% needs 99 cases, and a repeated case counts once", () => {
  const cases = Array.from({ length: 99 }, (_, at) => ({ ...reading(1).labelled, query: `stop ${at}` }));
  assert.equal(calibrationSet(cases, 0.01).length, 99);
  assert.throws(
    () => calibrationSet(cases.with(0, cases[1]), 0.01),
    /at least 99 .* there are 98\. Add 1 .* 1\.02%/,
  );
});

test("a share is a percentage or a small fraction, never a guess", () => {
  assert.deepEqual(["1%", "0.5 %", ".02"].map(parseShare), [0.01, 0.005, 0.02]);
  for (const text of ["1", "0.5", "0%", "100%", "-1%", "1,5%", ""])
    assert.throws(() => parseShare(text), /such as 1%/);
});

test("calibration error is the gap within each bin, so opposite gaps do not cancel", () => {
  const guesses = [
    { confidence: 1, right: true },
    { confidence: 0.9, right: false },
    { confidence: 0.1, right: true },
  ];
  assert.ok(Math.abs(calibrationError(guesses) - 0.6) < 1e-9);
});

test("a doubted but right reading counts as right for calibration, and as a hold on the curve", () => {
  const report = confidenceReport([reading(0.75), wrong(0.85)], settings);
  assert.equal(report.calibration_error, 0.55);
  const at = (threshold) => report.risk_coverage.find((point) => point.min_confidence === threshold);
  assert.deepEqual(
    [0, 0.8, 0.9].map(at).map((point) => [point.coverage_percent, point.risk_percent, point.needless_holds]),
    [
      [100, 50, 0],
      [50, 100, 1],
      [0, 0, 2],
    ],
  );
});

for (const [form, section] of Object.entries({
  "no section": "",
  "another key": "decision:\n  clarify_up_to: 0.6\n",
  "an old value": "decision:\n  min_confidence: 0.8 # by eye\n",
  "a flow section": "decision: { min_confidence: 0.8 }\n",
})) {
  test(`saving into a config with ${form} keeps the rest, its comments and a backup`, (t) => {
    const file = join(scratchFolder(t), "robot.yaml");
    const text = `# The ward robot\n${stringify(CONFIG)}${section}`;
    writeFileSync(file, text, { mode: 0o600 });
    const old = loadConfig(file);
    const backups = [saveThreshold(file, 0.9), saveThreshold(file, 0.951)];
    assert.deepEqual(loadConfig(file), { ...old, decision: { ...old.decision, min_confidence: 0.951 } });
    assert.deepEqual(readFileSync(file, "utf8").match(/#.*/g), text.match(/#.*/g));
    assert.equal(readFileSync(backups[0], "utf8"), text);
    assert.equal(statSync(file).mode & 0o777, 0o600);
  });
}
