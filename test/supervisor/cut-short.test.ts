import assert from "node:assert/strict";
import { test } from "node:test";
import { planHere } from "../../daemon/planning/planner.ts";
import { ANA, BEN, household, TRAY } from "./household.ts";

const MILK = "take the milk from the fridge to the sofa";

async function stopAndArm({ supervisor, motion }) {
  supervisor.stop("A test.");
  motion.advance(2);
  assert.ok((await supervisor.arm(motion.simulator.truePose)).armed);
}

test("a stop just as a queued trip takes its turn leaves it first in the queue", async () => {
  const home = await household();
  const { supervisor, motion } = home;
  await home.send(ANA, "go to the sofa");
  const { id } = await home.send(BEN, "go to the fridge");
  const last = await home.send(ANA, "go to the desk");
  motion.advanceUntil(() => supervisor.status().trip?.id === id, 120);
  assert.equal(home.rows("permit").length, 1);
  await stopAndArm(home);
  const queue = supervisor.status().queue.map((entry) => [entry.id, entry.state]);
  assert.deepEqual(queue, [
    [id, "unconfirmed"],
    [last.id, "unconfirmed"],
  ]);
  assert.match(home.news(BEN).at(-1), /^confirm:/);
  assert.equal(home.movesWithin(5), false);
  supervisor.confirm(id, BEN);
  await home.settle();
  assert.ok(home.isBeside("fridge"));
});

test("a route that comes after a stop is never driven", async () => {
  const held = [];
  const planner = {
    plan: (request, answer) =>
      request.isUrgent ? held.push(() => answer(planHere(request))) : answer(planHere(request)),
  };
  const home = await household({ planner });
  await home.send(ANA, "go to the sofa");
  await home.send(BEN, "go to the fridge");
  assert.ok(home.motion.advanceUntil(() => held.length > 0, 120));
  await stopAndArm(home);
  held[0]();
  assert.equal(home.movesWithin(5), false);
  assert.equal(home.supervisor.status().queue.length, 1);
});

test("confirming a queued trip keeps the same person's cut-short one", async () => {
  const home = await household();
  await home.send(ANA, "go to the sofa");
  const { id } = await home.send(ANA, "go to the fridge");
  home.motion.advance(2);
  await stopAndArm(home);
  home.supervisor.confirm(id, ANA);
  await home.settle();
  assert.deepEqual(home.supervisor.status(ANA).resumable, ["sofa"]);
  await home.supervisor.resume(true, ANA);
  await home.settle();
  assert.deepEqual([home.arrivals(), home.supervisor.status(ANA).resumable], [["fridge", "sofa"], []]);
});

test("a new instruction replaces its requester's cut-short trip, and they are told", async () => {
  const home = await household();
  await home.send(ANA, "go to the sofa");
  home.motion.advance(2);
  await stopAndArm(home);
  await home.send(ANA, "go to the fridge");
  assert.deepEqual(home.supervisor.status(ANA).resumable, []);
  assert.match(home.news(ANA).at(-1), /Not going to sofa.*a newer instruction replaced it/);
});

test("a cut-short trip is named, and its requester or an operator may dismiss it for good", async () => {
  const home = await household();
  const { supervisor } = home;
  const { id } = await home.send(ANA, "go to the sofa");
  home.motion.advance(2);
  assert.deepEqual(supervisor.dismiss(id, ANA), { dismissed: false }, "it is under way");
  await stopAndArm(home);
  const { cutShort } = supervisor.status();
  assert.deepEqual([cutShort.id, cutShort.requester, cutShort.stops[0].id], [id, ANA.name, "sofa"]);
  assert.equal(supervisor.status(BEN).cutShort, null);
  assert.throws(() => supervisor.dismiss(id, BEN), /may dismiss only their own/);
  assert.deepEqual(await supervisor.cancel(id, ANA), { cancelled: false });

  const { proposal } = await supervisor.resume(false, ANA);
  assert.deepEqual(supervisor.dismiss(id), { dismissed: true });
  assert.match(home.news(ANA).at(-1), /Not going to sofa.*dismissed by local/);
  assert.equal((await supervisor.approve(proposal.id, ANA)).outcome, "refused");
  assert.equal((await supervisor.ending(id)).outcome, "stopped");
  assert.deepEqual(supervisor.dismiss(id, ANA), { dismissed: false });
  assert.equal((await household({ journal: home.journal })).supervisor.status(ANA).cutShort, null);
});

test("a cut-short trip outlasts a trip home, another's trip and two restarts", async () => {
  const config = { policy: { home: { place: "desk", idle_s: 30 } } };
  const home = await household({ config });
  await home.send(ANA, "go to the sofa");
  home.motion.advance(2);
  await stopAndArm(home);
  assert.ok(home.motion.advanceUntil(() => home.arrivals().includes("desk"), 200));
  await home.settle();
  const second = await household({ config, journal: home.journal });
  await second.send(BEN, "go to the fridge");
  await second.settle();
  const third = await household({ config, journal: home.journal });
  assert.deepEqual((await third.supervisor.resume(true, ANA)).plan, ["sofa"]);
});

for (const [where, dones, stops] of [
  ["the pick-up", 0, ["fridge", "sofa"]],
  ["the delivery", 1, ["sofa"]],
]) {
  test(`after a stop while it waits at ${where}, a resumed trip waits there again`, async () => {
    const home = await household({ config: TRAY });
    const { supervisor, motion } = home;
    const waitingAt = () =>
      motion.advanceUntil(() => supervisor.status().trip?.waiting, 200) &&
      supervisor.status().trip.waiting.stop.id;
    await home.send(ANA, MILK);
    for (let count = 0; waitingAt() && count < dones; count++) await supervisor.done(undefined, ANA);
    await stopAndArm(home);
    assert.deepEqual(supervisor.status(ANA).resumable, stops);
    await supervisor.resume(true, ANA);
    for (const stop of stops) {
      assert.equal(waitingAt(), stop);
      await supervisor.done(undefined, ANA);
    }
    assert.equal(supervisor.status().trip, null);
  });
}
