import assert from "node:assert/strict";
import { test } from "node:test";
import { NotAllowed } from "../../daemon/core/contract/caller.ts";
import { replay } from "../../daemon/supervisor/records/replay.ts";
import { HOME_WALLS, virtualHome } from "../support/home.ts";
import { ANA, assessor, BEN, BOT, household, TRAY } from "./household.ts";

async function underWay(options = {}, text = "go to the fridge") {
  const home = await household(options);
  const { id } = await home.send(ANA, text);
  assert.ok(home.movesWithin(3));
  return { ...home, id };
}

test("anyone's pause cuts the power in the same tick, and any user lets the trip finish", async () => {
  const home = await underWay({ map: { walls: HOME_WALLS } }, "go to the sofa, then the desk");
  const { supervisor, motion, wheels } = home;
  supervisor.pause(BOT);
  motion.advance(0);
  assert.deepEqual([wheels.at(-1).leftMps, wheels.at(-1).rightMps], [0, 0]);
  assert.equal(home.movesWithin(10), false);
  assert.deepEqual([supervisor.status().paused, supervisor.status().pausedBy], [true, "bot"]);
  assert.throws(() => supervisor.continue(BOT), NotAllowed);
  await assert.rejects(supervisor.ask({ text: "carry on" }, BOT), NotAllowed);
  assert.equal((await supervisor.ask({ text: "ok, carry on" }, BEN)).outcome, "continued");
  await home.settle();
  assert.deepEqual([home.arrivals(), home.rows("stop")], [["sofa", "desk"], []]);
  assert.match(home.news(ANA).join(), /Paused by bot.*ended by ben.*Arrived/);
  assert.equal((await supervisor.ending(home.id)).outcome, "completed");
  for await (const { same, text } of replay(home.journal)) assert.ok(same, text);
});

test("a pause outlasts its permit, and the operators are told once after ten minutes", async () => {
  const home = await underWay();
  home.supervisor.pause(BEN);
  const told = () => home.rows("notice").filter(({ kind }) => kind === "help").length;
  assert.deepEqual([home.movesWithin(590), told()], [false, 0]);
  assert.deepEqual([home.movesWithin(700), told()], [false, 1]);
  home.supervisor.continue(BEN);
  await home.settle();
  assert.ok(home.isBeside("fridge"));
});

test("a pause holds new trips, the queue, a hand-over and the way home", async () => {
  const idle = await household({ config: { policy: { home: { place: "desk", idle_s: 30 } } } });
  const offered = await idle.offer(BEN, "go to the sofa");
  idle.supervisor.pause(ANA);
  assert.equal(idle.movesWithin(100), false);
  assert.equal((await idle.supervisor.approve(offered.id, BEN)).outcome, "queued");
  assert.match((await idle.send(ANA, "go to the fridge")).answer, /It is paused/);
  assert.equal(idle.movesWithin(30), false);
  idle.supervisor.continue(BEN);
  await idle.settle();
  assert.deepEqual(idle.arrivals(), ["sofa", "fridge"]);

  const carrying = await underWay({ config: TRAY }, "take the milk from the fridge to the sofa");
  carrying.motion.advanceUntil(() => carrying.supervisor.status().trip.waiting, 120);
  carrying.supervisor.pause(BEN);
  await carrying.supervisor.done(undefined, ANA);
  assert.equal(carrying.movesWithin(20), false);
  carrying.supervisor.continue(BEN);
  assert.ok(carrying.movesWithin(2));
});

test("a place that is closed during a pause is not driven to after it", async () => {
  const home = await underWay();
  home.supervisor.pause(BEN);
  home.motion.advance(2);
  home.supervisor.setAvailability("fridge", false);
  home.supervisor.continue(BEN);
  assert.equal(home.movesWithin(5), false);
  assert.equal((await home.supervisor.ending(home.id)).outcome, "gave-up");
});

test("a stop during a pause still needs an arming, which ends the pause and starts nothing", async () => {
  for (const isStopped of [true, false]) {
    const home = await underWay();
    const { supervisor } = home;
    supervisor.pause(BEN);
    if (isStopped) supervisor.stop("test", BEN);
    home.motion.advance(2);
    assert.equal((await supervisor.arm()).armed, true);
    assert.equal(home.movesWithin(5), false);
    assert.deepEqual([supervisor.status().paused, supervisor.status().resumable], [false, ["fridge"]]);
  }
  const home = await underWay();
  home.supervisor.pause(BEN);
  home.supervisor.stop("test", BEN);
  home.motion.advance(1);
  assert.match(home.supervisor.continue(BEN).answer, /disarmed/);
  assert.equal(home.movesWithin(5), false);
});

test("a repeat of an old “carry on” does not end a later pause", async () => {
  const { supervisor } = await underWay();
  supervisor.pause(BEN);
  await supervisor.ask({ text: "carry on", requestId: "1" }, ANA);
  supervisor.pause(BEN);
  assert.equal((await supervisor.ask({ text: "carry on", requestId: "1" }, ANA)).duplicate, true);
  assert.equal(supervisor.status().paused, true);
});

test("a pause outlasts a restart, and the pruning of the journal", async () => {
  const home = await underWay();
  home.supervisor.pause(BEN);
  home.motion.advance(2);
  const [{ seq: _, ...filler }] = home.rows("progress");
  home.journal.append({
    entries: Array(3000).fill({ ...filler, id: null }),
    documents: new Map(),
    flush: false,
  });
  while (home.journal.prune({ before: "9999", maxBytes: Infinity }) > 0);
  assert.deepEqual(home.rows("armed"), []);
  assert.equal(
    virtualHome({ journal: home.journal, assessor: assessor() }).supervisor.status().pausedBy,
    "ben",
  );
});
