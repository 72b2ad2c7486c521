import assert from "node:assert/strict";
import { test } from "node:test";
import { NotAllowed } from "../../daemon/core/contract/caller.ts";
import { ANA, BEN, BOT, household, TRAY } from "./household.ts";

const CY = { name: "cy", role: "user", place: "sofa" };
const TO_SOFA = "take this to the sofa";
const MILK = "take the milk from the fridge to the sofa";

async function office(policy = {}, options = {}) {
  const carrying = { hand_over: true, wait_s: 30 };
  const home = await household({ config: { ...TRAY, policy: { carrying, ...policy } }, ...options });
  home.supervisor.usePeople(() => [ANA, BEN, CY, { ...BOT, place: "sofa" }]);
  const waiting = (caller?) => home.supervisor.status(caller).trip?.waiting;
  const reach = (stopId: string) =>
    assert.ok(home.motion.advanceUntil(() => waiting()?.stop.id === stopId, 200));
  return { ...home, waiting, reach };
}

test("it waits for its caller, whose errand goes before one that was queued, and the recipient is told", async () => {
  const home = await office();
  await home.send(ANA, "come here");
  await home.send(BEN, "go to the coat rack");
  home.reach("desk");
  assert.equal(home.movesWithin(20), false);
  const { proposal } = await home.supervisor.ask({ text: TO_SOFA }, ANA);
  assert.equal(proposal.ahead, 0);
  assert.match(proposal.atStops.join(), /nobody unloads it at sofa.*goes back to desk/);
  // Its time runs out while she reads the proposal.
  assert.equal(home.movesWithin(40), false);
  await home.supervisor.approve(proposal.id, ANA);
  home.reach("sofa");
  assert.match(home.news(CY).join(), /^delivery: A delivery from ana is at sofa/);
  assert.deepEqual([home.news(BOT), home.waiting().recipients], [[], ["cy"]]);
  await home.supervisor.ask({ text: "got it, thanks" }, CY);
  await home.settle();
  assert.deepEqual(home.arrivals(), ["desk", "sofa", "coat_rack"]);
});

test("a load that comes with a message is handed over like any other", async () => {
  const { atStops } = await (await office()).offer(ANA, "take these to the sofa and say they are signed");
  assert.match(atStops.join(), /says "they are signed".*nobody unloads it at sofa/);
});

test("without the policy's key, a call does not wait", async () => {
  const home = await office({ carrying: {} });
  await home.send(ANA, "come here");
  await home.settle();
  assert.deepEqual(home.rows("waiting"), []);
});

test('"loaded" does not send it off with the load, and only its caller can let it go', async () => {
  const home = await office();
  await home.send(ANA, "come here");
  await home.send(BEN, "go to the sofa");
  home.reach("desk");
  assert.match((await home.supervisor.ask({ text: "loaded" }, ANA)).answer, /Where to/);
  await assert.rejects(home.supervisor.done(undefined, { ...BEN, place: "desk" }), NotAllowed);
  assert.equal(home.movesWithin(5), false);
  await home.supervisor.done(undefined, ANA);
  assert.equal(home.movesWithin(5), true);
});

for (const isLoaded of [true, false]) {
  test(`a delivery that was asked for before it came ${isLoaded ? "goes first once it is loaded" : "is dropped if nobody loads it"}`, async () => {
    const home = await office();
    await home.send(ANA, "come here");
    await home.send(BEN, "go to the coat rack");
    await home.send(ANA, TO_SOFA);
    home.reach("desk");
    assert.equal(home.movesWithin(10), false);
    if (isLoaded) {
      await home.supervisor.done(undefined, ANA);
      home.reach("sofa");
      await home.supervisor.done(undefined, CY);
    }
    await home.settle();
    assert.deepEqual(home.arrivals(), ["desk", ...(isLoaded ? ["sofa"] : []), "coat_rack"]);
    assert.equal(/Not going to sofa.*nobody loaded/.test(home.news(ANA).join()), !isLoaded);
  });
}

