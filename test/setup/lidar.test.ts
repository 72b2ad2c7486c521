import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { stringify } from "yaml";
import { loadConfig } from "../../daemon/config/config.ts";
import { checkFit, checkMounting } from "../../daemon/setup/doctor/lidar.ts";
import { bodyMask } from "../../daemon/setup/lidar/body.ts";
import { findMountingByBox } from "../../daemon/setup/lidar/box-check.ts";
import { UNMOUNTED } from "../../daemon/setup/lidar/looking.ts";
import { mounted } from "../../daemon/setup/lidar/view.ts";
import { calibrateWheels } from "../../daemon/setup/wheels/calibration.ts";
import { prepareMap } from "../../daemon/site/map-file.ts";
import { lidarConfigSchema } from "../../drivers/lidar/config.ts";
import { isMasked, widthDeg } from "../../drivers/lidar/mask.ts";
import { box, ROOM, ROOM_WALLS, viewFrom, worldOfOutlines } from "../drivers/emulators/views.ts";
import { BENCH_CONFIG, noisyScans, POSTS, virtualController } from "../support/bring-up.ts";
import { scratchFolder } from "../support/built-daemon.ts";

const ORIGIN = { x: 0, y: 0, heading: 0 };
const LIDAR = { kind: "ld19", port: "tty" };
const rectangle = (halfX: number, halfY: number) => box(0, 0, 2).map(([x, y]) => [x * halfX, y * halfY]);

/** The lidar stage, on a simulated robot with three posts. `plant` may spoil each rig. */
function calibration(t, outline, truth, plant = (_rig) => {}) {
  const file = join(scratchFolder(t), "robot.yaml");
  const text = stringify({ ...BENCH_CONFIG, driver: { kind: "roboclaw", port: "board" }, lidar: LIDAR });
  writeFileSync(file, text);
  let rig: ReturnType<typeof virtualController>;
  const withController = async (config, use) => {
    rig = virtualController({ ...config, driver: BENCH_CONFIG.driver });
    plant(rig);
    await rig.pass(0.1);
    return rig.finish(use(rig.controller));
  };
  const view = viewFrom(worldOfOutlines(outline), () => rig?.simulator.truePose ?? ORIGIN, truth, POSTS);
  const said = [];
  const dialogue = {
    say: (...lines) => said.push(...lines),
    ask: async (question) => (/Type "go"/.test(question) ? "go" : "yes"),
  };
  const withLidar = (_config, use) => use(async () => noisyScans(view));
  const done = calibrateWheels(file, ["lidar"], withController, dialogue, withLidar);
  return { done, file, said, isUnchanged: () => readFileSync(file, "utf8") === text };
}

function assertMasksOnlyThePosts(mounting, truth) {
  const view = viewFrom(worldOfOutlines(ROOM), () => ORIGIN, truth, POSTS);
  const beams = noisyScans(view).flatMap((scan) => mounted(scan, mounting).beams);
  assert.ok(beams.every((beam) => isMasked(mounting.mask, beam) === beam.rangeM < 0.4));
  assert.equal(mounting.mask.length, 3);
  assert.ok(mounting.mask.every((sector) => widthDeg(sector) < 35));
}

for (const [truth, words] of [
  [{ heading_deg: 0, upside_down: false, x_m: 0, y_m: 0 }, /forwards, and is the right way up/],
  [{ heading_deg: 180, upside_down: false, x_m: 0.06, y_m: 0 }, /backwards, and is the right way up/],
  [{ heading_deg: 0, upside_down: true, x_m: -0.03, y_m: 0.04 }, /forwards, and is upside down/],
  [
    { heading_deg: -37, upside_down: true, x_m: 0.05, y_m: -0.03 },
    /3\d degrees to the right, and is upside down/,
  ],
]) {
  test(`calibration finds a lidar at ${JSON.stringify(truth)}, and the posts`, async (t) => {
    const slips = ({ simulator }) => Object.assign(simulator.left, { grip: 0.96 });
    const { done, file, said } = calibration(t, truth.x_m === 0 ? rectangle(2, 2) : ROOM, truth, slips);
    await done;
    const { lidar } = loadConfig(file);
    assert.equal(lidar.upside_down, truth.upside_down);
    assert.ok(Math.abs(lidar.heading_deg - truth.heading_deg) <= 1, JSON.stringify(lidar));
    assert.ok(Math.hypot(lidar.x_m - truth.x_m, lidar.y_m - truth.y_m) < 0.015, JSON.stringify(lidar));
    assert.match(said.join("\n"), words);
    assertMasksOnlyThePosts(lidar, truth);
  });
}

