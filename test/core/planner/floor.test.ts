import assert from "node:assert/strict";
import { test } from "node:test";
import { wallGapM } from "../../../daemon/core/gate/walls.ts";
import { levelOf } from "../../../daemon/core/planner/clearance.ts";
import { ConfigurationSpace } from "../../../daemon/core/planner/configuration-space.ts";
import { Flood } from "../../../daemon/core/planner/flood.ts";
import { routeToPoint } from "../../../daemon/core/planner/floor-routes.ts";
import { searchGrid } from "../../../daemon/core/planner/grid-search.ts";
import { buildRoadmap } from "../../../daemon/core/planner/roadmap.ts";
import { ownerOf } from "../../../daemon/core/planner/roadmap-search.ts";
import { leastGapM, seeded, spotOn } from "../../site/tables/samples.ts";
import { box } from "../../support/home.ts";

/** Specks of wall and of unknown, on a grid that is moved and turned. */
function speckled(seed: number): ConfigurationSpace {
  const random = seeded(seed);
  const cellM = [0.05, 0.08, 0.3][seed % 3];
  const cells = Uint8Array.from({ length: 45 * 35 }, () =>
    random() < 0.03 ? 1 + Math.floor(2 * random()) : 0,
  );
  const origin = { x: 9 * random(), y: -9 * random(), heading: 7 * random() };
  return ConfigurationSpace.of({ columns: 45, rows: 35, cellM, origin, cells }, 2 * cellM * random());
}

const FLOORS = Array.from({ length: 9 }, (_, seed) => speckled(seed));

test("the planner, the gate and a brute force agree on the gap to a wall", () => {
  const random = seeded(1);
  for (const space of FLOORS) {
    const { grid, radiusM } = space;
    for (let trial = 0; trial < 100; trial++) {
      const point = { x: 45 * grid.cellM * random(), y: 35 * grid.cellM * random() };
      const [from, cell] = [space.toMap(point), space.cellAt(point)];
      const to = { x: from.x + random() - 0.5, y: from.y + random() - 0.5 };
      assert.ok(
        Math.abs(space.clearanceM(point.x, point.y, 0.4) + radiusM - leastGapM(grid, [from], radiusM + 0.4)) <
          1e-9,
      );
      assert.equal(
        space.levels[cell],
        levelOf(leastGapM(grid, [space.toMap(space.centreOf(cell))], 1) - radiusM),
      );
      assert.ok(Math.abs(wallGapM(grid, from, to, 0.4) - leastGapM(grid, [from, to], 0.4)) <= 0.005);
    }
  }
});

test("a barrier costs the clearance that a wall 10 cm thicker would, wherever on the floor it is", () => {
  const random = seeded(4);
  const origin = { x: 0, y: 0, heading: 0 };
  const grid = { columns: 130, rows: 110, cellM: 0.05, origin, cells: new Uint8Array(130 * 110) };
  const bare = ConfigurationSpace.of(grid, 0.17);
  const anywhere = () => ({ x: 6.5 * random(), y: 5.5 * random() });
  for (let trial = 0; trial < 20; trial++) {
    const thing = anywhere();
    const [space, middle] = [bare.with([], [thing]), bare.centreOf(bare.cellAt(thing))];
    const trueM = ({ x, y }) =>
      Math.min(
        bare.clearanceM(x, y),
        Math.hypot(...[x - middle.x, y - middle.y].map((gapM) => Math.max(0, Math.abs(gapM) - 0.025))) - 0.27,
      );
    for (const point of Array.from({ length: 200 }, anywhere)) {
      const cell = space.cellAt(point);
      assert.ok(Math.abs(space.clearanceM(point.x, point.y) - trueM(point)) < 1e-9);
      assert.equal(space.levels[cell], levelOf(trueM(space.centreOf(cell))));
    }
  }
  assert.deepEqual(bare.with([box(-9, 40, -8, 41)]).levels, bare.levels);
});

test("the roadmap joins exactly the cells that the grid does", () => {
  for (const space of FLOORS) {
    const roadmap = buildRoadmap(space);
    const cells = [...space.levels.keys()].filter((cell) => space.levels[cell] > 0);
    const first = space.cellAt(space.fromMap(spotOn(space, seeded(2))));
    const flood = new Flood(roadmap);
    flood.from([{ node: ownerOf(roadmap, space, first), gapM: 0 }], roadmap.lengthsM);
    for (const cell of cells) {
      const isJoined = flood.totals[ownerOf(roadmap, space, cell)] < Infinity;
      assert.equal(isJoined, space.regionOf(cell) === space.regionOf(first));
      if (cell % 50 === 0) assert.equal(searchGrid(space, first, cell) !== undefined, isJoined);
    }
  }
});

test("a route through clutter keeps its ends, and the body off every speck", () => {
  const random = seeded(3);
  for (const space of FLOORS) {
    for (let trial = 0; trial < 6; trial++) {
      const [from, to] = [spotOn(space, random), spotOn(space, random)];
      const route = routeToPoint(space, from, to);
      assert.deepEqual(route[0], from);
      assert.ok(Math.hypot(route.at(-1).x - to.x, route.at(-1).y - to.y) < 1e-6);
      assert.ok(leastGapM(space.grid, route, space.radiusM + 0.1) >= space.radiusM + 0.017);
    }
  }
});

test("a point with no route says whether it is off the floor, or only too near a wall", () => {
  const origin = { x: 0, y: 0, heading: 0 };
  const space = ConfigurationSpace.of(
    { cells: new Uint8Array(40 * 40), columns: 40, rows: 40, cellM: 0.05, origin },
    0.17,
  );
  const from = { x: 1, y: 1 };
  assert.match(routeToPoint(space, from, { x: 30, y: 1 }), /in a wall or off the floor plan/);
  assert.match(routeToPoint(space, from, { x: 1.9, y: 1 }), /too near a wall/);
});
