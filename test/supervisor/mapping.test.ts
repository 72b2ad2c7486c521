import assert from "node:assert/strict";
import { appendFileSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { isZero } from "../../daemon/core/contract/board.ts";
import { LOCAL_OPERATOR as OPERATOR } from "../../daemon/core/contract/caller.ts";
import { distanceM } from "../../daemon/core/geometry/geometry.ts";
import { cellOf } from "../../daemon/core/mapping/overlay.ts";
import { CELL } from "../../daemon/core/world/grid.ts";
import { prepareMap, withFloorPlan } from "../../daemon/site/map-file.ts";
import { reviewFloorPlan } from "../../daemon/site/maps/upload.ts";
import { siteOf } from "../../daemon/site/site.ts";
import { scratchFolder, surefoot } from "../support/built-daemon.ts";
import { FLAT, NO_MAP, shareMapped, surveyor } from "../support/explorations.ts";
import { box, keepOut } from "../support/home.ts";
import { floorSpots, PLANS, skip } from "../support/random-trips.ts";

const START = { x: 0, y: 0, heading: 0 };
const INDOORS = floorSpots(prepareMap(FLAT).grid, 0.22, START);

function assertBetween(value: number, least: number, most: number) {
  assert.ok(value >= least && value <= most, `${value} is not from ${least} to ${most}`);
}

async function armedIn(t, options = {}) {
  const robot = surveyor({ world: FLAT, start: START, folder: scratchFolder(t), ...options });
  await robot.arm(START);
  const track = [];
  robot.motion.everyTick(() => track.push(robot.motion.simulator.truePose));
  const isDriven = () => !isZero(robot.motion.simulator.command.wheels);
  const eastmostM = () => track.reduce((most, { x }) => Math.max(most, x), -Infinity);
  /** As a page does: a request every 0.1 s, each with the last reply's time. */
  async function hold(move: string, seconds: number) {
    let refusal: unknown;
    for (let sent = 0; sent < seconds * 10; sent += 1) {
      refusal = robot.mapping.driveByHand(move, robot.motion.nowS() - 0.1);
      await robot.pass(0.09);
    }
    return refusal;
  }
  const save = () =>
    robot.mapping.close(OPERATOR, async ({ upload, drawing }) => {
      const objects = drawing.marks.map(({ name, points }) => ({
        id: name,
        type: name,
        position: points[0],
      }));
      robot.supervisor.reload(
        siteOf(robot.config, withFloorPlan({ rooms: [], objects }, reviewFloorPlan(upload).grid)),
      );
    });
  return { ...robot, isDriven, eastmostM, hold, save };
}

const isInTheDoor =
  ({ motion }) =>
  () =>
    motion.simulator.truePose.x > 0.6;

test("it explores among people, comes back, and then drives on its own map with no new arming", async (t) => {
  const robot = await armedIn(t);
  const { motion, mapping, supervisor } = robot;
  motion.world.addPerson({ x: 3, y: 0 });
  const { view, attend } = await robot.setOff();
  await attend(10);
  assert.equal(supervisor.status().state, "moving");
  await mapping.mark({ name: "desk", kind: "place", points: [{ x: 3.5, y: 2.4 }] });
  await attend();
  assert.deepEqual([view.outcome, view.leftOut, motion.world.contacts], ["completed", [], []]);
  // The person may be standing on the very spot.
  assertBetween(distanceM(motion.simulator.truePose, START), 0, 0.7);
  assertBetween(shareMapped(await robot.plan(), INDOORS), 0.99, 1);
  assertBetween(
    Math.max(...[...robot.journal.rows({ type: "progress" })].map(({ speedMps }) => speedMps)),
    0.1,
    0.2,
  );

  await robot.save();
  await robot.pass(1);
  const reply = await supervisor.go({ goals: [{ place: "desk" }], approve: true });
  assert.equal(reply.outcome, "started", reply.answer);
  await robot.pass(60, () => supervisor.status().state !== "moving");
  assertBetween(distanceM(motion.simulator.truePose, { x: 3.5, y: 2.4 }), 0, 0.8);
  assert.equal([...robot.journal.rows({ type: "armed" })].length, 1);

  const recording = readFileSync(join(robot.folder, "mapping-last/recording-1.jsonl"), "utf8");
  const built = await surefoot(["map", "build", "--out", join(robot.folder, "built"), "--json"], recording);
  assert.deepEqual(JSON.parse(built.stdout).warnings, []);
});

test("no trip starts while a map is being made, and no map is begun in a trip", async (t) => {
  const objects = [{ id: "desk", type: "desk", position: { x: 1, y: 0 } }];
  const { supervisor, mapping, pass } = await armedIn(t, { map: prepareMap({ rooms: [], objects }) });
  assert.equal(await mapping.begin(OPERATOR), undefined);
  assert.match(
    (await supervisor.go({ goals: [{ place: "desk" }], approve: true })).answer,
    /map is being made.*map save/,
  );
  await pass(0.5);
  await mapping.close(OPERATOR);
  await pass(0.5);
  assert.equal((await supervisor.go({ goals: [{ place: "desk" }], approve: true })).outcome, "started");
  assert.match((await mapping.begin(OPERATOR)).reason, /trips to make/);
});

for (const [name, interrupt, withinS, text] of [
  ["its operator is lost", () => {}, 2.2, /page or terminal was lost/],
  ["an operator cancels", ({ supervisor }) => supervisor.cancel(), 0.1, /cancelled/],
  ["someone stops it", ({ motion }) => motion.requestStop("a hand"), 0.1, /stopped/],
  ["its lidar goes blind", ({ motion }) => (motion.lidar.tamper = () => null), 0.6, /stopped/],
]) {
  test(`an exploration ends for good when ${name}`, async (t) => {
    const robot = await armedIn(t, { policy: { recovery: { attempts: 5 } } });
    const { view, attend } = await robot.setOff();
    await attend(60, isInTheDoor(robot));
    assert.equal(robot.isDriven(), true);
    await interrupt(robot);
    await robot.pass(withinS);
    assert.equal(robot.isDriven(), false);
    robot.motion.lidar.tamper = undefined;
    await robot.pass(2);
    const eastmostM = robot.eastmostM();
    await robot.pass(20, () => void robot.mapping.attend(view.id, OPERATOR));
    assert.deepEqual(
      [view.outcome, robot.eastmostM(), robot.supervisor.status().recovering],
      ["cut-short", eastmostM, false],
    );
    assert.match(view.text, text);
  });
}

test("another operator's word does not keep an exploration going", async (t) => {
  const robot = await armedIn(t);
  const { view } = await robot.setOff();
  await robot.pass(3, () => void robot.mapping.attend(view.id, { name: "other", role: "operator" }));
  assert.equal(view.outcome, "cut-short");
});

test("a pause holds an exploration, which then goes on", async (t) => {
  const robot = await armedIn(t);
  const { view, attend } = await robot.setOff();
  await attend(60, isInTheDoor(robot));
  robot.supervisor.pause();
  await attend(2);
  const eastmostM = robot.eastmostM();
  await attend(100);
  assert.deepEqual([view.outcome, robot.eastmostM()], ["under-way", eastmostM]);
  robot.supervisor.continue();
  await attend();
  assert.equal(view.outcome, "completed");
});

test("a zone that is drawn ahead of it is kept out of, and named as left out", async (t) => {
  const robot = await armedIn(t);
  const { view, attend } = await robot.setOff();
  await attend(60, isInTheDoor(robot));
  await robot.mapping.mark({ name: "stairs", kind: "keepout", points: box(1.3, -1.2, 4, 3) });
  await attend();
  assert.equal(view.outcome, "completed");
  assertBetween(robot.eastmostM(), 0, 1.3 - 0.17);
  assert.deepEqual([...new Set(view.leftOut.map(({ why }) => why))], ["keep-out"]);
});

for (const [name, options] of [
  ["its bound", { policy: { mapping: { within_m: 1 } } }],
  ["the policy's zones", { policy: { zones: [keepOut("wet", 1.2, -1.2, 4, 3)] } }],
  [
    "private rooms",
    {
      map: prepareMap({
        objects: [],
        rooms: [{ id: "den", type: "Den", private: true, outline: box(1.2, -1.2, 4, 3) }],
      }),
    },
  ],
]) {
  test(`an exploration keeps to ${name}`, async (t) => {
    const robot = await armedIn(t, options);
    const { view, attend } = await robot.setOff();
    await attend();
    assert.equal(view.outcome, "completed");
    assertBetween(robot.eastmostM(), 0, 1.03);
    assert.notDeepEqual(view.leftOut, []);
  });
}

test("a door that was shut at first is gone through once it opens", async (t) => {
  const robot = await armedIn(t);
  const open = robot.motion.world.closeDoor({ x: 1.2, y: -0.5 }, { x: 1.2, y: 0.5 });
  await (await robot.setOff()).attend();
  assertBetween(shareMapped(await robot.plan(), INDOORS), 0, 0.5);
  open();
  await (await robot.setOff()).attend();
  assertBetween(shareMapped(await robot.plan(), INDOORS), 0.99, 1);
});

test("by hand, it drives only while fresh requests come, and holds short of a wall", async (t) => {
  const robot = await armedIn(t);
  const { mapping, motion } = robot;
  assert.match(mapping.driveByHand("forward", motion.nowS()).reason, /not recording/);
  await mapping.begin(OPERATOR);
  await robot.hold("forward", 4);
  assert.equal(robot.isDriven(), true);
  await robot.pass(0.2);
  assert.ok(!robot.isDriven(), "0.3 s after the last request");
  await robot.pass(2);
  for (const seenAtS of [undefined, motion.nowS() - 0.6, motion.nowS() + 60]) {
    mapping.driveByHand("forward", seenAtS);
    await robot.pass(0.1);
    assert.equal(motion.status().state, "idle");
  }
  await robot.hold("turn-left", 1);
  await robot.hold("turn-right", 1.5);
  await robot.hold("forward", 45);
  assertBetween(robot.eastmostM(), 2.5, 4);
  assert.deepEqual([motion.world.contacts, motion.status().stop], [[], null]);
});

test("by hand, it halts short of a zone and stays armed", async (t) => {
  const robot = await armedIn(t, { policy: { zones: [keepOut("wet", 1, -1.2, 4, 3)] } });
  await robot.mapping.begin(OPERATOR);
  assert.match((await robot.hold("forward", 15)).reason, /zone is just ahead/);
  assertBetween(robot.eastmostM(), 0.4, 0.83);
  assert.equal(robot.motion.status().state, "idle");
});

test("a run outlasts a crash that cuts its last line, with its marks, and goes on from another spot", async (t) => {
  const first = await armedIn(t);
  await (await first.setOff()).attend(60, isInTheDoor(first));
  await first.mapping.mark({ name: "mat", kind: "place" });
  const mat = first.motion.simulator.truePose;
  appendFileSync(join(first.folder, "mapping/recording-1.jsonl"), '{"t":99,"odom":{"x"');

  const start = { x: -0.4, y: -0.5, heading: 2 };
  const second = surveyor({ world: FLAT, start, folder: first.folder, journal: first.journal });
  await second.pass(1);
  assert.deepEqual(second.supervisor.status().mapping, { isRecording: false, exploration: null });
  await second.arm();
  assertBetween(distanceM(second.motion.status().pose, start), 0, 0.1);
  await second.pass(0.5);
  await (await second.setOff()).attend();
  const { drawing } = await second.mapping.review();
  assertBetween(distanceM(drawing.marks[0].points[0], mat), 0, 0.15);
  assertBetween(shareMapped(await second.plan(), INDOORS), 0.99, 1);
  assert.deepEqual(readdirSync(join(first.folder, "mapping")), [
    "marks.json",
    "recording-1.jsonl",
    "recording-2.jsonl",
  ]);
});

test("mapping again keeps the frame and what it does not see, and says what has moved", async (t) => {
  const sofaAt = (x: number, y: number) => ({
    id: "sofa",
    thickness_m: 0.4,
    points: [
      { x, y },
      { x: x + 0.6, y },
    ],
  });
  const shed = {
    id: "shed",
    points: [
      { x: 6, y: 0 },
      { x: 6, y: 1 },
    ],
  };
  const old = prepareMap({ ...NO_MAP, walls: [...FLAT.walls, sofaAt(2.6, 2.2), shed] }).grid;
  const world = { ...NO_MAP, walls: [...FLAT.walls, sofaAt(2.6, -0.5)] };
  const robot = await armedIn(t, { world, map: withFloorPlan(NO_MAP, old) });
  await robot.pass(0.5);
  await (await robot.setOff()).attend();
  const [{ changes }, plan] = [await robot.mapping.review(), await robot.plan()];
  const isNear = (y: number) => (point) => distanceM(point, { x: 2.9, y }) < 0.7;
  assert.ok(
    changes.appeared.length > 8 && changes.appeared.every(isNear(-0.5)),
    JSON.stringify(changes.appeared),
  );
  assert.ok(changes.gone.length > 8 && changes.gone.every(isNear(2.2)), JSON.stringify(changes.gone));
  assert.deepEqual([plan.origin, plan.columns], [old.origin, old.columns]);
  const kindAt = (x: number, y: number) => plan.cells[cellOf(plan, { x, y })];
  assert.deepEqual([kindAt(2.9, 2.2), kindAt(6, 0.5)], [CELL.free, CELL.occupied]);
});

test("a robot that is carried off as it maps is stopped as lost", async (t) => {
  const robot = await armedIn(t);
  await robot.mapping.begin(OPERATOR);
  await robot.hold("turn-left", 3);
  await robot.pass(2);
  robot.motion.simulator.truePose = { x: 3, y: 2, heading: 0.7 };
  await robot.pass(3);
  assert.equal(robot.motion.status().stop?.cause, "lidar-lost");
});

test("motion believes a shift of the map between two permits, and stops for one under a permit", async (t) => {
  const robot = await armedIn(t);
  const shiftTo = (y: number) =>
    robot.motion.lidar.scanProcessor.correctMapping({ tracked: START, mapped: { ...START, y } });
  await robot.mapping.begin(OPERATOR);
  await robot.pass(2);
  shiftTo(1);
  await robot.pass(0.3);
  assert.equal(robot.motion.status().state, "idle");
  assertBetween(robot.motion.status().pose.y, 0.95, 1.05);
  await robot.hold("forward", 1);
  shiftTo(2);
  await robot.hold("forward", 0.3);
  assert.equal(robot.motion.status().stop?.cause, "position-jump");
});

test("a damaged recording is named, moves nothing, and can be discarded", async (t) => {
  const first = await armedIn(t);
  await (await first.setOff()).attend(5);
  appendFileSync(join(first.folder, "mapping/recording-1.jsonl"), "\0\0\0\n");
  const second = await armedIn(t, { folder: first.folder });
  const { view, attend } = await second.setOff();
  await attend(5);
  assert.match(view.text, /Line \d+ of .*recording-1\.jsonl/);
  assert.equal(second.eastmostM(), 0);
  await second.mapping.close(OPERATOR);
  assert.equal(second.supervisor.status().mapping, null);
});

test("it backs off its dock before it explores, and can dock again on the new plan", async (t) => {
  const dock = { x: -1.22, y: 0, heading: Math.PI };
  const map = withFloorPlan(NO_MAP, prepareMap(FLAT).grid);
  const robot = surveyor({ world: FLAT, map, start: dock, scene: { dock }, folder: scratchFolder(t) });
  const { supervisor, motion, mapping } = robot;
  await robot.arm(dock);
  await Promise.all([supervisor.dockTeaching.mark(undefined, OPERATOR), robot.pass(10)]);
  const { view, attend } = await robot.setOff();
  await attend();
  assert.deepEqual([view.outcome, motion.world.contacts], ["completed", []]);
  const plan = await robot.plan();
  await mapping.close(OPERATOR, async () =>
    supervisor.reload(siteOf(robot.config, withFloorPlan(NO_MAP, plan))),
  );
  supervisor.dock();
  await robot.pass(120, () => supervisor.status().dock.docked);
  assert.equal(supervisor.status().dock.docked, true);
});

test("a turn in a wide hall leaves the frame within a degree, though the wheels' counts come late", {
  skip,
}, async (t) => {
  const start = { x: 21.375, y: 12.375, heading: -2.409 };
  const robot = surveyor({ world: PLANS.depot, start, folder: scratchFolder(t) });
  await robot.arm(start);
  await (await robot.setOff()).attend(60, () => [...robot.journal.rows({ type: "mapping-move" })].length > 3);
  assertBetween(robot.motion.status().pose.heading - robot.motion.simulator.truePose.heading, -0.017, 0.017);
});
