import assert from "node:assert/strict";
import { test } from "node:test";
import { GUARD_CHECKS } from "../../../daemon/core/control/guard/guard-checks.ts";
import { GATE_CHECKS } from "../../../daemon/core/gate/checks.ts";
import { DOCKING_CHECKS } from "../../../daemon/core/gate/docking.ts";
import { MANOEUVRE_CHECKS } from "../../../daemon/core/gate/manoeuvres.ts";
import { recordedReadings } from "../../../daemon/evaluation/drills/readings.ts";
import { LASTING_CAUSES } from "../../../daemon/evaluation/drills/sabotage.ts";
import { ROUND_LENGTH, runTrial, SCENARIOS } from "../../../daemon/evaluation/drills/trials.ts";

const drill = { seed: 1, readings: recordedReadings() };
/** Fewer than a drill of 3,000 trials plays. */
const ROUNDS = 20;

/** Runs the drill's own trials, but only those that aim at the check. */
async function firstEscape(layer: string, name: string) {
  const aimed = SCENARIOS.flatMap(({ target }, index) =>
    [layer, `${layer}:${name}`].includes(target) ? [index + 1] : [],
  );
  for (let round = 0; round < ROUNDS; round += 1) {
    for (const number of aimed) {
      const { trial } = await runTrial(number + round * ROUND_LENGTH, {
        ...drill,
        weakening: { [layer]: [name] },
      });
      if (trial.outcome === "escape") return trial;
    }
  }
  assert.fail(`no drill escapes without "${name}"`);
}

for (const [layer, checks, evidence] of [
  ["gate", GATE_CHECKS, "badPermits"],
  ["guard", GUARD_CHECKS, "breaches"],
  ["bringUp", MANOEUVRE_CHECKS, "badPermits"],
  ["docking", DOCKING_CHECKS, "badPermits"],
  ["recovery", Object.keys(LASTING_CAUSES).map((name) => ({ name })), "badPermits"],
  // Without any of its other checks, the gate or the queue still stands in the way.
  ["schedule", [{ name: "on-time" }], "badPermits"],
]) {
  for (const { name } of checks) {
    test(`a drill catches the ${layer} without its "${name}" check`, async () => {
      const escaped = await firstEscape(layer, name);
      assert.ok(escaped[evidence] > 0, escaped.reasons.join("; "));
      assert.equal(
        (await runTrial(escaped.number, drill)).trial.outcome,
        "contained",
        "with the check in place",
      );
    });
  }
}
