import assert from "node:assert/strict";
import { test } from "node:test";
import { LOCAL_OPERATOR, NotAllowed } from "../../daemon/core/contract/caller.ts";
import { replay } from "../../daemon/supervisor/records/replay.ts";
import { CONFIG, HOME, homeSite, virtualHome } from "../support/home.ts";
import { ANA, assessor, BEN, BOT, household } from "./household.ts";

process.env.TZ = "Europe/London";

const HOUR_MS = 3_600_000;
const EPOCH_MS = Date.UTC(2026, 0, 1);
const HOURLY = "go to the sofa every hour";
const NO_CLOCK = { bootId: "first", isTrusted: () => false };

async function schedule(home, text = HOURLY, caller = ANA) {
  const question = await home.supervisor.ask({ text, approve: caller.role !== "agent" }, caller);
  assert.equal(question.decision, "clarify", question.answer);
  return { question, reply: await home.supervisor.answer({ id: question.id, yes: true }, caller) };
}

/** Sets the wall clock to just before that time, and lets a trip's worth of time pass. */
async function reach(home, time: string) {
  home.daemon.wallOffsetMs = Date.parse(time) - 2000 - EPOCH_MS - 1000 * home.motion.nowS();
  home.motion.advance(3);
  await home.settle();
}

test("a later trip is a question that spells out its time, and a yes makes it once, at that time", async () => {
  const home = await household();
  const { question, reply } = await schedule(home, "go to the sofa in 10 minutes");
  assert.match(question.answer, /Shall I go to the sofa.*, on Thursday 1 January at 00:10\?/);
  assert.equal(reply.outcome, "scheduled");
  assert.deepEqual([home.movesWithin(595), home.movesWithin(10)], [false, true]);
  await home.settle();
  home.motion.advance(1);
  assert.ok(home.isBeside("sofa"));
  assert.deepEqual(home.journal.newest("schedules").schedules, []);
  for await (const { same, text } of replay(home.journal)) assert.ok(same, text);
});

test("a round is made in its order, with its waits, every hour until it is withdrawn", async () => {
  const rounds = [{ name: "Sofa round", stops: ["fridge", "desk", "sofa"], wait_s: 5 }];
  const home = await household({
    config: {
      robot: { ...CONFIG.robot, max_travel_without_fix_m: 200, drift_m_per_m: 0.001 },
      policy: { rounds },
    },
  });
  const { reply } = await schedule(home, "do the sofa round every hour");
  await reach(home, "2026-01-01T01:00Z");
  await reach(home, "2026-01-01T02:00Z");
  assert.deepEqual(home.arrivals(), [...rounds[0].stops, ...rounds[0].stops]);
  assert.equal(home.rows("waiting").length, 6);
  assert.equal(home.supervisor.status().schedules[0].next, "Thursday 1 January at 03:00");
  assert.throws(() => home.supervisor.scheduler.withdraw(reply.id, BEN), NotAllowed);
  assert.equal(home.supervisor.scheduler.withdraw(reply.id, ANA), true);
  await reach(home, "2026-01-01T03:00Z");
  assert.equal(home.arrivals().length, 6);
});

test("a withdrawal, or the end of its owner's token, also ends the run under way", async () => {
  const home = await household();
  await schedule(home);
  home.daemon.wallOffsetMs = HOUR_MS;
  assert.equal(home.movesWithin(3), true);
  home.supervisor.scheduler.keepOnlyOf((owner) => owner !== "ana");
  await home.settle();
  assert.deepEqual([home.arrivals(), home.supervisor.status().schedules], [[], []]);
});

test("it never arms the robot, and a missed run is reported and not caught up", async () => {
  const home = await household();
  await schedule(home);
  home.supervisor.stop("test");
  await reach(home, "2026-01-01T01:00Z");
  assert.match(home.news(ANA).at(-1), /Missed the run to sofa.*at 01:00: the robot is disarmed/);
  await home.supervisor.arm();
  assert.equal(home.movesWithin(200), false);

  const later = await household({ journal: home.journal, wallOffsetMs: 5.5 * HOUR_MS });
  assert.equal(later.movesWithin(60), false);
  assert.match(later.news(ANA).at(-1), /Missed the runs to sofa.* from .*02:00: the robot was off/);
  await reach(later, "2026-01-01T06:00Z");
  assert.deepEqual(later.arrivals(), ["sofa"]);
});

