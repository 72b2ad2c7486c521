import assert from "node:assert/strict";
import { test } from "node:test";
import { replay } from "../../daemon/supervisor/records/replay.ts";
import { ANA, BEN, household, TRAY } from "./household.ts";

const MILK = "take the milk from the fridge to the sofa";

for (const [texts, plan] of [
  [
    ["go to the sofa", "then the fridge"],
    ["sofa", "fridge"],
  ],
  [
    ["go to the sofa", "then the fridge", "and come back"],
    ["sofa", "fridge", "desk"],
  ],
  [["go to the guest bed", "no, the other one"], ["main_bed"]],
  [
    ["go to the guest bed", "then the fridge", "no, the other one"],
    ["main_bed", "fridge"],
  ],
  [["go to the sofa", "the fridge instead"], ["fridge"]],
  [["go to the sofa", "go to the fridge"], ["fridge"]],
  [["take this to the sofa", "the fridge instead"], ["fridge"]],
]) {
  test(`"${texts.join('", "')}" leaves one proposal, to ${plan}`, async () => {
    const { supervisor, journal } = await household({ config: TRAY });
    for (const text of texts) await supervisor.ask({ text }, ANA);
    const { proposals } = supervisor.status();
    assert.deepEqual(
      proposals.map(({ stops, waits }) => [stops.map(({ id }) => id), waits]),
      [[plan, texts[0].startsWith("take")]],
    );
    for await (const { same, text } of replay(journal)) assert.ok(same, text);
  });
}

test("a longer trip keeps its terms, and is never waived", async () => {
  const home = await household({
    config: { policy: { approval: { waive: { max_length_m: 99, max_stops: 5 } } } },
  });
  const { proposal: first } = await home.supervisor.go({ goals: [{ place: "sofa" }] }, ANA);
  assert.equal((await home.supervisor.ask({ text: "then the fridge" }, ANA)).outcome, "proposed");
  assert.equal((await home.supervisor.approve(first.id, ANA)).outcome, "refused");

  const slow = await household();
  const { maxSpeedMps } = await slow.offer(ANA, "go to the desk slowly");
  assert.equal((await slow.offer(ANA, "then the fridge")).maxSpeedMps, maxSpeedMps);
});

test("nobody follows up another's proposal, or changes a trip that is approved", async () => {
  const home = await household();
  await home.offer(ANA, "go to the sofa");
  assert.equal((await home.supervisor.ask({ text: "and come back" }, BEN)).outcome, "rejected");
  assert.deepEqual((await home.send(BEN, "then the fridge")).plan, ["fridge"]);
  assert.match((await home.send(BEN, "the fridge instead")).answer, /approved already/);
  assert.deepEqual((await home.send(BEN, "and come back")).plan, ["stove"]);
});

test('"same again" proposes the last trip that the speaker approved', async () => {
  const home = await household({ config: { ...TRAY, policy: { carrying: { wait_s: 1 } } } });
  assert.equal((await home.send(ANA, "same again")).outcome, "rejected");
  await home.send(ANA, MILK);
  await home.send(BEN, "go to the desk");
  await home.offer(ANA, "go to the coat rack");
  await home.settle();
  const { plan, proposal } = await home.supervisor.ask({ text: "same again" }, ANA);
  assert.deepEqual([plan, proposal.waits], [["fridge", "sofa"], true]);
});
