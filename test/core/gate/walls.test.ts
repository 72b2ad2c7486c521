import assert from "node:assert/strict";
import { test } from "node:test";
import { GATE } from "../../../daemon/core/gate/gate.ts";
import { approvalOf } from "../../../daemon/core/gate/proposal.ts";
import { wallGapM } from "../../../daemon/core/gate/walls.ts";
import { flat, thing, wall } from "../../site/tables/flat.ts";
import { siteOn, tripOn } from "../../site/tables/trips.ts";
import { keepOut } from "../../support/home.ts";

const TABLE = { ...wall("table", 7.5, 2.8, 7.5, 2.81), thickness_m: 1.2 };
const CUBICLE = wall("cubicle", 4, 4.5, 4, 5.5, 5, 5.5, 5, 4.5, 4, 4.5);
const LAYOUT = { walls: [TABLE, CUBICLE], objects: [thing("vase", 7.5, 2.8), thing("toilet", 4.4, 5)] };
const SITE = siteOn(flat(LAYOUT));
const GOOD = tripOn(SITE, { x: 4, y: 1 }, ["bed"]);

/** The verdict on a route of one's own, from its first point. */
function judged(stopId: string, xys: number[], { zones = [], claims = {} } = {}) {
  const { points } = wall("", ...xys);
  const pose = { ...points[0], heading: 0 };
  const legs = [{ stopId, points, facingRad: null, clearanceM: null, ...claims }];
  const proposal = { ...GOOD.proposal, basis: { ...GOOD.proposal.basis, pose }, legs };
  const { map, motion } = GOOD.snapshot;
  const snapshot = { ...GOOD.snapshot, map: { ...map, zones }, motion: { ...motion, pose } };
  const verdict = GATE.authorise(proposal, approvalOf(proposal, "operator"), snapshot);
  return { ...verdict, snapshot, proposal };
}

for (const [name, check, stopId, xys] of [
  ["a route through a door", undefined, "bed", [4, 1, 7.45, 1]],
  ["a route through a wall", "walls", "bed", [5, 2, 7.45, 1.2]],
  ["a body that grazes a door post", "walls", "bed", [4, 1.29, 7.5, 1.29]],
  ["a route that leaves the floor plan", "walls", "bed", [7, 1, 90_000, 1, 8.55, 1]],
  ["a step away from a wall", undefined, "bed", [7, 0.15, 7, 0.5, 7.45, 1]],
  ["a step along a wall", "walls", "bed", [7, 0.15, 7.5, 0.15, 7.45, 1]],
  ["a step into a wall and out beyond it", "walls", "bed", [5.85, 1.8, 6.4, 1.6, 7.45, 1]],
  ["a long slide off a wall", "walls", "bed", [6.3, 0.15, 8, 0.45]],
  ["a start inside a wall", "walls", "bed", [7, 0, 7, 0.5, 7.45, 1]],
  ["a stop behind the wall from its object", "route-end", "fridge", [2, 3, 2.65, 3]],
  ["a stop outside a shut cubicle", "route-end", "toilet", [3, 5, 3.75, 5]],
  ["a stop anywhere in a room that is only an outline", undefined, "kitchen", [4, 1, 5.5, 0.5]],
  ["a stop in the next room", "route-end", "kitchen", [4, 1, 6.3, 1]],
  ["a stop as near as a table allows", undefined, "vase", [7.5, 1, 7.5, 1.85]],
  ["a stop far short, on open floor", "route-end", "bed", [6.6, 1, 6.8, 1]],
  ["a stop far beyond what a table explains", "route-end", "vase", [7.5, 1, 7.5, 0.4]],
] as const) {
  test(`${name} is ${check ? `refused by ${check}` : "permitted"}`, () => {
    assert.equal(judged(stopId, [...xys]).check, check);
  });
}

