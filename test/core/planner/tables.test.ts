import assert from "node:assert/strict";
import { test } from "node:test";
import { distanceM, pathLengthM } from "../../../daemon/core/geometry/geometry.ts";
import { planLegs } from "../../../daemon/core/planner/legs.ts";
import { smooth } from "../../../daemon/core/planner/smoothing.ts";
import { distanceDataOf } from "../../../daemon/core/planner/table-data.ts";
import { Tables } from "../../../daemon/core/planner/tables.ts";
import { travelDistances } from "../../../daemon/core/planner/travel-distances.ts";
import { prepareMap } from "../../../daemon/site/map-file.ts";
import { configurationSpaceOf } from "../../../daemon/site/tables/floors.ts";
import { thing, wall } from "../../site/tables/flat.ts";
import { comparedDistances, shareOfTolerance } from "../../site/tables/reference.ts";
import { bendsRad, leastGapM, seeded, spotOn } from "../../site/tables/samples.ts";

const RADIUS_M = 0.17;

/** A ring of corridor round a block, long enough that a way takes several hops between hubs. */
const MAP = prepareMap({
  rooms: [],
  objects: [thing("east", 23, 1), thing("west", 1, 1), thing("north", 12, 6), thing("sign", 9, 2)],
  walls: [wall("outside", 0, 0, 24, 0, 24, 7, 0, 7, 0, 0), wall("block", 2, 2, 22, 2, 22, 5, 2, 5, 2, 2)],
});
const TABLES = new Tables(configurationSpaceOf(MAP, { radiusM: RADIUS_M }), MAP);
const inCorridor = (random) =>
  random() < 0.5 ? { x: 1 + 22 * random(), y: 0.5 + random() } : { x: 1 + 22 * random(), y: 5.5 + random() };

test("distances by way of hubs are within 3% or 15 cm of the true ones", () => {
  const map = prepareMap({ ...MAP.document, walls: MAP.document.walls.slice(1) });
  const tables = new Tables(configurationSpaceOf(map, { radiusM: RADIUS_M }), map);
  const pairs = comparedDistances(tables, "east", 300, seeded(1));
  assert.ok(pairs.some(({ trueM }) => trueM > 20));
  assert.ok(Math.max(...pairs.map(shareOfTolerance)) <= 1);
});

test("the distances' own part of the tables gives the same answers after it is cloned", () => {
  const data = structuredClone(distanceDataOf(TABLES.data));
  const [alone, random] = [travelDistances(TABLES.space, MAP.places, () => data), seeded(2)];
  for (const from of ["west", ...Array.from({ length: 20 }, () => spotOn(TABLES.space, random))]) {
    for (const id of MAP.places.keys())
      assert.equal(alone.distanceM(from, id), TABLES.distances.distanceM(from, id));
  }
});

test("tables with no hops find as good a way by a search", () => {
  const { space, data } = TABLES;
  const [searching, random] = [new Tables(space, MAP, { ...data, hops: new Uint8Array() }), seeded(3)];
  assert.ok(data.hops.length > 0);
  for (let trial = 0; trial < 20; trial++) {
    const cell = space.cellAt(space.fromMap(inCorridor(random)));
    for (const id of MAP.places.keys()) {
      assert.ok(
        Math.abs(pathLengthM(searching.pathFrom(cell, id)) - pathLengthM(TABLES.pathFrom(cell, id))) < 0.01,
      );
    }
  }
});

test("a gap beside a thing in the way is taken wherever it is, rather than the long way round", () => {
  const walled = { space: TABLES.space, layout: MAP, tables: TABLES };
  const ground = { places: MAP.places, restrictions: { keepOut: [] }, radiusM: RADIUS_M, walled };
  for (let gapY = 0.6; gapY < 1.45; gapY += 0.05) {
    const obstacles = Array.from({ length: 40 }, (_, index) => ({ x: 17, y: 0.025 + 0.05 * index })).filter(
      ({ y }) => Math.abs(y - gapY) > 0.36,
    );
    const { legs } = planLegs(["east"], { x: 11, y: 1 }, { ...ground, obstacles });
    assert.ok(pathLengthM(legs[0].points) < 13, `with the gap at ${gapY}`);
  }
});

test("a route to a pose ends on it, the same way with tables as without, and goes round what is in the way", () => {
  const poses = [{ id: "mark", pose: { x: 20.03, y: 6.01, heading: 1 } }];
  const across = Array.from({ length: 40 }, (_, index) => ({ x: 17, y: 0.025 + 0.05 * index }));
  const lengthsM = [[], across].map((obstacles) =>
    [TABLES, undefined].map((tables) => {
      const walled = { space: TABLES.space, layout: MAP, tables };
      const ground = { places: MAP.places, poses, restrictions: { keepOut: [] }, radiusM: RADIUS_M, walled };
      const [{ points }] = planLegs(["mark"], { x: 11, y: 1 }, { ...ground, obstacles }).legs;
      assert.ok(distanceM(points.at(-1), poses[0].pose) < 1e-6);
      assert.ok(leastGapM(MAP.grid, points, 0.5) > RADIUS_M + 0.25);
      return pathLengthM(points);
    }),
  );
  for (const [withTables, without] of lengthsM) assert.ok(Math.abs(withTables - without) < 0.05);
  assert.ok(lengthsM[1][0] > lengthsM[0][0] + 10);
});

test("smoothing undoes a path that doubles back, and leaves no bend to stop at", () => {
  const path = [
    [20, 1],
    [21.5, 0.4],
    [21, 1.6],
    [23.5, 1],
    [22.3, 3],
    [23.6, 4],
    [22.6, 6.5],
    [20, 6],
  ];
  const { space } = TABLES;
  const route = smooth(
    path.map(([x, y]) => space.fromMap({ x, y })),
    space,
  ).map((point) => space.toMap(point));
  assert.ok(pathLengthM(route) < 9.5);
  assert.ok(Math.max(...bendsRad(route)) <= 0.31);
  assert.ok(leastGapM(MAP.grid, route, 0.5) > RADIUS_M + 0.25);
});
