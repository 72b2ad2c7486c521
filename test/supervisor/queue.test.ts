import assert from "node:assert/strict";
import { test } from "node:test";
import { NotAllowed } from "../../daemon/core/contract/caller.ts";
import { replay } from "../../daemon/supervisor/records/replay.ts";
import { HOME, homeSite, keepOut } from "../support/home.ts";
import { ANA, BEN, household } from "./household.ts";

/** Ana's trip to the fridge is under way, and Ben's waits behind it. */
async function withQueue(text = "go to the sofa", options = {}) {
  const home = await household(options);
  const first = await home.send(ANA, "go to the fridge");
  home.motion.advance(2);
  const second = await home.send(BEN, text);
  assert.equal(second.outcome, "queued", second.answer);
  return { ...home, first, second };
}

test("a request in mid-trip waits in view, and is planned again and permitted at its turn", async () => {
  const home = await withQueue();
  const { supervisor, second } = home;
  assert.equal(second.proposal.ahead, 1);
  assert.deepEqual(
    supervisor.status(ANA).queue.map(({ requester, text, stops }) => [requester, text, stops[0].id]),
    [["ben", null, "sofa"]],
  );
  const ending = supervisor.ending(second.id);
  await home.settle();
  assert.equal((await ending).outcome, "completed");
  assert.ok(home.isBeside("sofa"));
  assert.deepEqual(home.arrivals(), ["fridge", "sofa"]);
  const { by, earlier } = home.rows("approval").at(-1).approval;
  assert.deepEqual([by, earlier.approval.name, earlier.proposal.id], ["earlier", "ben", second.proposal.id]);
  assert.deepEqual(home.news(BEN), [
    "started: On its way to sofa (Living Room).",
    "arrived: Arrived at sofa (Living Room).",
  ]);
  assert.ok(Math.abs(home.rows("trip-ended")[1].distanceM - second.proposal.lengthM) < 0.2);
  for await (const { same, text } of replay(home.journal)) assert.ok(same, text);
});

test("two who approve at the same moment are served in turn", async () => {
  const home = await household();
  const replies = await Promise.all([home.send(ANA, "go to the desk"), home.send(BEN, "go to the sofa")]);
  assert.deepEqual(
    replies.map((reply) => reply.outcome),
    ["started", "queued"],
  );
  await home.settle();
  assert.deepEqual(home.arrivals(), ["desk", "sofa"]);
});

test("a proposal that another person's trip has overtaken still needs only one approval", async () => {
  const home = await household();
  const { id } = await home.offer(BEN, "go to the sofa");
  await home.send(ANA, "go to the desk");
  await home.settle();
  await home.supervisor.approve(id, BEN);
  await home.settle();
  assert.ok(home.isBeside("sofa"));
});

test("cancel ends one trip, leaves the robot armed, and the queue goes on", async () => {
  const home = await withQueue();
  const third = await home.send(ANA, "go to the desk");
  assert.deepEqual(await home.supervisor.cancel(third.id, ANA), { cancelled: true });
  const cancelling = home.supervisor.cancel();
  await home.settle();
  await cancelling;
  assert.deepEqual([home.arrivals(), home.supervisor.status().state], [["sofa"], "idle"]);
  assert.deepEqual(home.news(ANA), ["cancelled: Cancelled by local before reaching fridge (Kitchen)."]);
  assert.deepEqual(await home.supervisor.cancel(third.id, ANA), { cancelled: false });
});

test("stops that have changed by its turn need a new approval", async () => {
  const home = await household({ start: { x: 3, y: 1, heading: -2 } });
  const first = await home.send(ANA, "go to the fridge");
  const second = await home.send(BEN, "go to the nearest chair");
  assert.deepEqual(second.plan, ["kitchen_chair"]);
  void home.supervisor.cancel(first.id, ANA);
  await home.settle();
  assert.equal(home.movesWithin(2), false);
  assert.match(home.news(BEN).join(), /Approve it again to go to chair \(Study\)/);
  await home.supervisor.approve(home.supervisor.status(BEN).proposal.id, BEN);
  await home.settle();
  assert.deepEqual(home.arrivals(), ["study_chair"]);
});

const moved = (id, position) =>
  HOME.objects.map((object) => (object.id === id ? { ...object, position } : object));
