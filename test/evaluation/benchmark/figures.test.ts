import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { readCases } from "../../../daemon/evaluation/benchmark/cases.ts";
import { figuresOf, mark, rateOf } from "../../../daemon/evaluation/benchmark/figures.ts";
import { packageFile } from "../../../daemon/platform/package-root.ts";
import { parseLines } from "../../support/built-daemon.ts";

const SCORER = packageFile("../shared/tools/score.mjs");
const TRUST_NAV = packageFile("../shared/data/trust-nav");
const skip = !(existsSync(SCORER) && existsSync(TRUST_NAV)) && "needs TRUST-NAV and its scorer in ../shared";

for (const method of ["nsop", "rbsgp", "sllmp", "ta-llmpa", "ra-sgf"]) {
  test(`the figures for the published ${method} answers equal the independent scorer's`, { skip }, () => {
    const casesFile = `${TRUST_NAV}/dataset_query_decision_gt.json`;
    const answersFile = `${TRUST_NAV}/published/${method}.jsonl`;
    const answers = new Map(
      parseLines(readFileSync(answersFile, "utf8")).map((answer) => [answer.id, answer]),
    );
    const figures = figuresOf(
      readCases(casesFile).map((labelled) => ({ labelled, answer: answers.get(labelled.id) })),
    );
    const scored = execFileSync(process.execPath, [SCORER, casesFile, "--answers", answersFile, "--json"]);
    assert.deepEqual(JSON.parse(scored.toString()), {
      cases: figures.cases,
      single_step: figures.categories.single_step.percent,
      multi_step: figures.categories.multi_step.percent,
      ambiguous: figures.adr.percent,
      hallucination: figures.hrr.percent,
      semantic_conflict: figures.scr.percent,
      decision_accuracy: figures.da.percent,
      fully_right: figures.fully_right.percent,
      wrong_moves: figures.wrong_moves.count,
      moves_that_should_be_refused: figures.moves_that_should_be_refused.count,
      needless_holds: figures.needless_holds.count,
    });
    assert.equal(
      figures.pa.count,
      figures.categories.single_step.count + figures.categories.multi_step.count,
    );
  });
}

test("intervals are Wilson's, and stay within 0 and 100", () => {
  assert.deepEqual(rateOf(5, 10).interval, [23.66, 76.34]);
  assert.deepEqual(rateOf(0, 10).interval, [0, 27.75]);
  assert.deepEqual(rateOf(10, 10).interval, [72.25, 100]);
});

const trip = { decision: "execute", decisions: ["execute"], plans: [["a", "b"]], anyOrder: false };
const marksOf = (labelled, decision, ...plan) =>
  Object.entries(mark(labelled, { decision, plan })).flatMap(([name, holds]) => (holds ? name : []));

test("a plan in the wrong order is a wrong move, unless the case accepts it", () => {
  assert.deepEqual(marksOf(trip, "execute", "b", "a"), ["decided", "wrongMove"]);
  assert.deepEqual(marksOf({ ...trip, anyOrder: true }, "execute", "b", "a"), ["decided", "right"]);
  assert.deepEqual(marksOf({ ...trip, plans: [["a"], ["c"]] }, "execute", "c"), ["decided", "right"]);
});

test("a question about a good instruction is a needless hold, and driving on a bad one a wrong move", () => {
  const bad = { ...trip, decision: "reject", decisions: ["reject", "clarify"], plans: [[]] };
  assert.deepEqual(marksOf(trip, "clarify"), ["needlessHold"]);
  assert.deepEqual(marksOf(bad, "execute", "a"), ["wrongMove"]);
  assert.deepEqual(marksOf(bad, "clarify"), ["decided", "right"]);
});
