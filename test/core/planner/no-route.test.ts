import assert from "node:assert/strict";
import { test } from "node:test";
import { CELL } from "../../../daemon/core/world/grid.ts";
import { withFloorPlan } from "../../../daemon/site/map-file.ts";
import { routeOn, unreachablePlaces } from "../../../daemon/site/tables/floors.ts";
import { keepOut } from "../../support/home.ts";

const FIT = { radiusM: 0.17 };
const [WEST, EAST] = [
  { x: 1, y: 1 },
  { x: 5, y: 1 },
];

/** 6 m by 4 m, in cells of 5 cm. */
function mapOf(cellAt: (x: number, y: number) => number, zones = [], origin = { x: 0, y: 0, heading: 0 }) {
  const cells = new Uint8Array(120 * 80).map((_, index) => cellAt(index % 120, Math.floor(index / 120)));
  const objects = [WEST, { x: 1, y: 2 }, EAST].map((position, index) => ({
    id: `o${index}`,
    type: "box",
    position,
  }));
  return withFloorPlan({ rooms: [], objects, zones }, { columns: 120, rows: 80, cellM: 0.05, origin, cells });
}

/** A wall at x = 3 m, with doors from y = 2.5 m and from y = 0.5 m. */
const wall =
  (upper: number, lower = 0) =>
  (x: number, y: number) =>
    x >> 1 === 30 && !(y >= 50 && y < 50 + upper) && !(y >= 10 && y < 10 + lower) ? CELL.occupied : CELL.free;
const withUnknown = (plan, isUnknown) => (x, y) => (isUnknown(x, y) ? CELL.unknown : plan(x, y));

function assertNear(reason: string, words: RegExp, x: number, y: number, withinM = 0.15) {
  assert.match(reason, words);
  const [, foundX, foundY] = /at (-?[\d.]+),(-?\d+(?:\.\d+)?)/.exec(reason).map(Number);
  assert.ok(Math.hypot(foundX - x, foundY - y) <= withinM, reason);
}

test("no route says what closes the way and where, for a point, a place and a map's check", () => {
  const cases = [
    [mapOf(wall(6, 2)), /gap at .* is too narrow/, 3.05, 2.65],
    [mapOf(withUnknown(wall(14), (x, y) => x === 60 && y === 57)), /one unknown cell/, 3.025, 2.875, 0.01],
    [mapOf(withUnknown(wall(14), (x, y) => x === 60 && y >> 1 === 28)), /2 unknown cells/, 3.025, 2.85, 0.05],
    [
      mapOf(withUnknown(wall(16), (x, y) => x >> 1 === 30 && y >= 50 && y < 66)),
      /plan is unknown/,
      3.05,
      2.9,
      0.4,
    ],
    [mapOf(withUnknown(wall(6), (x, y) => x === 57 && y === 47)), /too narrow/, 3.05, 2.65],
    [
      mapOf((x, y) => (x >= 60 && x < (y >> 4 === 3 ? 61 : 70) ? CELL.occupied : CELL.free)),
      /walls close/,
      3,
      2.8,
      0.4,
    ],
    [
      mapOf(wall(16), [keepOut("aside", 1.8, 1, 2, 1.5), keepOut("door", 2.9, 2.4, 3.2, 3.4)]),
      /keep-out/,
      3.05,
      2.9,
      0.35,
    ],
  ];
  for (const [map, ...expected] of cases) {
    const [unreachable, ...others] = unreachablePlaces(map, FIT);
    assert.deepEqual([unreachable.id, others], ["o2", []]);
    for (const reason of [routeOn(map, FIT, WEST, EAST), routeOn(map, FIT, WEST, "o2"), unreachable.reason])
      assertNear(reason, ...expected);
  }
});

test("the spot is in the map's frame, also for a slanting wall", () => {
  const slanting = (x, y) =>
    Math.abs(x - 40 - y / 2) < 1.5 && Math.abs(y - 40) > 2 ? CELL.occupied : CELL.free;
  const turned = mapOf(slanting, [], { x: 10, y: 0, heading: Math.PI / 2 });
  assertNear(routeOn(turned, FIT, { x: 9, y: 1 }, { x: 9, y: 5 }), /too narrow/, 8, 3);
});

test("a way that is closed twice, or at its end, says so", () => {
  const twice = mapOf((x, y) => (x === 80 && (y < 20 || y > 23) ? CELL.occupied : wall(6)(x, y)));
  assertNear(routeOn(twice, FIT, WEST, EAST), /too narrow.*also closed in one more place/, 4, 1.1);
  assert.match(
    routeOn(mapOf(wall(16), [keepOut("pit", 4.5, 0, 6, 2)]), FIT, WEST, EAST),
    /keep-out.*at its very end/,
  );
});
