import assert from "node:assert/strict";
import { test } from "node:test";
import { judgeMeasurements } from "../../daemon/setup/doctor/measure.ts";
import { installation } from "../support/built-daemon.ts";
import { ORIGIN } from "../support/motion-process-rig.ts";

const STEADY = {
  decisionsMs: [90, 100, 3000],
  ticksS: [0, 0.06, 0.08, 0.141],
  localiserCores: 0.1,
  memoryMb: 500,
};

test("each figure warns by itself, and a stall of whole ticks is not taken for a beat", () => {
  const warned = (changes, computerMb = 2000) =>
    judgeMeasurements({ ...STEADY, ...changes }, computerMb).flatMap(({ check, verdict }) =>
      verdict === "ok" ? [] : check,
    );
  assert.deepEqual(warned({}), []);
  assert.deepEqual(warned({ decisionsMs: [2500] }), ["decision-time"]);
  assert.deepEqual(warned({ ticksS: [0, 0.06, 0.16] }), ["tick-jitter"]);
  assert.deepEqual(warned({ ticksS: [] }), ["tick-jitter"]);
  assert.deepEqual(warned({ localiserCores: 0.7 }), ["localiser-load"]);
  assert.deepEqual(warned({}, 512), ["memory"]);
});

test("it measures a simulated trip with the real model, but not beside an armed robot", async (t) => {
  const site = await installation(t);
  const { api, child, ended } = await site.start();
  await api.call("arm", { pose: ORIGIN });
  assert.match((await site.cli("doctor", "--measure")).stderr, /The robot is armed/);
  child.kill();
  await ended;

  const { checks } = JSON.parse((await site.cli("doctor", "--measure", "--json")).stdout);
  const names = checks.map(({ check }) => check);
  assert.deepEqual(
    names,
    ["decision-time", "tick-jitter", "localiser-load", "memory", "trip"],
    JSON.stringify(checks),
  );
  for (const { detail } of checks.slice(0, 4)) assert.match(detail, /^(?!.*NaN).*[1-9]/);
});
