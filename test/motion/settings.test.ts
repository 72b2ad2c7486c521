import assert from "node:assert/strict";
import { test } from "node:test";
import { unsafeLimits } from "../../daemon/config/unsafe-limits.ts";
import { inputsConfigSchema } from "../../daemon/core/contract/inputs.ts";
import { robotConfigSchema } from "../../daemon/core/contract/robot-config.ts";
import { driverConfigSchema } from "../../drivers/config.ts";
import { ROBOT } from "../support/permits.ts";

const BRIDGE = driverConfigSchema.parse({ kind: "ros-arduino-bridge", port: "/dev/ttyACM0" });
const unsafeKeys = (changes) =>
  unsafeLimits(BRIDGE, { ...ROBOT, ...changes }).map(({ path }) => path.join("."));

test("a driver is never chosen for the user", () => {
  assert.equal(driverConfigSchema.safeParse({}).success, false);
  assert.equal(driverConfigSchema.safeParse({ port: "/dev/ttyACM0" }).success, false);
});

test("millimetres, NaN and a misspelt key are all reported at once", () => {
  const robot = { ...ROBOT, wheel_radius_m: 33, max_speed_mps: Number.NaN, brakeing_mps2: 1 };
  const { issues } = robotConfigSchema.safeParse(robot).error;
  assert.deepEqual(
    issues.map((issue) => issue.path[0] ?? issue.keys[0]),
    ["wheel_radius_m", "max_speed_mps", "brakeing_mps2"],
  );
});

test("a freshness limit cannot outlast the budget for a silent sensor", () => {
  assert.equal(inputsConfigSchema.safeParse({ bumper: { max_age_s: 0.5 } }).success, false);
});

test("a robot that this board cannot drive safely is refused by key; a fast one is only slowed", () => {
  assert.deepEqual(unsafeKeys({ max_speed_mps: 1.5 }), []);
  assert.deepEqual(unsafeKeys({ max_coast_m: 0.1 }), ["robot.max_coast_m"]);
});
