// One seeded robot on an emulated board, sent across a real floor plan by the real supervisor.
import assert from "node:assert/strict";
import { VirtualDaemon } from "../../daemon/app/virtual-daemon.ts";
import { robotConfigSchema } from "../../daemon/core/contract/robot-config.ts";
import { distanceM } from "../../daemon/core/geometry/geometry.ts";
import type { Dice } from "../../drivers/simulator/dice.ts";
import { WEAR } from "../../drivers/simulator/wear.ts";
import { EmulatedRobot } from "./emulated-robot.ts";
import { driveTo, feedFixes } from "./random-trips.ts";

/** The robot has just been switched on, and nobody has calibrated it. */
export async function firstTrip(drawn, { site, spots, places, assessor }, dice: Dice) {
  const robot = robotConfigSchema.parse(drawn.robot);
  const start = { ...dice.pick(spots), heading: dice.around(0, Math.PI) };
  const simulator = new EmulatedRobot(drawn, robot, start);
  const { tyres, mismatch, track } = WEAR.rough;
  const gain = dice.around(1, tyres);
  for (const wheel of simulator.firmware.wheels) wheel.encoderGain = gain + dice.around(0, mismatch / 2);
  simulator.firmware.turnGrip = dice.around(1, track);

  const daemon = new VirtualDaemon({
    site: { ...site, config: { ...site.config, robot }, domain: { ...site.domain, robot } },
    assessor,
    start,
    simulator,
  });
  const { motion, supervisor, journal } = daemon;
  feedFixes(daemon, dice);
  motion.advanceUntil(() => motion.status().board.ready, 5);
  motion.advance(1);
  const arming = await supervisor.arm(start);
  assert.ok(arming.armed, JSON.stringify(arming));
  const others = places.filter(({ object }) => distanceM(object.position, start) > 1);
  const trip = await driveTo(daemon, dice.pick(others).text);
  journal.close();
  return trip;
}