const reloading = (config, map) => (supervisor) => supervisor.reload(homeSite(config, map));
const MEANWHILE = {
  "its place is closed": [
    (supervisor) => supervisor.setAvailability("sofa", false),
    /Not going.*unavailable/,
  ],
  "the policy forbids it": [
    reloading({ policy: { places: { deny: ["sofa"] } } }),
    /Not going.*policy permits/,
  ],
  "a zone shuts it in": [
    reloading({}, { zones: [keepOut("wet", 1.2, -1.6, 3.2, 0.4)] }),
    /Not going.*no route/,
  ],
  "the map moves it": [reloading({}, { objects: moved("sofa", { x: 2.2, y: -1.2 }) }), /Approve it again/],
  "the map renames it": [
    reloading(
      {},
      {
        objects: HOME.objects
          .map((one) => (one.id === "sofa" ? { ...one, type: "harp" } : one))
          .map((one) => (one.id === "tv" ? { ...one, type: "sofa" } : one)),
      },
    ),
    /Approve it again|no longer had one clear meaning/,
  ],
};
for (const [name, [change, told]] of Object.entries(MEANWHILE)) {
  test(`a queued trip is not driven, and its requester is told, if ${name}`, async () => {
    const home = await withQueue();
    change(home.supervisor);
    await home.settle();
    assert.deepEqual([home.arrivals(), home.supervisor.status().state], [["fridge"], "idle"]);
    assert.match(home.news(BEN).join(), told);
  });
}

test("a change of policy that leaves its stops alone binds a queued trip, with no new approval", async () => {
  const home = await withQueue();
  reloading({ policy: { max_speed_mps: 0.2 } })(home.supervisor);
  await home.settle();
  assert.ok(home.isBeside("sofa"));
  assert.equal(home.rows("permit")[1].permit.maxSpeedMps, 0.2);
});

test("a waiver holds only for the route that was waived", async () => {
  const home = await household({
    config: { policy: { approval: { waive: { max_length_m: 2.5 } } } },
    start: { x: -3, y: -3, heading: 0 },
  });
  const first = await home.send(ANA, "go to the sofa");
  assert.equal((await home.supervisor.ask({ text: "go to the coat rack" }, BEN)).outcome, "queued");
  void home.supervisor.cancel(first.id, ANA);
  await home.settle();
  assert.deepEqual(home.arrivals(), []);
  assert.match(home.news(BEN).join(), /Approve it again/);
});

test("the queue is bounded, for each person and in all", async () => {
  const home = await withQueue("go to the sofa", { config: { policy: { queue: { max: 3, max_each: 2 } } } });
  const outcomes = [];
  for (const caller of [BEN, BEN, ANA, ANA])
    outcomes.push((await home.send(caller, "go to the desk")).refusal?.reason);
  assert.deepEqual(outcomes, [
    undefined,
    "ben already has 2 trips in the queue",
    undefined,
    "the robot is busy, and its queue holds only 3 trips",
  ]);
});

const BREAKS = {
  "a stop": async (home) => {
    home.motion.requestStop("test");
    home.motion.advance(1);
    assert.equal(home.supervisor.confirm(home.second.id, BEN).refusal.check, "armed");
    await home.supervisor.arm();
    return home;
  },
  "a restart": ({ journal }) => household({ journal }),
};
for (const [name, interrupt] of Object.entries(BREAKS)) {
  test(`after ${name}, nothing in the queue moves until its requester confirms it`, async () => {
    const before = await withQueue();
    const third = await before.send(ANA, "go to the desk");
    const home = await interrupt(before);
    const { supervisor } = home;
    assert.equal(home.movesWithin(10), false);
    assert.deepEqual(
      supervisor.status().queue.map(({ state }) => state),
      ["unconfirmed", "unconfirmed"],
    );
    assert.match(home.news(BEN).join(), /confirm the trip to sofa/);
    assert.throws(() => supervisor.confirm(before.second.id, ANA), NotAllowed);
    supervisor.confirm(third.id, ANA);
    await home.settle();
    assert.deepEqual(home.arrivals(), ["desk"]);
    assert.deepEqual(
      (await household({ journal: home.journal })).supervisor.status().queue.map(({ id }) => id),
      [before.second.id],
    );
  });
}

test("a trip that nobody confirms leaves the queue, and says so", async () => {
  const home = await withQueue("go to the sofa", { config: { policy: { queue: { expires_s: 20 } } } });
  home.motion.requestStop("test");
  home.motion.advance(21);
  assert.deepEqual(home.supervisor.status().queue, []);
  assert.match(home.news(BEN).at(-1), /not confirmed in time/);
  assert.equal((await home.supervisor.ending(home.second.id)).outcome, "not-driven");
});
