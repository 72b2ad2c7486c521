import assert from "node:assert/strict";
import { test } from "node:test";
import { NotAllowed } from "../../daemon/core/contract/caller.ts";
import { positionOf } from "../support/home.ts";
import { ANA, BEN, household, TRAY } from "./household.ts";

const MILK = "take the milk from the fridge to the sofa";

async function atTheFridge(policy = {}) {
  const home = await household({ config: { ...TRAY, policy } });
  const reply = await home.send(ANA, MILK);
  assert.deepEqual([reply.outcome, reply.proposal.waits], ["started", true], reply.answer);
  const reachStop = () =>
    assert.ok(home.motion.advanceUntil(() => home.supervisor.status().trip.waiting, 100));
  reachStop();
  return { ...home, reachStop, id: reply.id };
}

test('a trip with a load waits at each stop for "Done", and the queue waits for it', async () => {
  const home = await atTheFridge();
  const { supervisor } = home;
  assert.ok(home.isBeside("fridge"));
  assert.match(home.news(ANA).join(), /Arrived at fridge \(Kitchen\), and waiting up to 120 s/);
  assert.equal((await home.send(BEN, "come here")).outcome, "queued");
  assert.equal(home.movesWithin(30), false);

  // Ben's place is in the kitchen, so he can load it there, but not unload it at the sofa.
  const saysDone = () => supervisor.ask({ text: "done", requestId: "once" }, BEN);
  await saysDone();
  home.reachStop();
  assert.equal((await saysDone()).duplicate, true);
  assert.ok(home.isBeside("sofa"));
  await assert.rejects(supervisor.done(home.id, BEN), NotAllowed);
  await supervisor.ask({ text: "Done!" }, ANA);
  await home.settle();
  assert.deepEqual(home.arrivals(), ["fridge", "sofa", "stove"]);
  assert.deepEqual(
    home.rows("wait-ended").map((row) => row.by),
    ["ben", "ana"],
  );
  assert.deepEqual(
    home.rows("trip-ended").map((row) => row.outcome),
    ["completed", "completed"],
  );
  assert.equal((await supervisor.done()).refusal.check, "done");
});

test("where nobody answers, it goes on after the time-out and says so", async () => {
  const home = await atTheFridge({ carrying: { wait_s: 10 } });
  assert.equal(home.movesWithin(9), false);
  await home.settle();
  assert.match(
    home.news(ANA).join("\n"),
    /Nobody said "Done" at fridge.*Going on[\s\S]*Nobody said "Done" at sofa/,
  );
});

test("a stop while it waits ends the trip, and what is resumed, also after a restart, still waits", async () => {
  const stopped = await atTheFridge({ carrying: { wait_s: 5 } });
  stopped.motion.requestStop("test");
  await stopped.supervisor.arm();
  assert.equal(stopped.movesWithin(10), false);
  const home = await household({ config: TRAY, journal: stopped.journal });
  const { plan, proposal } = await home.supervisor.resume(false, ANA);
  assert.deepEqual([plan, proposal.waits], [["fridge", "sofa"], true]);
});

test("it gives up, armed, if the next stop is closed while it waits", async () => {
  const home = await atTheFridge();
  home.supervisor.setAvailability("sofa", false);
  await home.supervisor.done();
  assert.equal(home.movesWithin(3), false);
  assert.match(home.news(ANA).at(-1), /Gave up before reaching sofa.*unavailable/);
  assert.equal(home.supervisor.status().state, "idle");
});

test("with no tray, carrying is rejected", async () => {
  assert.equal((await (await household()).send(ANA, MILK)).outcome, "rejected");
});

test("a disk that takes a second over each entry does not make the gate find motion's report stale", async () => {
  const home = await household({ config: TRAY });
  const { motion, journal, supervisor } = home;
  const append = journal.append.bind(journal);
  journal.append = (batch) => {
    append(batch);
    if (!batch.flush || batch.entries.some(({ type }) => type === "permit")) return;
    motion.supervisorFrozen = true;
    motion.advance(1);
  };
  supervisor.parts.clock.catchUp = async () => {
    motion.supervisorFrozen = false;
    motion.advance(0.02);
  };
  assert.equal((await home.send(ANA, MILK)).outcome, "started");
});

test("a hold before a stop does not count against the next leg", async () => {
  const home = await household({ config: { ...TRAY, inputs: { obstacles: {} } } });
  const { supervisor, motion } = home;
  let ranges = [];
  motion.everyTick(() => supervisor.feed({ source: "obstacles", measuredAtS: motion.nowS(), ranges }));
  const holdAWhile = () => {
    ranges = [{ bearingRad: 0, rangeM: 0.2 }];
    assert.ok(motion.advanceUntil(() => supervisor.status().trip.holding, 10));
    motion.advance(1);
    ranges = [];
  };
  motion.advance(0.2);
  await supervisor.arm();
  await home.send(ANA, MILK);
  motion.advanceUntil(() => home.gapM(positionOf("fridge")) < 0.9, 60);
  holdAWhile();
  motion.advance(70);
  await supervisor.done();
  holdAWhile();
  motion.advanceUntil(() => supervisor.status().trip?.waiting !== null, 60);
  assert.deepEqual(home.arrivals(), ["fridge", "sofa"]);
});
