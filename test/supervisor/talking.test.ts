import assert from "node:assert/strict";
import { test } from "node:test";
import { RecordedAssessor } from "../../daemon/app/virtual-daemon.ts";
import { armedHome, READINGS } from "../support/home.ts";
import { scripted } from "../support/scripted-evidence.ts";
import { ANA, BEN, BOT, household, TRAY } from "./household.ts";

/** On its way to the fridge, with a model that reads the lines as they are marked up. */
async function driving(...lines: string[]) {
  const said = lines.map(scripted).map(({ text, evidence }) => [text, evidence]);
  const home = await armedHome({ assessor: new RecordedAssessor(new Map([...READINGS, ...said])) });
  await home.go("go to the fridge");
  assert.ok(home.movesWithin(2));
  return home;
}

async function assertStops(home, text: string, caller?) {
  assert.equal((await home.supervisor.ask({ text }, caller)).outcome, "stopped", text);
  assert.equal(home.movesWithin(3), false, text);
  assert.equal(home.supervisor.status().state, "disarmed", text);
}

async function assertPauses(home, text: string, caller?) {
  const { outcome, answer } = await home.supervisor.ask({ text }, caller);
  assert.equal(outcome, "paused", text);
  assert.equal(home.movesWithin(3), false, text);
  assert.deepEqual([home.supervisor.status().paused, home.rows("stop")], [true, []], text);
  return answer;
}

test("a stop or a pause in words stops the wheels, though no model could read it", async () => {
  for (const text of ["Stop the robot", "someone stop this robot"])
    await assertStops(await driving(), text, BOT);
  assert.doesNotMatch(await assertPauses(await driving(), "hang on a moment", BOT), /\?/);
});

test("a remark does not stop the trip, though the model takes it for a halt", async () => {
  const remarks = ["carry on", "what is that noise", "hurry up", "and come back", "don't stop", "hey robot"];
  const home = await driving(...remarks.map((text) => `halt: ${text}`));
  for (const text of remarks) {
    assert.equal((await home.supervisor.ask({ text })).outcome, "rejected", text);
    assert.ok(home.movesWithin(0.5), text);
  }
  home.daemon.finishTrip();
  assert.ok(home.isBeside("fridge"));
  assert.deepEqual(home.rows("stop"), []);
});

test("words that may be a stop or a pause are one, unless they are read as a trip", async () => {
  const home = await driving(
    "go: wait for Sam at [1 the {desk}]",
    "go: wait, [1 the {cat}]!",
    "other: stop 3",
  );
  assert.deepEqual((await home.supervisor.ask({ text: "wait for Sam at the desk" })).plan, ["desk"]);
  assert.ok(home.movesWithin(1));
  assert.match(await assertPauses(home, "wait, the cat!"), /Did you\?/);
  await assertStops(home, "stop 3");
});

test("words that may be a halt are one when the model is too busy to read them, or is down", async () => {
  const home = await driving();
  const crowd = Array.from({ length: 4 }, () => home.supervisor.assess("go to the desk"));
  await assertPauses(home, "wait for Sam at the desk");
  await Promise.all(crowd);
  const assessor = new RecordedAssessor(READINGS);
  const modelless = await armedHome({ assessor });
  await modelless.go("go to the fridge");
  assessor.state = { state: "loading" };
  await assertStops(modelless, "stop for the man in the corridor");
});

test("\"cancel\" drops the speaker's question, proposal and trip in turn, and nobody else's", async () => {
  const home = await household();
  const { supervisor } = home;
  const cancel = (caller, requestId?) => supervisor.ask({ text: "never mind", requestId }, caller);
  await supervisor.ask({ text: "go to the fridge", approve: true }, ANA);
  await supervisor.ask({ text: "go to the desk" }, ANA);
  await supervisor.ask({ text: "go to the bed" }, ANA);
  const left = () => ["asking", "proposal", "trip"].filter((key) => supervisor.status(ANA)[key]);
  assert.equal((await cancel(BEN)).outcome, "refused");
  assert.deepEqual(left(), ["asking", "proposal", "trip"]);
  await cancel(ANA, "first");
  assert.equal((await cancel(ANA, "first")).duplicate, true);
  assert.deepEqual(left(), ["proposal", "trip"]);
  await cancel(ANA);
  assert.deepEqual(left(), ["trip"]);
  assert.ok(home.movesWithin(1));
  assert.equal((await cancel(ANA)).outcome, "cancelled");
  home.motion.advance(2);
  assert.deepEqual([left(), supervisor.status().state], [[], "idle"]);
});

test("a yes or a no settles the proposal that the speaker was just shown, and no other", async () => {
  const home = await household();
  const { supervisor } = home;
  const say = (caller, text: string, requestId?) => supervisor.ask({ text, requestId }, caller);
  await home.offer(ANA, "go to the fridge");
  await home.offer(BOT, "go to the sofa");
  for (const [caller, text] of [
    [BEN, "yes"],
    [BOT, "yes"],
  ])
    assert.notEqual((await say(caller, text)).outcome, "started");
  assert.equal((await say(ANA, "No, thanks")).answer, "All right.");
  assert.equal(supervisor.status(ANA).proposal, null);

  for (const between of ["go to the piano", "yes?", "ok"]) {
    await home.offer(ANA, "go to the desk");
    await say(ANA, between);
    await say(ANA, "yes");
    assert.equal(home.movesWithin(1), false, between);
  }

  await home.offer(ANA, "go to the desk");
  assert.deepEqual((await say(ANA, "Yes please!", "1")).plan, ["desk"]);
  await home.offer(ANA, "go to the sofa");
  assert.equal((await say(ANA, "Yes please!", "1")).duplicate, true);
  await home.settle();
  assert.deepEqual(home.arrivals(), ["desk"]);
});

test("questions about the robot are answered from its state, and move nothing", async () => {
  const home = await household({ config: TRAY });
  const answer = async (text: string) => {
    const reply = await home.supervisor.ask({ text }, BEN);
    assert.equal(reply.outcome, "answered", text);
    return reply.answer;
  };
  assert.equal(await answer("are you busy?"), "I am free.");
  assert.equal(await answer("How's your battery?"), "I cannot measure my battery.");
  assert.match(await answer("help"), /take this to/);
  await home.send(ANA, "take the milk from the fridge to the sofa");
  await home.send(ANA, "go to the desk");
  assert.match(await answer("status"), /going to fridge.*then sofa.*One more trip/);
  home.motion.advanceUntil(() => home.supervisor.status().trip.waiting, 120);
  assert.match(await answer("Hey robot, where are you?"), /^I am near fridge \(Kitchen\)/);
  assert.match(await answer("what are you doing"), /waiting at fridge/);
  assert.equal((await home.supervisor.ask({ text: "got it, thanks" }, BEN)).outcome, "started");
  home.supervisor.stop("a child ran in");
  home.motion.advance(1);
  assert.equal(await answer("why did you stop?"), "I am not armed. I stopped: a child ran in.");
});
