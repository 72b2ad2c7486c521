import assert from "node:assert/strict";
import { test } from "node:test";
import { armedHome, box, HOME, homeSite, keepOut, virtualHome } from "../support/home.ts";

const DAY_MS = 86_400_000;

/** The true path of the robot until its trip ends. */
function trace(home) {
  const poses = [];
  home.motion.everyTick(() => poses.push(home.motion.simulator.truePose));
  assert.ok(home.daemon.finishTrip());
  return poses;
}

const fastestMps = (wheels) => Math.max(...wheels.map(({ leftMps, rightMps }) => (leftMps + rightMps) / 2));

test('"slowly" halves the speed', async () => {
  const home = await armedHome();
  await home.go("go to the desk slowly");
  home.daemon.finishTrip();
  assert.ok(home.isBeside("desk"));
  assert.ok(Math.abs(fastestMps(home.wheels) - 0.15) < 0.005);
});

test("a room to avoid is driven round, or the trip is refused where the map has no outline for it", async () => {
  const text = "go to the desk, avoiding the living room";
  const home = await armedHome();
  await home.go(text);
  assert.deepEqual(
    trace(home).filter(({ x, y }) => Math.hypot(Math.max(0, 1 - x), Math.max(0, y - 1)) <= 0.17),
    [],
  );
  assert.ok(home.isBeside("desk"));

  const vague = await armedHome({ map: { rooms: HOME.rooms.map(({ outline: _, ...room }) => room) } });
  assert.equal((await vague.go(text)).refusal.check, "avoidable");
  assert.equal(vague.movesWithin(2), false);
});

test("a robot that starts in a keep-out zone says so, and crawls out", async () => {
  const home = await armedHome({ map: { zones: [keepOut("stairs", -1, -1, 0.3, 1)] } });
  const { proposal } = await home.go("go to the desk");
  assert.match(proposal.unchecked.join(), /starts in the keep-out zone "stairs"/);
  home.motion.advanceUntil(() => home.motion.simulator.truePose.x > 0.45, 30);
  assert.ok(fastestMps(home.wheels) <= 0.101);
  home.daemon.finishTrip();
  assert.ok(home.isBeside("desk"));
});

test("a reply settles the open question, until the question expires or the map changes", async () => {
  const home = await armedHome();
  const replyAfter = async (between) => {
    assert.equal((await home.go("go to the bed")).outcome, "question");
    between();
    return (await home.supervisor.ask({ text: "the guest bedroom" })).plan;
  };
  assert.deepEqual(await replyAfter(() => home.motion.advance(10)), ["guest_bed"]);
  assert.deepEqual(await replyAfter(() => home.motion.advance(121)), ["guest_bedroom"]);
  assert.deepEqual(await replyAfter(() => home.supervisor.reload(homeSite({}, { zones: [] }))), [
    "guest_bedroom",
  ]);
});

test("a stop that only the model understands stops the robot", async () => {
  const home = await armedHome();
  await home.go("go to the fridge");
  assert.ok(home.movesWithin(3));
  assert.equal((await home.supervisor.ask({ text: "that will do" })).outcome, "stopped");
  assert.equal(home.movesWithin(3), false);
  assert.equal(home.supervisor.status().state, "disarmed");
});

test("cancel ends the trip but leaves it armed", async () => {
  const home = await armedHome();
  const { id } = await home.go("go to the fridge");
  home.motion.advance(3);
  const cancelling = home.supervisor.cancel();
  home.daemon.finishTrip(3);
  assert.deepEqual(await cancelling, { cancelled: true });
  assert.equal((await home.supervisor.ending(id)).outcome, "cancelled");
  assert.equal(home.movesWithin(2), false);
  assert.equal((await home.go("go to the sofa")).outcome, "started");
});

test("a reload that does not touch the trip lets it carry on, under the new limits", async () => {
  const home = await armedHome();
  await home.go("go to the fridge");
  home.motion.advance(4);
  const site = homeSite({ policy: { max_speed_mps: 0.15 } }, { zones: [keepOut("stairs", 3, 0, 4, 1)] });
  assert.deepEqual(home.supervisor.reload(site), { changed: ["map", "policy"], trip: "carries-on" });
  home.motion.advance(1);
  home.wheels.length = 0;
  home.daemon.finishTrip();
  assert.ok(home.isBeside("fridge"));
  assert.ok(fastestMps(home.wheels) <= 0.151);
});

test("a reload that blocks the route stops the trip, and resume finds a way round", async () => {
  const home = await armedHome();
  await home.go("go to the fridge");
  home.motion.advance(3);
  assert.equal(
    home.supervisor.reload(homeSite({}, { zones: [keepOut("spill", -1, -3, 0.5, -2.5)] })).trip,
    "stopped",
  );
  assert.equal(home.movesWithin(3), false);
  await home.supervisor.arm();
  await home.supervisor.resume(true);
  assert.deepEqual(
    trace(home).filter(({ x, y }) => x > -1.1 && x < 0.6 && y > -3.1 && y < -2.4),
    [],
  );
  assert.ok(home.isBeside("fridge"));
});

test("a reload that needs a restart changes nothing", () => {
  const { supervisor } = virtualHome();
  const { mapId } = supervisor.status();
  const zones = [{ id: "rug", kind: "speed", outline: box(0, 0, 1, 1), max_speed_mps: 0.1 }];
  assert.throws(
    () => supervisor.reload(homeSite({ inputs: { bumper: {} } }, { zones })),
    /inputs needs a restart/,
  );
  assert.equal(supervisor.status().mapId, mapId);
});

