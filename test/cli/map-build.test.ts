import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { distanceM } from "../../daemon/core/geometry/geometry.ts";
import { placed } from "../../daemon/core/localize/outline.ts";
import { composed, offsetOf } from "../../daemon/core/mapping/keyframe.ts";
import { prepareMap } from "../../daemon/site/map-file.ts";
import { loadRosMap } from "../../daemon/site/maps/ros-map.ts";
import { ring } from "../core/mapping/buildings.ts";
import { driven, mapOf } from "../core/mapping/simulated.ts";
import { parseLines, scratchFolder, surefoot } from "../support/built-daemon.ts";

const LINES = [...driven(ring(6, 5, 1, { everyM: 1.5 }), 1, { beams: 120, rangeM: 6 })].slice(0, 60);
const TEXTS = LINES.map(({ truth, ...line }) => JSON.stringify(line));

async function build(t, input: string, ...args: string[]) {
  const out = join(scratchFolder(t), "new folder");
  const result = await surefoot(["map", "build", "--out", out, ...args], input);
  return { ...result, out, poses: () => parseLines(readFileSync(join(out, "trajectory.jsonl"), "utf8")) };
}

test("map build writes a ROS map that reads back as it was drawn, and a pose for every line", async (t) => {
  const { status, stdout, out, poses } = await build(t, TEXTS.join("\n"), "--json");
  const floorPlan = join(out, "map.yaml");
  assert.equal(status, 0);
  assert.deepEqual(JSON.parse(stdout), { floor_plan: floorPlan, scans: 60, previous: null, warnings: [] });
  const [read, drawn] = [loadRosMap(floorPlan), mapOf(LINES).grid];
  assert.deepEqual({ ...read, origin: drawn.origin }, drawn);
  assert.ok(distanceM(read.origin, drawn.origin) < 1e-6);
  assert.deepEqual(prepareMap({ rooms: [], objects: [], floor_plan: floorPlan }).warnings, []);
  assert.deepEqual(
    poses().map((pose) => pose.t),
    LINES.map((line) => line.t),
  );
  for (const [index, pose] of poses().entries()) assert.ok(distanceM(pose, LINES[index].truth) < 0.05);
});

test("--start sets the frame, and with --lidar the poses are the robot's own", async (t) => {
  const [start, axle] = [
    { x: -3, y: 2, heading: 1 },
    { x: -0.3, y: 0, heading: 0 },
  ];
  const texts = LINES.map((line) => JSON.stringify({ ...line, odom: composed(line.odom, axle) }));
  const { poses } = await build(t, texts.join("\n"), "--start", "-3,2,1", "--lidar", "0.3,0");
  for (const [index, pose] of poses().entries()) {
    assert.ok(distanceM(pose, placed(start, offsetOf(axle, composed(LINES[index].truth, axle)))) < 0.05);
  }
});

test("a recording saved on Windows by Python, and cut short, is used up to its last whole line", async (t) => {
  const text = `\uFEFF${TEXTS.join("\r\n\r\n").replaceAll("null", "Infinity")}`;
  assert.match(text, /Infinity/);
  const { status, stderr, poses } = await build(t, text.slice(0, -50));
  assert.equal(status, 0);
  assert.match(stderr, /Line 119, the last, is cut short/);
  assert.equal(poses().length, 59);
});

test("a line from long before is named in a warning", async (t) => {
  const { status, stderr, poses } = await build(t, [...TEXTS.toSpliced(2, 1), TEXTS[2]].join("\n"));
  assert.equal(status, 0);
  assert.match(stderr, /Warning: Line 60: the odometry leaps/);
  assert.equal(poses().length, 60);
});

test("what cannot be mapped is refused with its cause, and no map is written", async (t) => {
  const withScans = (change) =>
    LINES.map((line) => JSON.stringify({ ...line, scan: { ...line.scan, ...change(line.scan) } }));
  const cases: [string[], RegExp][] = [
    [[], /no scans/],
    [["image: map.pgm"], /Line 1 is not JSON/],
    [TEXTS.with(4, TEXTS[4].slice(0, 99)), /Line 5 is not JSON/],
    [TEXTS.with(6, JSON.stringify({ ...LINES[6], odom: undefined })), /Line 7 is not valid:\s+odom: missing/],
    [withScans(() => ({ angle_increment: 3 })), /Line 1 .* in radians/],
    [withScans(({ ranges }) => ({ ranges: ranges.map((rangeM) => rangeM && 1000 * rangeM) })), /in metres/],
    [[...TEXTS, ...TEXTS.slice(0, 30)], /Line 61 does not follow/],
  ];
  for (const [texts, cause] of cases) {
    const { status, stderr, out } = await build(t, texts.join("\n"));
    assert.equal(status, 2);
    assert.match(stderr, cause);
    assert.equal(existsSync(join(out, "map.yaml")), false);
  }
});

test("a map that is in the folder already is kept", async (t) => {
  const out = scratchFolder(t);
  writeFileSync(join(out, "map.pgm"), "the old picture");
  const { stdout } = await surefoot(["map", "build", "--out", out], TEXTS.slice(0, 3).join("\n"));
  assert.match(stdout, /now in .*previous-1/);
  assert.equal(readFileSync(join(out, "previous-1", "map.pgm"), "utf8"), "the old picture");
  assert.equal(loadRosMap(join(out, "map.yaml")).cellM, 0.05);
});
