import assert from "node:assert/strict";
import { existsSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type TestContext, test } from "node:test";
import { PNG } from "pngjs";
import { CELL, fromGrid } from "../../../daemon/core/world/grid.ts";
import { InputError } from "../../../daemon/platform/input-error.ts";
import { packageFile } from "../../../daemon/platform/package-root.ts";
import { prepareMap } from "../../../daemon/site/map-file.ts";
import { loadRosMap, maskOf, readRosMap } from "../../../daemon/site/maps/ros-map.ts";
import { scratchFolder } from "../../support/built-daemon.ts";
import { writeRosMap } from "./pictures.ts";

function valuesOf(t: TestContext, picture: string | Buffer, settings = {}): number[] {
  return [...maskOf(readRosMap(writeRosMap(scratchFolder(t), "plan", picture, settings))).values];
}

function warningsOf(floor_plan: string): string[] {
  return prepareMap({ rooms: [], objects: [], floor_plan }).warnings;
}

function png(pixels: number[][]): Buffer {
  return PNG.sync.write(
    Object.assign(new PNG(), { width: pixels.length, height: 1, data: Buffer.from(pixels.flat()) }),
  );
}

test("each mode turns greys into the map server's values", (t) => {
  const greys = "P2 8 1 255 0 50 89 90 128 205 206 255";
  const cases = [
    [{}, [100, 100, 100, -1, -1, -1, 0, 0]],
    [{ negate: 1 }, [0, -1, -1, -1, -1, 100, 100, 100]],
    [{ negate: true, mode: "Trinary" }, [0, -1, -1, -1, -1, 100, 100, 100]],
    [{ negate: "no", free_thresh: "0.25" }, [100, 100, 100, -1, -1, 0, 0, 0]],
    [{ free_thresh: 0, occupied_thresh: 1 }, [100, -1, -1, -1, -1, -1, -1, 0]],
    [{ mode: "scale", free_thresh: 0.1, occupied_thresh: 0.9 }, [100, 88, 69, 68, 50, 12, 12, 0]],
    [{ mode: "raw", negate: 1 }, [0, 50, 89, 90, -1, -1, -1, -1]],
  ];
  for (const [settings, values] of cases)
    assert.deepEqual(valuesOf(t, greys, settings), values, JSON.stringify(settings));
});

test("a picture is the same in every form of PGM and PNG", (t) => {
  const binary = (header: string, ...bytes: number[]) =>
    Buffer.concat([Buffer.from(header), Buffer.from(bytes)]);
  const forms = [
    binary("P5 3 1 255\n", 10, 205, 254),
    binary("P5\r\n# saved on Windows\r\n3 1\r\n255\r\n", 10, 205, 254),
    binary("P5#a\n3#b\n1\n65535\n", 10, 0, 205, 205, 254, 0),
    "\ufeffP2\r\n3 1\r\n255\r\n10 # a wall\r\n205\t254",
    "P2 3 1 4\n0 2 4\n",
    png([
      [10, 10, 10, 255],
      [205, 205, 205, 255],
      [254, 254, 254, 255],
    ]),
    png([
      [0, 0, 255, 255],
      [255, 255, 255, 254],
      [255, 255, 0, 255],
    ]),
  ];
  for (const form of forms) assert.deepEqual(valuesOf(t, form), [100, -1, 0]);
});

test("the picture's bottom left is the origin, its yaw turns it, and only a 0 is floor", (t) => {
  const settings = { mode: "raw", resolution: 0.5, origin: [1, 2, Math.PI / 2] };
  const grid = loadRosMap(writeRosMap(scratchFolder(t), "étage 1", "P2 2 2 255 0 1 255 100", settings));
  assert.deepEqual([...grid.cells], [CELL.unknown, CELL.occupied, CELL.free, CELL.unknown]);
  const wall = fromGrid(grid, { x: 1.5, y: 0.5 });
  assert.ok(Math.hypot(wall.x - 0.75, wall.y - 2.75) < 1e-9);
});

test("a bad picture or setting is refused with its cause", (t) => {
  const small = png([[0, 0, 0, 255]]);
  const declaring = (columns: number, rows: number) => {
    const bytes = Buffer.from(small);
    bytes.writeUInt32BE(columns, 16);
    bytes.writeUInt32BE(rows, 20);
    return bytes;
  };
  const good = "P2 1 1 255 0";
  const cases = [
    ["P5 100000 100000 255\n", {}, /more than 25000000 cells/],
    [declaring(60_000, 60_000), {}, /more than 25000000 cells/],
    [declaring(1, 2), {}, /cut short/],
    ["P5 4 4 255\nabc", {}, /cut short/],
    ["P2 2 2 255 0 0 0", {}, /cut short/],
    [small.subarray(0, 45), {}, /cut short/],
    ["P2 0 5 255", {}, /no pixels/],
    ["P2 2 1 255 0 -1", {}, /whole number at byte 13/],
    ["P2 1 1 100 101", {}, /above its white/],
    ["\xff\xd8 a JPEG", {}, /neither a PGM/],
    [good, { image: "absent.pgm" }, /absent.pgm: there is no such file/],
    [good, { origin: [0, 0] }, /origin/],
    [good, { resolution: "0,05" }, /resolution: expected number.*"0,05"/],
    [good, { mode: "binary", negate: undefined }, /mode.*\n.*negate/],
    [good, { free_thresh: 0.7 }, /walls would be floor/],
  ];
  for (const [picture, settings, cause] of cases) {
    assert.throws(
      () => valuesOf(t, picture, settings),
      (error) => error instanceof InputError && cause.test(error.message),
      String(cause),
    );
  }
  const folder = scratchFolder(t);
  writeFileSync(join(folder, "huge.pgm"), "");
  truncateSync(join(folder, "huge.pgm"), 2 ** 28);
  assert.throws(
    () => loadRosMap(writeRosMap(folder, "plan", good, { image: "huge.pgm" })),
    /larger than 128 MB/,
  );
});

test("thresholds that make floor of unknown grey, or no floor at all, are warned of", (t) => {
  const warnings = (picture: string, settings = {}) =>
    warningsOf(writeRosMap(scratchFolder(t), "plan", picture, settings)).join();
  assert.equal(warnings("P2 3 1 255 205 205 254"), "");
  assert.equal(warnings("P2 2 1 255 0 254", { free_thresh: 0.25 }), "");
  assert.match(warnings("P2 3 1 255 205 205 254", { free_thresh: 0.25 }), /2 cells of unknown grey/);
  assert.match(warnings("P2 3 1 255 205 205 254", { mode: "scale" }), /--keep-unknown/);
  assert.match(warnings("P2 2 1 255 205 254", { mode: "raw" }), /no free cell/);
});

const ROS_MAPS = packageFile("../shared/data/ros-maps");

test("real maps have the cells that their greys say", {
  skip: !existsSync(ROS_MAPS) && "needs ../shared",
}, () => {
  for (const name of ["aws-small-house/map", "nav2/tb3_sandbox", "nav2/warehouse", "nav2/depot"]) {
    const file = join(ROS_MAPS, `${name}.yaml`);
    const map = readRosMap(file);
    const leastFloorGrey = name.endsWith("depot") ? 205 : 250;
    const floor = map.picture.pixels.filter((grey) => grey >= leastFloorGrey).length;
    assert.equal(loadRosMap(file).cells.filter((cell) => cell === CELL.free).length, floor, name);
    assert.equal(warningsOf(file).length, name.endsWith("depot") ? 1 : 0, name);
  }
});
