import assert from "node:assert/strict";
import { test } from "node:test";
import { permitSchema } from "../../../daemon/core/contract/permit.ts";
import { GATE } from "../../../daemon/core/gate/gate.ts";
import { policySchema } from "../../../daemon/core/gate/policy.ts";
import { ROBOT } from "../../support/permits.ts";

function judge({ request = {}, motion = {}, policy = {}, robot = {} }) {
  const board = { ready: true, detail: "" };
  const pose = { x: 1, y: 2, heading: 0 };
  return GATE.authoriseManoeuvre(
    { id: "move", move: "backward", speedMps: 0.2, durationS: 5, ...request },
    {
      nowS: 10,
      motion: { atS: 10, state: "idle", armId: "arm", pose, topSpeedMps: 0.3, board, inputs: [], ...motion },
      policy: policySchema.parse(policy),
      robot: { ...ROBOT, ...robot },
    },
  );
}

test("a permit is bound to the arming, the move and its line, and needs no position", () => {
  const { permit } = judge({ policy: { required_inputs: ["position"] }, motion: { poseTrusted: false } });
  assert.deepEqual(permitSchema.parse(permit), permit);
  assert.deepEqual([permit.armId, permit.manoeuvre], ["arm", { move: "backward", durationS: 5 }]);
  assert.deepEqual(permit.legs[0].points.at(-1), { x: 0, y: 2 });
});

for (const [check, changes] of [
  ["well-formed", { request: { speedMps: Number.NaN } }],
  ["well-formed", { request: { move: "sideways" } }],
  ["well-formed", { request: { move: "turn-left", durationS: 61 } }],
  ["motion", { motion: { atS: 9 } }],
  ["motion", { motion: { board: { ready: false, detail: "unplugged" } } }],
  ["armed", { motion: { state: "disarmed", armId: null } }],
  ["idle", { motion: { state: "moving" } }],
  ["skill", { policy: { skills: [] } }],
  ["sensors", { policy: { required_inputs: ["bumper"] } }],
  ["sensors", { motion: { inputs: [{ source: "bumper", problem: "silent" }] } }],
  ["speed", { request: { speedMps: 0.201 } }],
  ["speed", { motion: { topSpeedMps: 0.19 } }],
  ["speed", { policy: { max_speed_mps: 0.19 } }],
  ["speed", { request: { move: "turn-right" }, robot: { max_turn_radps: 1.3 } }],
  ["reach", { request: { durationS: 6.1 } }],
]) {
  test(`"${check}" refuses a manoeuvre with ${JSON.stringify(changes)}`, () => {
    const verdict = judge(changes);
    assert.deepEqual([verdict.granted, verdict.check], [false, check]);
  });
}
