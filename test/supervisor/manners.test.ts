import assert from "node:assert/strict";
import { test } from "node:test";
import { encloses } from "../../daemon/core/geometry/geometry.ts";
import { armedHome, HOME, HOME_WALLS, homeSite } from "../support/home.ts";

const LIDAR = { lidar: { kind: "simulator" } };
const outlineOf = (id: string) => HOME.rooms.find((room) => room.id === id).outline;
const withPrivate = (...ids: string[]) => ({
  walls: HOME_WALLS,
  rooms: HOME.rooms.map((room) => ({ ...room, private: ids.includes(room.id) })),
});

/** `entered` has each room that the robot has truly been in. */
async function watchedHome(map, policy = {}) {
  const home = await armedHome({ map, config: { ...LIDAR, policy }, lidarModel: { beams: 180 } });
  const entered = new Set();
  home.motion.everyTick(() => {
    for (const { id, outline } of HOME.rooms)
      if (encloses(outline, home.motion.simulator.truePose)) entered.add(id);
  });
  const settle = () => home.motion.advanceUntil(() => !home.supervisor.status().trip, 200);
  const visit = async (place: string, more = {}) => {
    const reply = await home.supervisor.go({ goals: [{ place }], approve: true, ...more });
    settle();
    return reply;
  };
  return { ...home, entered, visit, settle };
}

test("a private room is no short cut, and where it is the only way, the refusal names it", async () => {
  const open = await watchedHome(withPrivate());
  await open.visit("desk");
  assert.ok(open.entered.has("living_room"));
  const home = await watchedHome(withPrivate("living_room"));
  await home.visit("desk");
  assert.ok(home.isBeside("desk") && !home.entered.has("living_room"));
  assert.match((await home.visit("toilet")).answer, /only way is through "Living Room", which is private/);
});

test("a private room is served at its door, unless the robot is asked in, and it may leave again", async () => {
  const home = await watchedHome(withPrivate("kitchen"));
  const { proposal } = await home.visit("stove");
  assert.deepEqual(proposal.choices, ["It stops at the door of Kitchen, which is private."]);
  assert.ok(home.gapM({ x: 0, y: -2 }) < 0.5 && !home.entered.has("kitchen"));
  assert.equal(home.rows("trip-ended")[0].outcome, "completed");
  await home.visit("stove", { enter: true });
  assert.ok(home.isBeside("stove"));
  await home.visit("sofa");
  assert.ok(home.isBeside("sofa"));
});

test("a room that is closed or made private in mid-trip is gone round, with no stop", async () => {
  for (const bar of [
    ({ supervisor }) => supervisor.setAvailability("living_room", false),
    ({ supervisor }) => supervisor.reload(homeSite(LIDAR, withPrivate("living_room"))),
  ]) {
    const home = await watchedHome(withPrivate());
    await home.go("go to the desk");
    home.motion.advance(1);
    assert.equal(bar(home).trip, "carries-on");
    home.settle();
    assert.ok(home.isBeside("desk") && !encloses(outlineOf("living_room"), home.motion.simulator.truePose));
    assert.deepEqual([home.entered.has("living_room"), home.rows("stop")], [false, []]);
  }
});

test("a place with an exact pose is reached in that pose", async () => {
  const stop_pose = { x: 3.9, y: 0.2, heading: -1 };
  const objects = HOME.objects.map((object) => (object.id === "sofa" ? { ...object, stop_pose } : object));
  const home = await watchedHome({ walls: HOME_WALLS, objects });
  await home.visit("sofa");
  assert.ok(home.gapM(stop_pose) < 0.04 && Math.abs(home.motion.simulator.truePose.heading + 1) < 0.1);
});

test("later trips go round a door that one trip found closed, until it is seen to be open", async () => {
  const home = await watchedHome(withPrivate());
  const open = home.motion.world.closeDoor({ x: 1, y: -0.4 }, { x: 1, y: 0.7 });
  await home.visit("sofa");
  assert.deepEqual([home.isBeside("sofa"), home.rows("detour").length > 0], [true, true]);
  const holds = home.rows("hold").length;
  const { proposal: round } = await home.visit("coat_rack");
  assert.deepEqual([home.isBeside("coat_rack"), home.rows("hold").length], [true, holds]);
  open();
  home.motion.advance(3);
  assert.ok((await home.visit("sofa")).proposal.lengthM < round.lengthM / 2);
});
