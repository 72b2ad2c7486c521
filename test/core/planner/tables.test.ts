import assert from "node:assert/strict";
import { test } from "node:test";
import { pathLengthM } from "../../../daemon/core/geometry/geometry.ts";
import { planLegs } from "../../../daemon/core/planner/legs.ts";
import { distanceDataOf } from "../../../daemon/core/planner/table-data.ts";
import { Tables } from "../../../daemon/core/planner/tables.ts";
import { travelDistances } from "../../../daemon/core/planner/travel-distances.ts";
import { prepareMap } from "../../../daemon/site/map-file.ts";
import { configurationSpaceOf } from "../../../daemon/site/tables/floors.ts";
import { thing, wall } from "../../site/tables/flat.ts";
import { comparedDistances, shareOfTolerance } from "../../site/tables/reference.ts";
import { seeded, spotOn } from "../../site/tables/samples.ts";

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
