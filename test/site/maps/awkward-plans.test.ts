import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { PNG } from "pngjs";
import { CELL } from "../../../daemon/core/world/grid.ts";
import { hasChangedOnDisk, loadMap, prepareMap } from "../../../daemon/site/map-file.ts";
import { editMap } from "../../../daemon/site/maps/edit-map.ts";
import { readRosMap } from "../../../daemon/site/maps/ros-map.ts";
import { reviewFloorPlan } from "../../../daemon/site/maps/upload.ts";
import { scratchFolder, surefoot } from "../../support/built-daemon.ts";
import { pgm, rosYaml, writeRosMap } from "./pictures.ts";

const EMPTY = { rooms: [], objects: [] };
const isWall = (x: number, y: number) => x % 40 === 0 || y % 59 === 0;
const rooms = (wall: number, floor = 254) => pgm(81, 60, (x, y) => (isWall(x, y) ? wall : floor));
const uploadOf = (picture: Buffer, settings = {}) => ({
  yaml: rosYaml({ image: "plan.pgm", ...settings }),
  image: picture.toString("base64"),
});
const TRUE_CELLS = reviewFloorPlan(uploadOf(rooms(0))).grid.cells;

function rgba(columns: number, rows: number, colourAt: (x: number, y: number) => number[]): Buffer {
  const pixels = Array.from({ length: columns * rows }, (_, at) =>
    colourAt(at % columns, Math.floor(at / columns)),
  );
  const data = Buffer.from(pixels.flat());
  return PNG.sync.write(Object.assign(new PNG(), { width: columns, height: rows, data }));
}

function masked(t, key: string, mask: Buffer, settings = {}) {
  const folder = scratchFolder(t);
  const floor_plan = writeRosMap(
    folder,
    "floor",
    pgm(100, 100, () => 254),
  );
  return prepareMap({ ...EMPTY, floor_plan, [key]: writeRosMap(folder, "mask", mask, settings) });
}

test("paint that can be seen keeps the robot out, and the rest does not", (t) => {
  const [clear, white] = [
    [0, 0, 0, 0],
    [255, 255, 255, 255],
  ];
  const cases = [
    ["nearly opaque black", [0, 0, 0, 250], clear, {}, true],
    ["a faint wash", [0, 0, 0, 40], clear, {}, true],
    ["see-through black in scale mode", [0, 0, 0, 200], clear, { mode: "scale" }, true],
    ["mid grey", [128, 128, 128, 255], white, {}, true],
    ["green", [0, 255, 0, 255], white, {}, true],
    ["a yellow highlighter", [255, 255, 0, 120], clear, {}, true],
    ["white on a negated mask", [255, 255, 255, 250], clear, { negate: 1 }, true],
    ["what an eraser left", [255, 0, 0, 3], clear, {}, false],
    ["see-through white", [255, 255, 255, 128], clear, {}, false],
    ["unseen grey, slightly shifted", [203, 203, 203, 255], white, {}, false],
    ["a preferred lane", [128, 128, 128, 255], white, { mode: "scale" }, false],
  ];
  for (const [name, paint, ground, settings, forbids] of cases) {
    const stripe = rgba(20, 20, (x) => (x >= 10 && x < 14 ? paint : ground));
    const outlines = masked(t, "keepout_mask", stripe, settings).maskZones.map(({ outline }) =>
      outline.map(({ x, y }) => `${x},${y}`).join(" "),
    );
    assert.deepEqual(outlines, forbids ? ["0.7,0 0.7,1 0.5,1 0.5,0"] : [], name);
  }
  const slow = rgba(20, 20, (x) => (x < 5 ? [128, 128, 128, 250] : clear));
  const scale = { mode: "scale", free_thresh: 0, occupied_thresh: 1 };
  assert.deepEqual(masked(t, "speed_mask", slow, scale).maskZones[0].limit, { amount: 50, unit: "percent" });
});

