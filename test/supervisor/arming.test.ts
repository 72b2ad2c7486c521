import assert from "node:assert/strict";
import { test } from "node:test";
import { HOME_WALLS, virtualHome } from "../support/home.ts";

const WITH_LIDAR = { config: { lidar: { kind: "simulator" } }, map: { walls: HOME_WALLS } };

test("with a lidar, arming needs no pose, and after a restart starts from the journal's last", async () => {
  const first = virtualHome(WITH_LIDAR);
  assert.equal((await first.supervisor.arm()).armed, true);
  await first.go("go to the sofa");
  first.daemon.finishTrip();
  const start = first.motion.simulator.truePose;
  const { supervisor, motion } = virtualHome({ ...WITH_LIDAR, start, journal: first.journal });
  motion.killMotion();
  motion.advance(2);
  const { pose, by } = await supervisor.arm();
  assert.equal(by, "last");
  assert.ok(Math.hypot(pose.x - start.x, pose.y - start.y) < 0.1);
});

test("where two places fit it asks, by room, and a stop during the search refuses the arming", async () => {
  const { supervisor, motion } = virtualHome(WITH_LIDAR);
  const { scanProcessor } = motion.lidar;
  const locate = scanProcessor.locate.bind(scanProcessor);
  const candidates = [
    { x: 3, y: 2, heading: 0 },
    { x: 1, y: -4, heading: 0 },
  ];
  scanProcessor.locate = () => ({
    found: false,
    candidates,
    reason: "two places fit",
    remedy: "Choose one.",
  });
  assert.deepEqual(
    (await supervisor.arm()).candidates.map(({ room }) => room),
    ["Study", "Kitchen"],
  );
  assert.equal(supervisor.status().candidates.length, 2);

  scanProcessor.locate = async (request) => {
    motion.requestStop("test");
    await new Promise(setImmediate);
    return locate(request);
  };
  assert.equal((await supervisor.arm()).refusal.check, "interrupted");
  assert.equal(supervisor.status().state, "disarmed");
});