test("it does not go on from a pick-up where nobody loads it", async () => {
  const home = await office();
  await home.send(ANA, MILK);
  home.reach("fridge");
  assert.match(home.news(BEN).join(), /to fetch something for ana/);
  await home.settle();
  assert.deepEqual(home.arrivals(), ["fridge"]);
  assert.match(home.news(ANA).at(-1), /Gave up before reaching sofa.*Nobody loaded it at fridge/);
});

test("what nobody unloads goes back to where it was loaded, before the queue, and only once", async () => {
  const home = await office();
  await home.send(ANA, MILK);
  await home.send(BEN, "go to the coat rack");
  home.reach("fridge");
  await home.supervisor.done(undefined, BEN);
  await home.settle();
  assert.deepEqual(home.arrivals(), ["fridge", "sofa", "fridge", "coat_rack"]);
  assert.match(home.news(ANA).join("\n"), /taking the load back to fridge[\s\S]*still on its tray/);
});

test("a load that cannot be delivered goes back too", async () => {
  const home = await office();
  await home.send(ANA, MILK);
  home.reach("fridge");
  home.supervisor.setAvailability("sofa", false);
  await home.supervisor.done(undefined, BEN);
  home.motion.advance(1);
  home.reach("fridge");
  assert.match(home.news(ANA).join(), /unavailable, so it is taking the load back to fridge/);
});

test("a stop on the way back ends it, and an arming starts nothing", async () => {
  const home = await office();
  await home.send(ANA, TO_SOFA);
  home.reach("sofa");
  assert.equal(home.movesWithin(35), true);
  home.motion.requestStop("test");
  home.motion.advance(2);
  await home.supervisor.arm();
  assert.equal(home.movesWithin(60), false);
  assert.match(home.news(ANA).at(-1), /Stopped before reaching desk/);
});

test("a message is passed on as it was typed, to those who are there and nobody else", async () => {
  const home = await office({ carrying: {} });
  await home.send(ANA, "tell the sofa that Dr Ito's <b>lunch</b> is HERE");
  home.reach("sofa");
  assert.match(home.news(CY).join(), /A message from ana is at sofa.*"Dr Ito's <b>lunch<\/b> is HERE"/);
  assert.deepEqual(
    [home.waiting(CY).message, home.waiting(BEN).message],
    ["Dr Ito's <b>lunch</b> is HERE", null],
  );
});

test("a person is where their phone says", async () => {
  const home = await office();
  assert.deepEqual((await home.send(ANA, "take this to Cy")).plan, ["sofa"]);
});

test("a timed wait lasts as long as was asked, and then the trip goes on", async () => {
  const home = await office();
  await home.send(ANA, "go to the sofa, wait two minutes, then the desk");
  home.reach("sofa");
  assert.deepEqual([home.movesWithin(118), home.movesWithin(5)], [false, true]);
  await home.settle();
  assert.match(home.news(ANA).at(-1), /^arrived: Arrived at sofa.*then desk[^.]*\.$/);
});

for (const [urgent, order] of [
  ["user", ["sofa", "fridge", "coat_rack"]],
  ["operator", ["sofa", "coat_rack", "fridge"]],
]) {
  test(`where the least urgent role is ${urgent}, a user's urgent trip leaves the order ${order}`, async () => {
    const home = await office({ queue: { urgent } });
    await home.send(ANA, "go to the sofa");
    await home.send(ANA, "go to the coat rack");
    const { answer } = await home.send(BEN, "go to the fridge, it's urgent");
    assert.equal(/does not let your urgent/.test(answer), urgent === "operator");
    const again = await office({ queue: { urgent } }, { journal: home.journal });
    assert.deepEqual(
      again.supervisor.status().queue.map(({ stops }) => stops[0].id),
      order.slice(1),
    );
  });
}
