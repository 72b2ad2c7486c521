import assert from "node:assert/strict";
import { test } from "node:test";
import { CELL } from "../../daemon/core/world/grid.ts";
import { FieldBuilder } from "../../daemon/lidar/field-builder.ts";
import { eventually } from "../support/motion-process-rig.ts";

/** 25 m square, with one wall from north to south. */
function planWithWallAt(metres: number) {
  const cells = new Uint8Array(500 * 500).map((_, at) =>
    at % 500 === metres * 20 ? CELL.occupied : CELL.free,
  );
  return { columns: 500, rows: 500, cellM: 0.05, origin: { x: 0, y: 0, heading: 0 }, cells };
}

test("a changed large plan is measured apart from the scans, and only the newest is used", async () => {
  const gapsM = [];
  const builder = new FieldBuilder((field) => gapsM.push(field.distanceM(0.01, 5)));
  for (const metres of [1, 2, 3]) builder.build(planWithWallAt(metres));
  assert.deepEqual([gapsM, builder.isBusy], [[1], true]);
  await eventually("the field", () => !builder.isBusy);
  assert.deepEqual(gapsM, [1, 3]);
});
