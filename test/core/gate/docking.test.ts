import assert from "node:assert/strict";
import { test } from "node:test";
import { DOCK_ID, stagingPoseOf } from "../../../daemon/core/contract/dock.ts";
import { permitSchema } from "../../../daemon/core/contract/permit.ts";
import { GATE } from "../../../daemon/core/gate/gate.ts";
import { approvalOf } from "../../../daemon/core/gate/proposal.ts";
import { box, keepOut } from "../../support/home.ts";
import { goodCase } from "./cases.ts";

const DOCK = { pose: { x: 0.5, y: 0, heading: 0 }, contacts: "front" };

function judge({ request = {}, motion = {}, policy = {}, ...rest }) {
  const { snapshot } = goodCase();
  return GATE.authoriseDocking(
    { ...DOCK, id: "move", armId: "arm", way: "in", outline: [], ...request },
    {
      ...snapshot,
      dock: DOCK,
      motion: { ...snapshot.motion, ...motion },
      policy: { ...snapshot.policy, ...policy },
      ...rest,
    },
  );
}

test("a docking permit is a crawl along the lane, to the dock or to the staging pose", () => {
  const slow = { id: "rug", kind: "speed", max_speed_mps: 0.1, outline: box(0, 0, 1, 1) };
  const { permit } = judge({ policy: { zones: [slow] } });
  assert.deepEqual(permitSchema.parse(permit), permit);
  assert.deepEqual([permit.maxSpeedMps, permit.slowZones.length], [0.05, 1]);
  assert.deepEqual(permit.legs[0].points.at(-1), { x: 0.5, y: 0 });
  const out = judge({ request: { way: "out" }, policy: { max_speed_mps: 0.04 } }).permit;
  assert.deepEqual([out.legs[0].points.at(-1).x.toFixed(2), out.maxSpeedMps], ["-0.10", 0.04]);
});

for (const [check, changes] of [
  ["armed", { request: { armId: "older" } }],
  ["armed", { motion: { state: "moving" } }],
  ["unpaused", { paused: true }],
  ["skill", { policy: { skills: [] } }],
  ["sensors", { policy: { required_inputs: ["bumper"] } }],
  ["calibration", { policy: { calibration_valid_days: 1 } }],
  ["taught-dock", { dock: undefined }],
  ["taught-dock", { request: { pose: { x: 0.6, y: 0, heading: 0 } } }],
  ["lane", { motion: { pose: { x: -0.3, y: 0, heading: 0 } } }],
  ["lane", { motion: { pose: { x: 0, y: 0.2, heading: 0 } } }],
  ["lane", { motion: { poseTrusted: false } }],
  ["keep-out", { policy: { zones: [keepOut("wet", 0.6, 0, 1, 1)] } }],
]) {
  test(`"${check}" refuses docking with ${JSON.stringify(changes)}`, () => {
    const verdict = judge(changes);
    assert.deepEqual([verdict.granted, verdict.check], [false, check]);
  });
}

test("the dock's rule covers a trip to its staging pose, and no other", () => {
  const { proposal: sound, snapshot } = goodCase({ stops: ["desk"] });
  const checkFor = (pose, dock) => {
    const leg = {
      stopId: DOCK_ID,
      points: [
        { x: 0, y: 0 },
        { x: pose.x, y: pose.y },
      ],
      facingRad: pose.heading,
      clearanceM: null,
    };
    const proposal = { ...sound, legs: [leg], poses: [{ id: DOCK_ID, pose }] };
    return GATE.authorise(proposal, approvalOf(proposal, "dock"), { ...snapshot, dock }).check;
  };
  assert.equal(checkFor(stagingPoseOf(DOCK), DOCK), undefined);
  assert.equal(checkFor(stagingPoseOf(DOCK), undefined), "waiver");
  assert.equal(checkFor({ x: 2, y: 0, heading: 0 }, DOCK), "waiver");
});
