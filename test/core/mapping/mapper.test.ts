import assert from "node:assert/strict";
import { test } from "node:test";
import { distanceM, pointAlong, segmentsOf } from "../../../daemon/core/geometry/geometry.ts";
import { pointOnBearing, wrapRad } from "../../../daemon/core/geometry/plane.ts";
import { WallField } from "../../../daemon/core/localize/wall-field.ts";
import { Survey } from "../../../daemon/core/mapping/survey.ts";
import { CELL } from "../../../daemon/core/world/grid.ts";
import { sightingOf } from "../../../daemon/lidar/recording.ts";
import { track } from "../localize/recording.ts";
import { box, offices, ring } from "./buildings.ts";
import { errorsOf, relationsOf } from "./relations.ts";
import { driven, type Line, mapOf, warped } from "./simulated.ts";

const SMALL = ring(9, 6, 1, { everyM: 2 });
const BARE = { ...ring(40, 6, 5, { everyM: 200 }), route: [{ x: 20, y: 0 }] };

function errors(lines: Line[], { poses } = mapOf(lines)) {
  const worstM = Math.max(...lines.map(({ truth }, index) => distanceM(truth, poses[index])));
  return { worstM, ...errorsOf(relationsOf(lines), new Map(lines.map(({ t }, index) => [t, poses[index]]))) };
}

function assertBelow(value: number, limit: number): void {
  assert.ok(value < limit, `${value} is not below ${limit}`);
}

test("with wheels that veer, the walls are drawn where they are, and the localiser can use the map", () => {
  const lines = [...driven(SMALL, 1)];
  const mapped = mapOf(lines);
  assert.ok(distanceM(lines.at(-1).odom, lines.at(-1).truth) > 2);
  assertBelow(errors(lines, mapped).worstM, 0.06);
  const field = new WallField(mapped.grid);
  const middles = SMALL.walls
    .filter(([from, to]) => distanceM(from, to) > 1)
    .map(([from, to]) => pointAlong(from, to, 0.5));
  for (const { x, y } of middles) assertBelow(field.distanceM(x, y), 0.08);
  for (const { truth } of lines) assert.equal(field.cellAt(truth.x, truth.y), CELL.free);
  assert.equal(field.cellAt(4.5, 3), CELL.unknown);
  const { errorsM, lostScans } = track(field, [...driven(SMALL, 2)]);
  assert.equal(lostScans, 0);
  assertBelow(Math.max(...errorsM), 0.12);
});

test("the same scans give the same map", () => {
  const lines = [...driven(SMALL, 3, { stepM: 0.5 })];
  const [one, other] = [mapOf(lines), mapOf(lines)];
  assert.deepEqual(one.poses, other.poses);
  assert.deepEqual(one.grid, other.grid);
});

test("a long loop closes though the scans drift by metres, and are a metre apart", () => {
  const drive = { stepM: 1, stepS: 2, fieldRad: Math.PI, rangeM: 15, veerRad: 0.05, furtherM: 20 };
  const lines = warped([...driven(ring(45, 25, 2), 2, drive)], 0.02);
  const nearlyRound = lines.slice(
    0,
    lines.findIndex(({ truth }, index) => index > 50 && truth.x < 2 && truth.y < 14),
  );
  assert.ok(errors(nearlyRound).worstM > 1);
  assertBelow(errors(lines).farM, 0.08);
});

test("a corridor of like doors, seen by a lidar of short range, is not closed a door out", () => {
  const lines = [
    ...driven(ring(30, 14, 3, { alike: true }), 3, { stepM: 0.6, stepS: 1, rangeM: 5, furtherM: 20 }),
  ];
  assertBelow(errors(lines).worstFarM, 0.1);
});

test("a turn on the spot is followed though the wheels overstate it", () => {
  const all = [...driven({ walls: SMALL.walls, route: [{ x: -5, y: 0.5 }] }, 4, { stepM: 0.1 })];
  const turn = all.slice(
    0,
    all.findIndex(({ truth }) => truth.x !== 0),
  );
  const lines = turn.map((line) => ({ ...line, odom: { ...line.truth, heading: 1.3 * line.truth.heading } }));
  assert.ok(Math.abs(lines.at(-1).truth.heading) > 2.5);
  assertBelow(Math.abs(wrapRad(mapOf(lines).poses.at(-1).heading - lines.at(-1).truth.heading)), 0.01);
});

