import assert from "node:assert/strict";
import { test } from "node:test";
import { distanceM } from "../../../daemon/core/geometry/geometry.ts";
import { WallField } from "../../../daemon/core/localize/wall-field.ts";
import { CELL, fromGrid } from "../../../daemon/core/world/grid.ts";
import { Dice } from "../../../drivers/simulator/dice.ts";

test("on a turned grid, distances and slopes agree with the nearest wall cell", () => {
  const dice = new Dice(1, "field");
  const [columns, rows] = [40, 30];
  const cells = Uint8Array.from({ length: columns * rows }, () =>
    dice.chance(0.01) ? CELL.occupied : CELL.free,
  );
  const grid = { columns, rows, cells, cellM: 0.05, origin: { x: -3, y: 2, heading: 0.7 } };
  const centres = [...cells.keys()].map((at) =>
    fromGrid(grid, { x: (at % columns) + 0.5, y: Math.floor(at / columns) + 0.5 }),
  );
  const walls = centres.filter((_, at) => cells[at] === CELL.occupied);
  const field = new WallField(grid);
  const slope = { x: 0, y: 0 };
  for (const { x, y } of centres) {
    const trueM = Math.min(...walls.map((wall) => distanceM(wall, { x, y })));
    assert.ok(Math.abs(field.distanceM(x, y) - trueM) < 0.01);
    const aheadM = field.smoothDistanceM(x + 0.011, y + 0.002, slope);
    const hereM = field.smoothDistanceM(x + 0.01, y, slope);
    assert.ok(Math.abs(hereM - trueM) < 0.025);
    assert.ok(Math.abs(aheadM - hereM - 0.001 * slope.x - 0.002 * slope.y) < 2e-4);
  }
  assert.ok(field.distanceM(100, 0) > 10 && field.distanceM(Number.NaN, 0) > 10);
});