test("the tint of a floor plan that a mask was painted over is not paint", (t) => {
  const folder = scratchFolder(t);
  const tinted = (x: number) => [255, 255, x < 10 ? 150 : 255, 255];
  const floor_plan = writeRosMap(folder, "floor", rgba(20, 20, tinted));
  const painted = rgba(20, 20, (x) => (x < 4 ? [0, 255, 0, 255] : tinted(x)));
  const { maskZones } = prepareMap({
    ...EMPTY,
    floor_plan,
    keepout_mask: writeRosMap(folder, "mask", painted),
  });
  assert.deepEqual(
    maskZones.map(({ outline }) => Math.max(...outline.map(({ x }) => x))),
    [0.2],
  );
});

test("a mask whose light paint is too speckled still opens with its solid paint, and says so", (t) => {
  const map = masked(
    t,
    "keepout_mask",
    pgm(100, 100, (x, y) => (x < 4 ? 0 : x % 2 && y % 2 ? 150 : 254)),
  );
  assert.equal(map.maskZones.length, 1);
  assert.match(map.warnings.join(), /only its solid dark paint holds/);
});

test("a picture that is not where the YAML says is taken from beside it", (t) => {
  const folder = scratchFolder(t);
  const paths = [
    join(folder, "gone/plan.picture"),
    "~/plan.picture",
    "old/plan.picture",
    "C:\\ws\\plan.picture",
  ];
  for (const image of paths) {
    const { pictureFile, warnings } = readRosMap(writeRosMap(folder, "plan", rooms(0), { image }));
    assert.equal(pictureFile, join(folder, "plan.picture"));
    assert.ok(warnings.length === 1 && warnings[0].includes(`names ${image}, which is not there`));
  }
  const elsewhere = join(scratchFolder(t), "plan.picture");
  const floor_plan = writeRosMap(folder, "plan", rooms(0), { image: elsewhere });
  writeFileSync(join(folder, "map.json"), JSON.stringify({ ...EMPTY, floor_plan }));
  const map = loadMap(join(folder, "map.json"));
  writeFileSync(elsewhere, rooms(0));
  assert.ok(hasChangedOnDisk(map));
  assert.equal(readRosMap(floor_plan).pictureFile, elsewhere);
});

test("a yaw that is not a number is 0, and OpenCV's header is passed over", () => {
  const { image } = uploadOf(rooms(0));
  const review = (origin: string, header = "") => {
    const yaml = `${header}${rosYaml({ image: "plan.pgm", origin: undefined })}origin: [${origin}]\n`;
    return reviewFloorPlan({ yaml, image });
  };
  for (const yaw of ["nan", "-nan", ".nan", "NaN", "-nan(ind)"]) {
    const { grid, warnings } = review(`1, 2, ${yaw}`);
    assert.deepEqual(grid.origin, { x: 1, y: 2, heading: 0 });
    assert.match(warnings.join(), /yaw is not a number/);
  }
  assert.throws(() => review("nan, 2, nan"), /origin\[0\]/);
  for (const header of ["%YAML:1.0\n", "%YAML:1.0\r\n---\r\n", "%YAML 1.0\n---\n", "%YAML 1.1\n---\n"])
    assert.deepEqual(review("1, 2, 0.5", header).grid.origin, { x: 1, y: 2, heading: 0.5 });
});

test("a file that is mistaken for a saved map's YAML is named for what it is", (t) => {
  const folder = scratchFolder(t);
  for (const [name, kind] of [
    ["a.posegraph", "pose graph"],
    ["a.pbstream", "Cartographer"],
    ["a.pgm", "picture"],
  ]) {
    writeFileSync(join(folder, name), Buffer.from([22, 0, 0, 0, 0x80, 0xd8, 0xff]));
    assert.throws(() => readRosMap(join(folder, name)), new RegExp(`${kind}.*takes a saved map's YAML`));
  }
});