test("a stop for a thing in a wall is refused outside the thing's room", () => {
  const { proposal, snapshot } = judged("fridge", [2, 3, 2.5, 3]);
  const inWall = (rooms, x = 3.01) => {
    const map = { ...snapshot.map, rooms, objects: [thing("fridge", x, 3)] };
    return GATE.authorise(proposal, approvalOf(proposal, "operator"), { ...snapshot, map }).check;
  };
  assert.deepEqual([inWall(snapshot.map.rooms), inWall([])], ["route-end", undefined]);
  assert.equal(inWall([], 3.15), "route-end", "just beyond the wall, it needs no room to say so");
});

test("the permit has the gate's own clearances, and only the zones near its route", () => {
  const zones = [keepOut("near", 4, 3, 5, 4), keepOut("far", 40, 3, 41, 4)];
  const claims = { clearanceM: 9, clearancesM: [9] };
  const { permit } = judged("bed", [4, 1, 5.03, 1, 7.45, 1], { zones, claims });
  const [{ clearanceM, clearancesM }] = permit.legs;
  assert.deepEqual([clearanceM, clearancesM.length, clearancesM[0], clearancesM[19]], [0.28, 35, 0.5, 0.28]);
  assert.deepEqual(
    permit.keepOut.map(({ id }) => id),
    ["near"],
  );
});

test("a way out of a zone may wind only where walls bar the short one, and not for long or back in", () => {
  const kitchen = { zones: [keepOut("kitchen", 3, 0, 6, 4)] };
  const out = [5, 1, 6.4, 1, 7.45, 1];
  assert.equal(judged("bed", [4, 3.3, ...out], kitchen).check, undefined);
  assert.equal(judged("bed", [4, 3.3, 4, 0.5, 4.5, 3.3, 4.5, 0.5, ...out], kitchen).check, "keep-out");
  assert.equal(judged("bed", [4, 3.3, 5, 1, 6.4, 1, ...out], kitchen).check, "keep-out");
  assert.equal(judged("fridge", [4, 2, 3.75, 3], kitchen).check, "keep-out");
  const rug = { zones: [keepOut("rug", 3.5, 0.5, 5.5, 2.5)] };
  assert.equal(judged("bed", [4.5, 2.4, ...out], rug).check, "keep-out");
  assert.equal(judged("bed", [4.5, 2.6, ...out], rug).check, "keep-out");
});

test("a new wall on or beside the rest of a route ends the trip, and one behind the robot does not", () => {
  const { proposal, permit, snapshot } = judged("bed", [4, 1, 7.45, 1]);
  const recheck = (added, permitted = permit) => {
    const { grid, id } = flat({ ...LAYOUT, walls: [...LAYOUT.walls, ...added] });
    const motion = { ...snapshot.motion, state: "moving", pose: { x: 5.2, y: 1.02, heading: 0 } };
    return GATE.revalidate(
      { proposal, permit: permitted, legsDone: 0 },
      { ...snapshot, grid, mapId: id, motion },
    );
  };
  assert.equal(recheck([]).granted, true);
  assert.equal(recheck([wall("behind", 4.2, 0, 4.2, 2)]).granted, true);
  assert.match(recheck([wall("door", 6, 0.5, 6, 1.5)]).reason, /would touch a wall/);
  assert.match(recheck([wall("beside", 7, 0, 7, 0.7)]).reason, /nearer to the route/);
  const onOpenFloor = { ...permit, legs: proposal.legs };
  assert.equal(recheck([wall("behind", 4.2, 0, 4.2, 2)], onOpenFloor).check, "walls");
});

test("beyond each edge of the grid, all is wall", () => {
  const grid = {
    columns: 20,
    rows: 10,
    cellM: 0.1,
    origin: { x: 0, y: 0, heading: 0 },
    cells: new Uint8Array(200),
  };
  for (const [x, y] of [
    [0.25, 0.5],
    [1.75, 0.5],
    [1, 0.25],
    [1, 0.75],
  ])
    assert.equal(wallGapM(grid, { x, y }, { x, y }, 0.4).toFixed(6), "0.250000");
});