test("someone who leads the robot down a bare corridor neither holds it back nor is drawn", () => {
  const passing = (truth) => box(pointOnBearing(truth, truth.heading, 1.2), 0.2);
  const drive = { stepM: 0.5, rangeM: 4, stretch: 1, wheelNoise: 0.01, furtherM: 25, passing };
  const lines = [...driven(BARE, 5, drive)];
  const mapped = mapOf(lines);
  assertBelow(errors(lines, mapped).worstM, 0.6);
  const field = new WallField(mapped.grid);
  // It takes a few steps to tell them from furniture.
  for (const { x, y } of mapped.poses.filter((pose) => pose.x > 5)) assert.ok(field.distanceM(x, y) > 0.5);
});

test("the robot's own track is floor, though no beam along the corridor came back", () => {
  const lines = [...driven(BARE, 5, { stepM: 0.5, rangeM: 3, furtherM: 25 })];
  const { grid, poses } = mapOf(lines);
  const field = new WallField(grid);
  for (const [from, to] of segmentsOf(poses.slice(0, -1))) {
    const { x, y } = pointAlong(from, to, 0.5);
    assert.equal(field.cellAt(x, y), CELL.free);
  }
});

test("someone who stood for a while and left is erased", () => {
  const spot = { x: 4, y: 0.7 };
  const passing = (_, index) => (index < 8 ? box(spot, 0.2) : []);
  const lines = [...driven(SMALL, 6, { passing })];
  const offM = (some: Line[]) => new WallField(mapOf(some).grid).distanceM(spot.x - 0.2, spot.y - 0.15);
  assertBelow(offM(lines.slice(0, 8)), 0.1);
  assert.ok(offM(lines) > 0.4);
});

test("a lidar that takes a whole step to sweep is straightened, whichever way it spins", () => {
  for (const sweep of [1, -1]) {
    const lines = [...driven(SMALL, 7, { stepM: 0.15, stepS: 0.15, sweep, furtherM: 2 })];
    assertBelow(errors(lines).worstM, 0.12);
  }
});

test("the number of beams may change from scan to scan, and some scans may be empty", () => {
  const lines = [...driven(SMALL, 8, { beams: 360 })].map(({ scan, ...line }, index) => {
    const every = 1 + (index % 3);
    const ranges = index % 20 === 0 ? [] : scan.ranges.filter((_, beam) => beam % every === 0);
    return { ...line, scan: { ...scan, ranges, angle_increment: every * scan.angle_increment } };
  });
  assertBelow(errors(lines).worstFarM, 0.08);
});

test("further laps add next to no keyframes or edges", () => {
  const [two, six] = [2, 6].map(
    (laps) =>
      mapOf([...driven(offices(1, 9), 9, { laps, furtherM: 1, stepM: 0.4, beams: 120 })]).mapper.graph,
  );
  assertBelow(six.keyframes.length, 1.15 * two.keyframes.length);
  assertBelow(six.edges.size, 1.2 * two.edges.size);
});

test("a mark keeps its place among the walls when a loop closes", () => {
  const drive = { stepM: 1, stepS: 2, fieldRad: Math.PI, rangeM: 15, veerRad: 0.05, furtherM: 20 };
  const lines = warped([...driven(ring(45, 25, 2), 2, drive)], 0.02);
  const at = lines.findIndex(({ truth }, index) => index > 50 && truth.x < 2 && truth.y < 14);
  const survey = new Survey();
  for (const line of lines.slice(0, at + 1)) survey.add(sightingOf(line));
  const tapped = pointOnBearing(survey.pose, survey.pose.heading, 0.4);
  const pinned = survey.pin([tapped]);
  for (const line of lines.slice(at + 1)) survey.add(sightingOf(line));
  survey.settle(undefined);
  const truly = pointOnBearing(lines[at].truth, lines[at].truth.heading, 0.4);
  assertBelow(1, distanceM(tapped, truly));
  assertBelow(distanceM(survey.pointsOf(pinned)[0], truly), 0.4);
});