test("in a bare corridor, or on blocks, calibration says that it cannot tell, and writes nothing", async (t) => {
  const onBlocks = ({ simulator: { left, right } }) => {
    left.grip = right.grip = 0;
  };
  for (const [outline, plant] of [[rectangle(40, 1)], [ROOM, onBlocks]]) {
    const { done, isUnchanged } = calibration(t, outline, { heading_deg: 180 }, plant);
    await assert.rejects(done, /do not show clearly/);
    assert.ok(isUnchanged());
  }
});

test("after a stop, the lidar's survey begins again on the person's word", async (t) => {
  const stopOnce = ({ motion, moving }) => {
    let stops = 0;
    motion.everyTick(() => moving().length === 50 && stops++ === 0 && motion.requestStop("stop"));
  };
  const { done, file, said } = calibration(t, ROOM, { heading_deg: 90 }, stopOnce);
  await done;
  assert.equal(said.filter((line) => /It will drive/.test(line)).length, 2);
  assert.equal(loadConfig(file).lidar.heading_deg, 90);
});

function boxCheck(truth, places) {
  let world: ReturnType<typeof worldOfOutlines>;
  const view = viewFrom(
    (ray) => world(ray),
    () => ORIGIN,
    truth,
    POSTS,
  );
  const stages = [[], ...places];
  const ask = async () => {
    world = worldOfOutlines(ROOM, ...stages.shift().map(([x, y]) => box(x, y, 0.25)));
    return "";
  };
  const withLidar = (_config, use) => use(async () => noisyScans(view));
  return findMountingByBox(lidarConfigSchema.parse(LIDAR), 0.17, withLidar, { say() {}, ask });
}

test("a box in front and then at the left shows each square mounting", async () => {
  for (const upside_down of [false, true]) {
    for (const heading_deg of [0, 90, 180, -90]) {
      const found = await boxCheck({ heading_deg, upside_down }, [[[0.6, 0.1]], [[-0.1, 0.6]]]);
      assert.deepEqual([found.heading_deg, found.upside_down], [heading_deg, upside_down]);
      assertMasksOnlyThePosts(found, { heading_deg, upside_down });
    }
  }
});

test("no box, two boxes, or a box that was not moved gives no answer", async () => {
  const [front, left] = [
    [0.6, 0],
    [0, 0.6],
  ];
  await assert.rejects(boxCheck({}, [[], [left]]), /did not see one new thing/);
  await assert.rejects(boxCheck({}, [[front], [front, left]]), /did not see one new thing/);
  await assert.rejects(boxCheck({}, [[front], [front]]), /quarter turn/);
});

test("a cage of wires, and a cover all round, each give a mask that the config takes", () => {
  for (const view of [(bearingRad) => (Math.cos(45 * bearingRad) > 0.9 ? 0.1 : 2), () => 0.1]) {
    const scans = noisyScans(view);
    const { mask } = lidarConfigSchema.parse({ ...LIDAR, mask: bodyMask([scans], 0.17) });
    assert.ok(scans.every(({ beams }) => beams.every((beam) => isMasked(mask, beam) === beam.rangeM < 1)));
  }
});

test("doctor names an unmasked body, the nearest thing, and a scan that is mirrored or fits nowhere", () => {
  const scansOf = (world, truth, body) =>
    noisyScans(viewFrom(world, () => ORIGIN, truth, body)).map((scan) => mounted(scan, UNMOUNTED));
  const room = worldOfOutlines(ROOM);
  assert.match(checkMounting(scansOf(room, {}, POSTS), 0.17).detail, /lidar.mask does not cover/);
  assert.match(checkMounting(scansOf(room, {}), 0.17).detail, /1.[12]\d m away, right;/);
  assert.match(checkMounting(scansOf(room, { heading_deg: 180 }), 0.17).detail, /away, left;/);

  const { lidarGrid } = prepareMap({ rooms: [], objects: [], walls: ROOM_WALLS });
  assert.match(checkFit(scansOf(room, {}), lidarGrid).detail, /best at -?0.0\d,-?0.0\d,-?0.0\d/);
  assert.match(checkFit(scansOf(room, { upside_down: true }), lidarGrid).detail, /upside_down is wrong/);
  assert.match(checkFit(scansOf(worldOfOutlines(rectangle(7, 0.6)), {}), lidarGrid).detail, /fits nowhere/);
});
