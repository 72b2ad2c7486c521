import assert from "node:assert/strict";
import { test } from "node:test";
import { encloses, pointAlong } from "../../../daemon/core/geometry/geometry.ts";
import { CELL, fromGrid, toGrid } from "../../../daemon/core/world/grid.ts";
import { mapForRobot, prepareMap, restoreMap, storedMap } from "../../../daemon/site/map-file.ts";
import { scratchFolder } from "../../support/built-daemon.ts";
import { seededRandom } from "../../support/virtual-rig.ts";
import { pgm, writeRosMap } from "./pictures.ts";

const EMPTY = { rooms: [], objects: [] };
const ROBOT = { min_speed_mps: 0.05, max_speed_mps: 0.4 };
/** 10 m square, with a wall down the middle. */
const FLOOR = pgm(200, 200, (column) => (column === 100 ? 0 : 254));

function masked(t, key: string, mask: Buffer, settings = {}, extra = {}) {
  const folder = scratchFolder(t);
  const [floor_plan, file] = [
    writeRosMap(folder, "floor", FLOOR),
    writeRosMap(folder, "mask", mask, settings),
  ];
  return prepareMap({ ...EMPTY, floor_plan, [key]: file, ...extra });
}

function cellAt(grid, point): number {
  const { x, y } = toGrid(grid, point);
  return grid.cells[Math.floor(y) * grid.columns + Math.floor(x)];
}

test("a keep-out mask's zones cover all of it and little more, in its own frame", (t) => {
  const random = seededRandom(7);
  for (let round = 0; round < 4; round++) {
    const rings = [0, 1, 2].map(() => ({
      x: random(0, 40),
      y: random(0, 40),
      inner: random(-3, 9),
      width: random(1, 6),
    }));
    const isPainted = (column: number, row: number) =>
      rings.some(
        ({ x, y, inner, width }) => Math.abs(Math.hypot(column - x, row - y) - inner - width) < width,
      );
    const frame = { cellM: random(0.02, 0.04), origin: { x: 2.5, y: 5, heading: random(-3, 3) } };
    const settings = { resolution: frame.cellM, origin: Object.values(frame.origin) };
    const { maskZones } = masked(
      t,
      "keepout_mask",
      pgm(40, 40, (x, y) => (isPainted(x, y) ? 0 : 254)),
      settings,
    );
    const covers = (x: number, y: number) =>
      maskZones.some(({ outline }) => encloses(outline, fromGrid(frame, { x, y })));
    const near = [-2, -1, 0, 1, 2];
    for (let index = 0; index < 1600; index++) {
      const [x, y] = [index % 40, Math.floor(index / 40)];
      if (isPainted(x, y))
        assert.ok(covers(x + 0.01, y + 0.01) && covers(x + 0.99, y + 0.99) && covers(x + 0.01, y + 0.99));
      else if (!near.some((dx) => near.some((dy) => isPainted(x + dx, y + dy))))
        assert.ok(!covers(x + 0.5, y + 0.5));
    }
  }
});

test("a mask's copy of the walls, and its unknown grey, make no zone", (t) => {
  const isPainted = (x: number, y: number) => x === 100 || (x >= 80 && x < 120 && y >= 20 && y < 40);
  const { maskZones } = masked(
    t,
    "keepout_mask",
    pgm(200, 200, (x, y) => (isPainted(x, y) ? 0 : 205)),
  );
  const corners = maskZones.map(({ outline }) => outline.map(({ x, y }) => `${x},${y}`).join(" "));
  assert.deepEqual(corners, ["6,1 6,2 4,2 4,1"]);
});

test("a speed mask follows its scale, and 0 is no limit", (t) => {
  const mask = pgm(4, 1, (column) => [0, 25, 50, 100][column]);
  const limits = (speed_mask_scale?) =>
    mapForRobot(
      masked(t, "speed_mask", mask, { mode: "raw", resolution: 1 }, { speed_mask_scale }),
      ROBOT,
    ).zones.map((zone) => Number(zone.max_speed_mps.toFixed(6)));
  assert.deepEqual(limits(), [0.3, 0.2, ROBOT.min_speed_mps]);
  assert.deepEqual(limits({ base: 0.1, multiplier: 0.002, unit: "mps" }), [0.15, 0.2, 0.3]);
});

test("a mask that is too intricate is refused, and one that misses the floor is warned of", (t) => {
  const speckled = pgm(200, 200, (x, y) => (x % 2 || y % 2 ? 254 : 0));
  assert.throws(() => masked(t, "keepout_mask", speckled), /more than 4096 corners/);
  assert.match(
    masked(t, "keepout_mask", speckled, { origin: [50, 0, 0] }).warnings.join(),
    /covers no floor/,
  );
});

test("a map's id follows its pictures, and survives being stored", (t) => {
  const spot = (at: number) => pgm(20, 20, (column) => (column === at ? 0 : 254));
  const walls = [
    {
      id: "w",
      points: [
        { x: 1, y: 1 },
        { x: 2, y: 3 },
      ],
    },
  ];
  const map = masked(t, "keepout_mask", spot(3), {}, { walls });
  assert.equal(masked(t, "keepout_mask", spot(3), {}, { walls }).id, map.id);
  assert.notEqual(masked(t, "keepout_mask", spot(4), {}, { walls }).id, map.id);
  const idOf = (picture: Buffer, settings = {}) =>
    prepareMap({ ...EMPTY, floor_plan: writeRosMap(scratchFolder(t), "floor", picture, settings) }).id;
  assert.equal(new Set([idOf(spot(3)), idOf(spot(4)), idOf(spot(3), { origin: [0, 0, 1] })]).size, 3);
  const restored = restoreMap(JSON.parse(JSON.stringify(storedMap(map))), "The stored map");
  assert.deepEqual([restored.id, restored.grid, restored.maskZones], [map.id, map.grid, map.maskZones]);
  assert.deepEqual(storedMap(prepareMap(EMPTY)), EMPTY);
});

test("a drawn wall has no gap at any angle, and a lidar sees through glass", () => {
  const random = seededRandom(3);
  for (let round = 0; round < 20; round++) {
    const [from, to] = [0, 1].map(() => ({ x: random(-2, 2), y: random(-2, 2) }));
    const { grid, lidarGrid } = prepareMap({
      ...EMPTY,
      walls: [{ id: "w", points: [from, to], thickness_m: 0.001, glass: true }],
    });
    for (let step = 0; step <= 500; step++)
      assert.equal(cellAt(grid, pointAlong(from, to, step / 500)), CELL.occupied);
    assert.ok(!lidarGrid.cells.includes(CELL.occupied));
  }
  const { grid } = prepareMap({
    ...EMPTY,
    walls: [
      {
        id: "w",
        points: [
          { x: 0, y: 0 },
          { x: 2, y: 0 },
        ],
        thickness_m: 0.4,
      },
    ],
  });
  assert.deepEqual(
    [0.19, 0.21].map((y) => cellAt(grid, { x: 1, y })),
    [CELL.occupied, CELL.free],
  );
  const inMillimetres = [
    {
      id: "w",
      points: [
        { x: 0, y: 0 },
        { x: 4000, y: 3000 },
      ],
    },
  ];
  assert.throws(() => prepareMap({ ...EMPTY, walls: inMillimetres }), /Is it in metres/);
});