test("each fault of a plan draws its offer, and taking that gives the true plan, also once saved", (t) => {
  const specked = pgm(81, 60, (x, y) => (isWall(x, y) ? 0 : y >> 1 === 10 && x >> 1 === 5 ? 205 : 254));
  const cases = [
    [rooms(150), {}, "occupiedThresh", /lidar would be lost.*--occupied-thresh 0.39/],
    [rooms(220), {}, "occupiedThresh", /they count as floor/],
    [rooms(140, 230), {}, "occupiedThresh", /too light/],
    [rooms(255, 20), {}, "invert", /--invert/],
    [rooms(0), { negate: 1 }, "invert", /--invert/],
    [specked, {}, "clearSpecks", /4 unknown cells.*--clear-specks/],
  ];
  for (const [picture, settings, option, warning] of cases) {
    const upload = uploadOf(picture, settings);
    const { offers, warnings } = reviewFloorPlan(upload);
    assert.deepEqual(
      offers.map((offer) => offer.option),
      [option],
    );
    assert.match(warnings.join(), warning);
    const floorPlan = { ...upload, [option]: offers[0].value };
    const taken = reviewFloorPlan(floorPlan);
    assert.deepEqual([taken.warnings, taken.grid.cells], [[], TRUE_CELLS]);
    const file = join(scratchFolder(t), "map.json");
    writeFileSync(file, JSON.stringify(EMPTY));
    editMap(file, { floorPlan: upload });
    editMap(file, { floorPlan });
    assert.deepEqual(loadMap(file).grid.cells, TRUE_CELLS);
  }
  assert.throws(() => reviewFloorPlan({ ...uploadOf(rooms(0), { mode: "raw" }), invert: true }), /mode: raw/);
});

test("sound plans draw no offer", () => {
  const plans = {
    "soft edges": (x, y) => (isWall(x, y) ? 0 : isWall(x + 1, y + 1) || isWall(x - 1, y - 1) ? 160 : 254),
    "a tinted room": (x, y) => (isWall(x, y) ? 0 : x < 30 ? 225 : 254),
    "black outside the building": (x, y) => (x < 30 && y < 30 ? 254 : 0),
    "unknown beside a wall, and a patch of it": (x, y) =>
      isWall(x, y) ? 0 : (x === 1 && y === 9) || (x >> 2 === 4 && y >> 2 === 4) ? 205 : 254,
  };
  for (const [name, greyAt] of Object.entries(plans))
    assert.deepEqual(reviewFloorPlan(uploadOf(pgm(81, 60, greyAt))).warnings, [], name);
});

test("import takes its offers as flags, and leaves the user's files alone", async (t) => {
  const folder = scratchFolder(t);
  const isUnseen = (x: number, y: number) => x > 40 || (x === 9 && y === 9);
  const picture = pgm(81, 60, (x, y) => (isWall(x, y) ? 150 : isUnseen(x, y) ? 205 : 254));
  const [plan, file] = [
    writeRosMap(folder, "plan", picture, { free_thresh: 0.25 }),
    join(folder, "map.json"),
  ];
  const before = readFileSync(plan, "utf8");
  const flags: string[] = [];
  const offered = async () => {
    const { status, stdout, stderr } = await surefoot([
      "map",
      "import",
      plan,
      "-o",
      file,
      "--json",
      ...flags,
    ]);
    assert.equal(status, 0, stderr);
    return JSON.parse(stdout).warnings.flatMap((warning) => /`(--.*)`/.exec(warning)[1].split(" "));
  };
  flags.push(...(await offered()));
  flags.push(...(await offered()));
  assert.deepEqual(flags, ["--occupied-thresh", "0.39", "--keep-unknown", "--clear-specks"]);
  assert.deepEqual(await offered(), []);
  const { cells } = loadMap(file).grid;
  const at = (x: number, y: number) => cells[y * 81 + x];
  assert.deepEqual([at(9, 9), at(40, 9), at(50, 9)], [CELL.free, CELL.occupied, CELL.unknown]);
  assert.deepEqual(
    [readFileSync(plan, "utf8"), readFileSync(join(folder, "plan.picture"))],
    [before, picture],
  );
});