test("holds are journalled, and readings from a source that is not in the config are refused", async () => {
  const home = virtualHome({ config: { inputs: { obstacles: {} } } });
  const { supervisor, motion } = home;
  let ranges = [];
  motion.everyTick(() => supervisor.feed({ source: "obstacles", measuredAtS: motion.nowS(), ranges }));
  motion.advance(0.2);
  await supervisor.arm();
  await home.go("go to the sofa");
  motion.advance(2);
  ranges = [{ bearingRad: 0, rangeM: 0.3 }];
  motion.advance(1);
  assert.equal(home.movesWithin(3), false);
  ranges = [];
  home.daemon.finishTrip();
  assert.ok(home.isBeside("sofa"));
  assert.deepEqual(
    [home.rows("hold").length, home.rows("hold-ended").length, home.rows("stop").length],
    [1, 1, 0],
  );
  assert.throws(
    () => supervisor.feed({ source: "bumper", measuredAtS: 0, pressed: true }),
    /does not list "bumper"/,
  );
});

test("a model that dies does not stop the trip under way", async () => {
  const home = await armedHome();
  await home.go("go to the fridge");
  home.motion.advance(3);
  home.assessor.state = { state: "loading" };
  home.motion.advance(0.1);
  home.daemon.finishTrip();
  assert.ok(home.isBeside("fridge"));
  assert.deepEqual(home.rows("stop"), []);
});

test("after a restart in mid-trip it is disarmed, says why, and has marked the trip as interrupted", async () => {
  const killed = await armedHome();
  const { id } = await killed.go("go to the sofa, then the desk");
  killed.motion.advanceUntil(() => killed.motion.status().trip?.legIndex === 1, 60);
  for (const _restart of [1, 2]) {
    const home = virtualHome({ journal: killed.journal });
    const { state, stop, resumable } = home.supervisor.status();
    assert.deepEqual([state, stop.cause, resumable], ["disarmed", "supervisor-process", ["desk"]]);
    assert.deepEqual(
      home.rows("trip-ended").map((row) => [row.id, row.outcome]),
      [[id, "interrupted"]],
    );
    assert.equal(home.rows("stop").length, 1);
    assert.equal(home.movesWithin(2), false);
  }
});

test("the first cause of a stop outlasts later stops and a restart, until the robot is armed", async () => {
  const home = await armedHome();
  await home.go("go to the fridge");
  home.motion.advance(3);
  home.motion.simulator.cable = "silent";
  home.motion.advance(1);
  const first = home.supervisor.status().stop;
  home.supervisor.stop("afterwards");
  home.motion.advance(0.1);
  const { supervisor } = virtualHome({ journal: home.journal });
  assert.notEqual(first.cause, "operator");
  assert.deepEqual([home.supervisor.status().stop, supervisor.status().stop], [first, first]);
  await supervisor.arm();
  assert.equal(supervisor.status().stop, null);
});

test("a wall clock that steps by a day changes no command, expiry or order", async () => {
  async function story(stepMs: number) {
    const config = { policy: { calibration_valid_days: 1.5 }, calibration: { date: "2025-12-31" } };
    const home = await armedHome({ config });
    const { proposal } = await home.supervisor.ask({ text: "go to the sofa" });
    home.daemon.wallOffsetMs += stepMs;
    home.motion.advance(100);
    await home.supervisor.approve(proposal.id);
    home.motion.advance(2);
    home.daemon.wallOffsetMs += stepMs;
    home.daemon.finishTrip();
    assert.ok(home.isBeside("sofa"));
    await home.supervisor.ask({ text: "go to the desk" });
    home.daemon.wallOffsetMs += stepMs;
    home.motion.advance(125);
    return { wheels: home.wheels, rows: home.rows().map(({ type, monotonicS }) => [type, monotonicS]) };
  }
  const steady = await story(0);
  assert.equal(steady.rows.at(-2)[0], "withdrawn");
  assert.deepEqual(await story(DAY_MS), steady);
  assert.deepEqual(await story(-DAY_MS), steady);
});

test("a disk that takes seconds to flush starts no trip", async () => {
  const home = await armedHome();
  const append = home.journal.append.bind(home.journal);
  home.journal.append = (batch) => {
    append(batch);
    if (!batch.entries.some((entry) => entry.type === "permit")) return;
    home.motion.supervisorFrozen = true;
    home.motion.advance(3);
    home.motion.supervisorFrozen = false;
  };
  assert.equal((await home.go("go to the sofa")).outcome, "refused");
  assert.equal(home.movesWithin(3), false);
});

test("a read-only journal disarms the robot, and catches up in order, with a gap where it overflowed", async () => {
  const home = await armedHome();
  const { supervisor, journal, motion } = home;
  journal.database.pragma("query_only = ON");
  assert.equal((await home.go("go to the sofa")).refusal.check, "journal");
  assert.equal(home.movesWithin(1), false);
  assert.equal((await supervisor.arm()).armed, false);
  for (let count = 0; count < 1005; count++) supervisor.setAvailability("tv", false);
  supervisor.stop("while the queue is full");
  journal.database.pragma("query_only = OFF");
  motion.advance(2);
  assert.deepEqual(
    home.rows("stop").map((row) => row.cause),
    ["journal", "operator"],
  );
  assert.equal(home.rows("gap")[0].lost, 6);
  assert.equal((await supervisor.arm()).armed, true);
});
