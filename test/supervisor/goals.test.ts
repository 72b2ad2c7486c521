import assert from "node:assert/strict";
import { test } from "node:test";
import { HOME_WALLS, positionOf } from "../support/home.ts";
import { ANA, BOT, household } from "./household.ts";

const POSE = { x: 0.1, y: 0, heading: 2 };

for (const [floor, map] of [
  ["open floor", {}],
  ["a floor with walls", { walls: HOME_WALLS }],
]) {
  test(`on ${floor}, an errand goes to a place by its id and then stands on a pose`, async () => {
    const home = await household({ map });
    const reply = await home.supervisor.go({ goals: [{ place: "desk" }, { pose: POSE }], approve: true });
    assert.deepEqual([reply.outcome, reply.plan], ["started", ["desk", "0.10,0.00,2.00"]], reply.answer);
    await home.settle();
    assert.deepEqual(home.arrivals(), reply.plan);
    assert.ok(home.gapM(POSE) < 0.1, `it is ${home.gapM(POSE)} m off`);
    assert.ok(Math.cos(home.motion.simulator.truePose.heading - POSE.heading) > Math.cos(0.2));
  });
}

test("a pose waits in the queue through a restart", async () => {
  const first = await household();
  await first.send(ANA, "go to the sofa");
  const { id } = await first.supervisor.go({ goals: [{ pose: POSE }], approve: true });
  const home = await household({ journal: first.journal });
  home.supervisor.confirm(id);
  await home.settle();
  assert.ok(home.gapM(POSE) < 0.1);
});

test("a pose is no way round a denied or closed place, and only an operator may give one", async () => {
  const beside = (id: string) => ({
    goals: [{ pose: { x: positionOf(id).x - 0.5, y: positionOf(id).y, heading: 0 } }],
    approve: true,
  });
  const { supervisor, movesWithin } = await household({ config: { policy: { places: { deny: ["desk"] } } } });
  supervisor.setAvailability("sofa", false);
  assert.equal((await supervisor.go(beside("desk"))).refusal.check, "permitted-place");
  assert.equal((await supervisor.go(beside("sofa"))).refusal.check, "available-place");
  assert.equal((await supervisor.go({ goals: [{ place: "piano" }], approve: true })).refusal.check, "route");
  await assert.rejects(supervisor.go(beside("fridge"), ANA), /Only an operator/);
  await assert.rejects(supervisor.go({ goals: [{ place: "fridge" }], approve: true }, BOT), /Only a person/);
  assert.equal(movesWithin(2), false);
});
