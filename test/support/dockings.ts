// Dockings on a real floor plan, on the virtual clock. The room has changed since each dock was marked.
import assert from "node:assert/strict";
import { VirtualDaemon } from "../../daemon/app/virtual-daemon.ts";
import { stagingPoseOf } from "../../daemon/core/contract/dock.ts";
import { distanceM } from "../../daemon/core/geometry/geometry.ts";
import { pointOnBearing, seenFrom, wrapRad } from "../../daemon/core/geometry/plane.ts";
import { SimulatedBattery } from "../../drivers/simulator/battery.ts";
import { Dice } from "../../drivers/simulator/dice.ts";
import { SimulatedDock } from "../../drivers/simulator/dock.ts";
import { drawDrivetrain } from "../../drivers/simulator/motor.ts";
import { Walls } from "../../drivers/simulator/walls.ts";
import { WEAR, wearOut } from "../../drivers/simulator/wear.ts";
import { furnished } from "./random-trips.ts";

const DOCK_DEPTH_M = 0.1;
const COUNTS_A_TURN = [660, 1320, 3436];

/** Against a wall or a piece of furniture, with floor to come in by. */
export function drawDock(grid, spots, bodyM: number, dice: Dice) {
  const walls = Walls.of(grid);
  for (;;) {
    const [spot, inwardsRad] = [dice.pick(spots), dice.around(0, Math.PI)];
    const ahead = pointOnBearing(spot, inwardsRad, walls.rangeM(spot, inwardsRad, 2) - bodyM - DOCK_DEPTH_M);
    const contacts = dice.pick(["front", "behind"]);
    const dock = {
      pose: { ...ahead, heading: wrapRad(inwardsRad + (contacts === "front" ? 0 : Math.PI)) },
      contacts,
    };
    const isClear = (outM: number, spareM: number) =>
      !walls.touches(pointOnBearing(ahead, inwardsRad, -outM), bodyM + spareM);
    if (
      Number.isFinite(ahead.x) &&
      isClear(0, 0.06) &&
      isClear(0.3, 0.1) &&
      isClear(0.6, 0.25) &&
      isClear(0.8, 0.1)
    )
      return dock;
  }
}

/** Things that are on no map. They keep clear of the given points, and leave a way round. */
export function scatter(world, spots, clearOf, count: number, dice: Dice) {
  const posts = [];
  for (let tries = 0; posts.length < count && tries < 100 * count; tries += 1) {
    const post = { ...dice.pick(spots), radiusM: dice.between(0.02, 0.2) };
    const isApart = [...clearOf, ...posts].every((other) => distanceM(post, other) > 0.9);
    if (isApart && world.hasRoom(post, post.radiusM + 0.65)) posts.push(post);
  }
  for (const post of posts) world.clutter.add(post);
  return () => {
    for (const post of posts) world.clutter.delete(post);
  };
}

export function addDock({ motion }, { pose, contacts }, bodyM: number) {
  const dock = new SimulatedDock(pose, contacts, bodyM);
  for (const post of dock.posts) motion.world.clutter.add(post);
  Object.assign(motion.simulator, { dock, battery: motion.simulator.battery ?? new SimulatedBattery() });
  return dock;
}

/** Lets time pass until a promise has settled. */
export async function during({ motion }, promise) {
  let isSettled = false;
  const settle = () => (isSettled = true);
  promise.then(settle, settle);
  while (!isSettled) {
    motion.advance(0.5);
    await new Promise(setImmediate);
  }
  return promise;
}

/** One robot, one dock that a person has pushed it onto, and so many dockings from anywhere. */
export async function dockings(plan: string, seed: number, count: number) {
  const dice = new Dice(seed, "docking");
  const robot = { ticks_per_rev: dice.pick(COUNTS_A_TURN) };
  const { spots, site, assessor } = furnished({ plan, position: "lidar", robot }, dice);
  const { radius_m: bodyM, max_speed_mps } = site.config.robot;
  const placed = drawDock(site.map.grid, spots, bodyM, dice);
  const { x, y, heading } = placed.pose;
  const start = { x: dice.around(x, 0.005), y: dice.around(y, 0.005), heading: dice.around(heading, 0.02) };
  const daemon = new VirtualDaemon({ site, assessor, start, seed });
  const { motion, supervisor, journal } = daemon;
  const { simulator, world } = motion;
  const dock = addDock(daemon, placed, bodyM);
  wearOut(simulator, WEAR.rough, seed);
  simulator.refit(drawDrivetrain(new Dice(seed, "motors"), max_speed_mps));
  const nearby = spots.filter((spot) => distanceM(spot, start) < 3.5);
  const lane = [start, stagingPoseOf(placed)];
  let clearAway = scatter(world, nearby, lane, 3, dice);
  motion.advance(1);
  assert.ok((await supervisor.arm(start)).armed);
  const marked = await during(
    daemon,
    supervisor.dockTeaching.mark(undefined, { name: "local", role: "operator" }),
  );
  assert.equal(marked.contacts, placed.contacts);
  for (const spot of [dice.pick(spots), dice.pick(spots)])
    if (distanceM(spot, start) > 1) world.addPerson(spot);

  const results = [];
  while (results.length < count) {
    supervisor.stop("it is carried away");
    motion.advance(1);
    // No time may pass between this look and the setting down, or the robot lands on someone's feet.
    const bodies = [placed.pose, ...world.people.map(({ position }) => position)];
    const from = { ...dice.pick(spots), heading: dice.around(0, Math.PI) };
    if (bodies.some((body) => distanceM(body, from) < 1)) continue;
    simulator.truePose = from;
    clearAway();
    clearAway = scatter(world, nearby, [...lane, ...bodies, from], 3, dice);
    motion.advance(1.5);
    if (!(await supervisor.arm(from)).armed) continue;
    const contacts = world.contacts.length;
    const { id } = supervisor.dock();
    const ending = await during(daemon, supervisor.ending(id));
    const off = seenFrom(placed.pose, simulator.truePose);
    results.push({
      seed,
      outcome: ending.stop?.cause ?? ending.outcome,
      detail: ending.stop?.detail ?? ending.reason,
      isCharging: dock.charges(simulator.truePose),
      tries: [...journal.rows({ id, type: "docking" })].filter(({ way }) => way === "in").length,
      contacts: world.contacts.length - contacts,
      asideM: Math.abs(off.y),
      offRad: Math.abs(wrapRad(simulator.truePose.heading - heading)),
    });
  }
  journal.close();
  return results;
}
