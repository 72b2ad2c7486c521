import assert from "node:assert/strict";
import { test } from "node:test";
import { explain } from "../../daemon/journal/explain.ts";
import { replay } from "../../daemon/supervisor/records/replay.ts";
import { HOME_WALLS, homeSite } from "../support/home.ts";
import { ANA, BEN, household } from "./household.ts";

const LIVING_ROOM_DOOR = [
  { x: 1, y: -0.4 },
  { x: 1, y: 0.7 },
];
const STUDY_DOOR = [
  { x: 1, y: 1.5 },
  { x: 1, y: 2.6 },
];
const KITCHEN_DOOR = [
  { x: -0.55, y: -2 },
  { x: 0.55, y: -2 },
];

async function behindDoors(doors, detours = {}) {
  const config = {
    lidar: { kind: "simulator" },
    policy: { detours: { after_s: 3, give_up_s: 10, ...detours } },
  };
  const home = await household({
    config,
    map: { walls: HOME_WALLS },
    lidarModel: { beams: 180, turnS: 0.18 },
  });
  const [open] = doors.map((door) => home.motion.world.closeDoor(...door));
  home.motion.advance(0.5);
  const isUnharmed = () =>
    home.motion.world.contacts.length === 0 && home.supervisor.status().state === "idle";
  return { ...home, open, isUnharmed };
}

test("a closed door is gone round, on a permit of its own and with no new approval", async () => {
  const home = await behindDoors([LIVING_ROOM_DOOR]);
  const { id } = await home.send(ANA, "go to the sofa");
  await home.settle();
  assert.ok(home.isBeside("sofa") && home.isUnharmed());
  assert.deepEqual(
    home.rows("approval").map(({ approval }) => approval.by),
    ["operator", "earlier"],
  );
  assert.equal(home.rows("permit").length, 2);
  assert.match(home.news(ANA).join(), /going round.*Arrived/);
  assert.match(explain(home.journal, id).verdict, /approval of ana.*completed after/);
  for await (const { same, text } of replay(home.journal)) assert.ok(same, text);
});

test("with no way round it tells the requester, stays armed and goes on with the queue", async () => {
  const home = await behindDoors([KITCHEN_DOOR]);
  const { id } = await home.send(ANA, "go to the fridge");
  await home.send(BEN, "go to the sofa");
  await home.settle();
  assert.match(home.news(ANA).join(), /cannot get through to fridge/);
  assert.equal((await home.supervisor.ending(id)).outcome, "gave-up");
  assert.ok(home.isBeside("sofa") && home.isUnharmed());
});

test("a door that opens while it waits is driven through", async () => {
  const home = await behindDoors([KITCHEN_DOOR], { give_up_s: 60 });
  await home.send(ANA, "go to the fridge");
  home.motion.advance(20);
  home.open();
  await home.settle();
  assert.ok(home.isBeside("fridge") && home.isUnharmed());
});

test("it does not shuttle between two closed doors, and makes no more detours than the policy allows", async () => {
  for (const [max, made] of [
    [5, 1],
    [0, 0],
  ]) {
    const home = await behindDoors([LIVING_ROOM_DOOR, STUDY_DOOR], { max });
    await home.send(ANA, "go to the sofa");
    await home.settle();
    assert.deepEqual([home.rows("detour").length, home.rows("trip-ended")[0].outcome], [made, "gave-up"]);
    assert.ok(home.isUnharmed());
  }
});

test("a door that a reload closes gives a new proposal round it, or a clear refusal", async () => {
  const closing = (points) => homeSite({}, { walls: [...HOME_WALLS, { id: "door", points }] });
  const home = await household({ map: { walls: HOME_WALLS } });
  const { supervisor } = home;
  const first = await home.offer(ANA, "go to the sofa");
  supervisor.reload(closing(LIVING_ROOM_DOOR));
  const { refusal, proposal } = await supervisor.approve(first.id, ANA);
  assert.equal(refusal.check, "same-map");
  assert.ok(proposal.lengthM > first.lengthM + 2);

  await home.send(ANA, "go to the fridge");
  home.motion.advance(1);
  assert.equal(supervisor.reload(closing(KITCHEN_DOOR)).trip, "stopped");
  home.motion.advance(1);
  await supervisor.arm();
  assert.match((await supervisor.resume(true, ANA)).answer, /no route to "fridge/);
  assert.equal(home.movesWithin(2), false);
});
