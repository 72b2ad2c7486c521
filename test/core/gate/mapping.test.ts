import assert from "node:assert/strict";
import { test } from "node:test";
import { permitSchema } from "../../../daemon/core/contract/permit.ts";
import { GATE } from "../../../daemon/core/gate/gate.ts";
import { approvalOf } from "../../../daemon/core/gate/proposal.ts";
import { CELL } from "../../../daemon/core/world/grid.ts";
import { box, keepOut } from "../../support/home.ts";
import { goodCase } from "./cases.ts";

/** Seen floor from -1 to 3 m along x, and unknown beyond. */
const SEEN = {
  columns: 100,
  rows: 40,
  cellM: 0.05,
  origin: { x: -1, y: -1, heading: 0 },
  cells: Uint8Array.from({ length: 4000 }, (_, cell) => (cell % 100 < 80 ? CELL.free : CELL.unknown)),
};
const along = (...xs: number[]) => ({ points: xs.map((x) => ({ x, y: 0 })), facingRad: null });
const FORWARD = { byHand: "forward", reachM: 1.2 };
const room = (extra) => ({
  rooms: [{ id: "den", type: "Den", objects: [], outline: box(1, -1, 2, 1), ...extra }],
  objects: [],
});

function judge({ move = along(0, 2), request = {}, zones = [], motion = {}, policy = {}, ...rest }) {
  const { snapshot } = goodCase();
  return GATE.authoriseMapping(
    { id: "move", armId: "arm", attendedAtS: snapshot.nowS, centre: { x: 0, y: 0 }, move, ...request },
    { grid: SEEN, zones },
    {
      ...snapshot,
      motion: { ...snapshot.motion, ...motion },
      policy: { ...snapshot.policy, ...policy },
      ...rest,
    },
  );
}

test("an exploring permit is slow, and has the gate's own clearances and every zone", () => {
  const zones = [{ id: "stairs", outline: box(0, 0.6, 1, 1) }];
  const { permit } = judge({ zones, policy: { zones: [keepOut("wet", 0, -1, 1, -0.6)] } });
  assert.deepEqual(permitSchema.parse(permit), permit);
  assert.deepEqual([permit.maxSpeedMps, permit.legs[0].clearanceM], [0.15, 0.5]);
  assert.deepEqual(
    permit.keepOut.map(({ id }) => id),
    ["wet", "stairs"],
  );
  assert.equal(judge({ policy: { max_speed_mps: 0.1 } }).permit.maxSpeedMps, 0.1);
});

test("it may turn on the spot before it has seen any floor", () => {
  const pose = { x: 3.5, y: 0, heading: 0 };
  assert.equal(judge({ move: { ...along(3.5), facingRad: 2 }, motion: { pose } }).granted, true);
});

test("a move by hand needs the finger, and keeps to a slow zone on its way", () => {
  const slow = { id: "rug", kind: "speed", max_speed_mps: 0.1, outline: box(1, -1, 2, 1) };
  const { permit } = judge({ move: FORWARD, policy: { zones: [slow] } });
  assert.deepEqual(permitSchema.parse(permit), permit);
  assert.deepEqual(
    [permit.byHand, permit.manoeuvre.heldAtS, permit.maxSpeedMps],
    [true, goodCase().snapshot.nowS, 0.1],
  );
  const turn = judge({ move: { byHand: "turn-left", reachM: 1 } }).permit;
  assert.deepEqual([turn.legs[0].points[1], turn.maxSpeedMps.toFixed(3)], [{ x: 0, y: 0 }, "0.087"]);
});

test("an operator may drive into a private room, and an exploration may leave the one that it began in", () => {
  const map = room({ private: true });
  assert.equal(judge({ map, move: FORWARD }).granted, true);
  assert.equal(judge({ map, request: { centre: { x: 1.5, y: 0 } } }).granted, true);
});

for (const [check, changes] of [
  ["well-formed", { move: { byHand: "backward", reachM: 1 } }],
  ["well-formed", { move: { byHand: "forward", reachM: 2 } }],
  ["well-formed", { move: along(0, Number.NaN) }],
  ["armed", { request: { armId: "older" } }],
  ["armed", { motion: { state: "moving" } }],
  ["unpaused", { paused: true }],
  ["attended", { request: { attendedAtS: -10 } }],
  ["skill", { policy: { skills: [] } }],
  ["sensors", { policy: { required_inputs: ["bumper"] } }],
  ["calibration", { policy: { calibration_valid_days: 1 } }],
  ["route-start", { move: along(0.3, 2) }],
  ["route-start", { motion: { poseTrusted: false } }],
  ["seen-floor", { move: along(0, 2.9) }],
  ["bound", { policy: { mapping: { speed_mps: 0.15, within_m: 1.5 } } }],
  ["keep-out", { zones: [{ id: "stairs", outline: box(1, 0.1, 2, 1) }] }],
  ["keep-out", { move: FORWARD, policy: { zones: [keepOut("wet", 1.3, -1, 2, 1)] } }],
  ["keep-out", { map: room({ private: true }) }],
  ["keep-out", { map: room({}), unavailable: ["den"] }],
  ["keep-out", { map: room({}), policy: { places: { deny: ["den"] } } }],
]) {
  test(`"${check}" refuses a mapping move with ${JSON.stringify(changes).slice(0, 150)}`, () => {
    const verdict = judge(changes);
    assert.deepEqual([verdict.granted, verdict.check], [false, check]);
  });
}

test("no trip has a permit while a map is being made", () => {
  const { proposal, snapshot } = goodCase();
  const verdict = GATE.authorise(proposal, approvalOf(proposal, "operator"), { ...snapshot, mapping: true });
  assert.equal(verdict.reason, "a map is being made");
});