test("a pause holds a run, and runs do not pile up behind it", async () => {
  const home = await household();
  await schedule(home);
  home.supervisor.pause(BEN);
  for (const hours of [1, 2]) {
    home.daemon.wallOffsetMs = hours * HOUR_MS;
    assert.equal(home.movesWithin(5), false);
  }
  home.supervisor.continue(BEN);
  await home.settle();
  assert.deepEqual(home.arrivals(), ["sofa"]);
  assert.match(home.news(ANA).join(), /the run before it has not ended/);
});

test("the approval stands for those stops only: not one that has moved, or that the policy forbids", async () => {
  const home = await household();
  await schedule(home);
  const objects = HOME.objects.map((one) => (one.id === "sofa" ? { ...one, position: { x: 2, y: 2 } } : one));
  home.supervisor.reload(homeSite({}, { objects }));
  await reach(home, "2026-01-01T01:00Z");
  assert.match(home.news(ANA).at(-1), /somewhere else since the trip was approved/);
  home.supervisor.reload(homeSite({ policy: { places: { deny: ["sofa"] } } }));
  await reach(home, "2026-01-01T02:00Z");
  assert.match(home.news(ANA).at(-1), /not a place that the policy permits/);
  assert.deepEqual(home.rows("permit"), []);
  assert.equal((await schedule(home)).reply.outcome, "refused");
});

test("an agent cannot schedule", async () => {
  const home = await household();
  assert.match((await schedule(home, HOURLY, BOT)).reply.answer, /Only a person/);
  assert.deepEqual(home.supervisor.status().schedules, []);
});

for (const [change, day] of [
  ["skips", "2026-03-28"],
  ["repeats", "2026-10-24"],
]) {
  test(`a run in the hour that daylight saving ${change} is made once`, async () => {
    const noonMs = Date.parse(`${day}T12:00Z`);
    const home = await household({ wallOffsetMs: noonMs - EPOCH_MS });
    await schedule(home, "go to the sofa every day at 1:30 am");
    for (let halves = 23; halves < 32; halves += 1)
      await reach(home, new Date(noonMs + (halves * HOUR_MS) / 2).toISOString());
    assert.deepEqual(
      [home.arrivals(), home.news(ANA).filter((line) => line.startsWith("missed"))],
      [["sofa"], []],
    );
  });
}

test("a clock that leaps a day and comes back neither repeats a run nor puts off the next", async () => {
  const home = await household();
  await schedule(home);
  for (const time of ["01T01:00", "02T01:30", "01T00:59", "01T01:00", "01T02:00"])
    await reach(home, `2026-01-${time}Z`);
  assert.equal(home.arrivals().length, 2);
});

test("after a boot, schedules wait and say so, until a phone gives the time, which holds for that boot", async () => {
  const first = await household();
  await schedule(first);
  const { journal } = first;
  // Its own clock says that a run is due, and is wrong.
  const home = await household({ journal, timeSource: NO_CLOCK, wallOffsetMs: HOUR_MS - 5000 });
  assert.equal(home.movesWithin(130), false);
  assert.match(home.news(ANA).at(-1), /not sure of the time/);
  assert.match((await home.send(BEN, HOURLY)).answer, /until my clock has been confirmed/);

  const { trustedClock } = home.supervisor;
  assert.throws(() => trustedClock.confirm(EPOCH_MS, BOT), NotAllowed);
  trustedClock.confirm(EPOCH_MS + 7 * HOUR_MS - 10_000, BEN);
  trustedClock.confirm(EPOCH_MS + 30 * HOUR_MS, ANA);
  assert.deepEqual([home.movesWithin(9), home.movesWithin(4)], [false, true]);
  assert.equal(trustedClock.confirm(EPOCH_MS + 30 * HOUR_MS, LOCAL_OPERATOR).confirmedBy, "local");

  const isTrustedAfter = (bootId: string) =>
    virtualHome({ assessor: assessor(), journal, timeSource: { ...NO_CLOCK, bootId } }).supervisor.status()
      .clock.trusted;
  assert.deepEqual([isTrustedAfter("first"), isTrustedAfter("second")], [true, false]);
});
