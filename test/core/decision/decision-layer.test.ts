import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { decide, decisionSettingsSchema, weigh } from "../../../daemon/core/decision/decision-layer.ts";

const PUBLISHED = new URL("../../../../shared/data/trust-nav/published/ra-sgf.jsonl", import.meta.url);

function decisionFor(ambiguity, hallucination, conflict, config = {}) {
  const settings = decisionSettingsSchema.parse(config);
  return decide(weigh({ ambiguity, hallucination, conflict }, settings), settings);
}

test("the published scores give all 206 published decisions", {
  skip: !existsSync(PUBLISHED) && "needs TRUST-NAV's published answers in ../shared",
}, () => {
  const answers = readFileSync(PUBLISHED, "utf8").trim().split("\n").map(JSON.parse);
  assert.equal(answers.length, 206);
  for (const { id, risk, decision } of answers) {
    assert.equal(decisionFor(risk.ambiguity, risk.hallucination, risk.conflict), decision, `case ${id}`);
  }
});

test("each threshold is inclusive, and the sum is rounded first", () => {
  assert.equal(decisionFor(0.34, 0, 0), "execute");
  assert.equal(decisionFor(0.36, 0, 0), "clarify");
  assert.equal(decisionFor(0, 0.8, 0.85), "clarify");
  assert.equal(decisionFor(1, 0.81, 0), "reject");
  assert.equal(decisionFor(1, 0, 0.86), "reject");
  assert.equal(decisionFor(0.75, 0.8, 0.85), "reject");
  assert.equal(decisionFor(0.76, 0.8, 0.85), "clarify");
});

test("the config's weights and thresholds are used", () => {
  assert.equal(decisionFor(0.2, 0, 0, { weights: { ambiguity: 1 } }), "clarify");
  assert.equal(decisionFor(0.2, 0, 0, { execute_up_to: 0.05 }), "clarify");
});

test("a score that is not a number is rejected", () => {
  assert.equal(decisionFor(Number.NaN, 0, 0), "reject");
});
