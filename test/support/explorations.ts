// A robot with no map explores a simulated building: the real supervisor, gate, mapper and motion, on a virtual clock.
import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { RecordedAssessor, VirtualDaemon } from "../../daemon/app/virtual-daemon.ts";
import { parseConfig } from "../../daemon/config/config.ts";
import { LOCAL_OPERATOR } from "../../daemon/core/contract/caller.ts";
import { distanceM } from "../../daemon/core/geometry/geometry.ts";
import { wrapRad } from "../../daemon/core/geometry/plane.ts";
import { cellOf } from "../../daemon/core/mapping/overlay.ts";
import { CELL } from "../../daemon/core/world/grid.ts";
import { prepareMap } from "../../daemon/site/map-file.ts";
import { reviewFloorPlan } from "../../daemon/site/maps/upload.ts";
import { simulatedWorld, siteOf } from "../../daemon/site/site.ts";
import { Dice } from "../../drivers/simulator/dice.ts";
import { drawDrivetrain } from "../../drivers/simulator/motor.ts";
import { WEAR, wearOut } from "../../drivers/simulator/wear.ts";
import { EMULATED_ROBOT } from "./bridge-firmware.ts";
import { floorSpots } from "./random-trips.ts";

export const NO_MAP = { rooms: [], objects: [] };

/** `world` is a file, or a map with walls. The robot has rough wheels, and motors that are drawn by the seed. */
export function surveyor({
  world,
  map = prepareMap(NO_MAP),
  start,
  seed = 1,
  policy = {},
  scene = {},
  folder = undefined,
  journal = undefined,
}) {
  folder ??= mkdtempSync(join(tmpdir(), "surefoot-mapping-"));
  const file = typeof world === "string" ? world : join(folder, "world.json");
  if (file !== world) writeFileSync(file, JSON.stringify(world));
  const config = parseConfig({
    map: "map.json",
    state_dir: "state",
    driver: { kind: "simulator", world: file, ...scene },
    lidar: { kind: "simulator" },
    robot: EMULATED_ROBOT,
    policy,
  });
  const daemon = new VirtualDaemon({
    site: siteOf(config, map),
    assessor: new RecordedAssessor(new Map()),
    start,
    seed,
    journal,
    mappingFolder: join(folder, "mapping"),
  });
  const { motion, supervisor } = daemon;
  const { mapping } = supervisor;
  wearOut(motion.simulator, WEAR.rough, seed);
  motion.simulator.refit(drawDrivetrain(new Dice(seed, "motors"), config.robot.max_speed_mps));
  motion.advance(0.5);

  /** Lets time pass, with turns of the event loop. */
  async function pass(seconds: number, isDone = () => false) {
    for (const endS = motion.nowS() + seconds; motion.nowS() < endS && !isDone(); ) {
      motion.advance(0.1);
      await new Promise(setImmediate);
    }
  }

  async function arm(pose = undefined) {
    const arming = await supervisor.arm(pose);
    assert.ok(arming.armed, JSON.stringify(arming));
  }

  async function setOff() {
    const { view, reason } = await mapping.explore(LOCAL_OPERATOR);
    assert.ok(view, reason);
    const attend = (seconds = 7200, isDone = () => false) =>
      pass(seconds, () => mapping.attend(view.id, LOCAL_OPERATOR).outcome !== "under-way" || isDone());
    return { view, attend };
  }

  const plan = async () => reviewFloorPlan((await mapping.review()).upload).grid;
  const remove = () => rmSync(folder, { recursive: true, force: true });
  return {
    ...daemon,
    daemon,
    config,
    mapping,
    folder,
    truth: simulatedWorld(config),
    pass,
    arm,
    setOff,
    plan,
    remove,
  };
}

/** The share of those points that the plan shows as floor. */
export function shareMapped(plan, spots) {
  return spots.filter((spot) => plan.cells[cellOf(plan, spot)] === CELL.free).length / spots.length;
}

/** One whole exploration from a random start. Reachable floor is where the robot's centre can be, with 5 cm to spare. */
export async function explored(world: string, seed: number, { people = 3, policy = {} } = {}) {
  const dice = new Dice(seed, `exploring ${world.split("/").at(-1)}`);
  const truth = simulatedWorld({ driver: { world } });
  const roomy = floorSpots(truth, EMULATED_ROBOT.radius_m + 0.2);
  const start = { ...dice.pick(roomy), heading: dice.around(0, Math.PI) };
  const robot = surveyor({ world, start, seed, policy });
  const { motion, journal } = robot;
  const away = roomy.filter((spot) => distanceM(spot, start) > 1);
  for (let added = 0; added < people; added += 1) motion.world.addPerson(dice.pick(away));
  await robot.arm(start);
  const { view, attend } = await robot.setOff();
  await attend();
  const plan = await robot.plan();
  robot.remove();
  return {
    plan,
    outcome: view.outcome,
    text: view.text,
    leftOut: view.leftOut,
    share: shareMapped(plan, floorSpots(truth, EMULATED_ROBOT.radius_m + 0.05)),
    contacts: motion.world.contacts,
    minutes: motion.nowS() / 60,
    moves: [...journal.rows({ type: "mapping-move" })].length,
    endsFromStartM: distanceM(motion.simulator.truePose, start),
    turnedRad: Math.abs(wrapRad(motion.simulator.truePose.heading - motion.status().pose.heading)),
    poseErrorM: distanceM(motion.simulator.truePose, motion.status().pose),
  };
}

const wall = (id: string, ...corners: number[][]) => ({ id, points: corners.map(([x, y]) => ({ x, y })) });

/** A hall round the origin, and through a door to its east, a room whose far half cannot be seen from there. */
export const FLAT = {
  ...NO_MAP,
  walls: [
    wall("outer", [-1.5, -1.2], [4, -1.2], [4, 3], [1.2, 3], [1.2, 0.5]),
    wall("hall", [-1.5, -1.2], [-1.5, 1.4], [1.2, 1.4]),
    wall("door", [1.2, -1.2], [1.2, -0.5]),
    wall("cupboard", [-1.5, 0.8], [-0.9, 0.8], [-0.9, 1.4]),
  ],
};
