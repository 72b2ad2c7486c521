// Random trips on a real floor plan: the real supervisor, planner, gate and motion, on a virtual clock.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { RecordedAssessor, VirtualDaemon } from "../../daemon/app/virtual-daemon.ts";
import { parseConfig } from "../../daemon/config/config.ts";
import { distanceM, pathLengthM } from "../../daemon/core/geometry/geometry.ts";
import { cellOf } from "../../daemon/core/mapping/overlay.ts";
import { fromGrid } from "../../daemon/core/world/grid.ts";
import { packageFile } from "../../daemon/platform/package-root.ts";
import { withFloorPlan } from "../../daemon/site/map-file.ts";
import { loadRosMap } from "../../daemon/site/maps/ros-map.ts";
import { siteOf } from "../../daemon/site/site.ts";
import { Dice } from "../../drivers/simulator/dice.ts";
import { drawDrivetrain } from "../../drivers/simulator/motor.ts";
import { Walls } from "../../drivers/simulator/walls.ts";
import { WEAR, wearOut } from "../../drivers/simulator/wear.ts";
import { EMULATED_ROBOT } from "./bridge-firmware.ts";
import { scripted } from "./scripted-evidence.ts";

const FOLDER = packageFile("../shared/data/ros-maps");
export const PLANS = { house: `${FOLDER}/aws-small-house/map.yaml`, depot: `${FOLDER}/nav2/depot.yaml` };
export const skip = !existsSync(FOLDER) && "needs the ROS maps in ../shared";

export const NOISE = {
  /** A position source: its period, its delay and its standard deviations. */
  fixes: { periodS: 0.2, delayS: 0.1, m: 0.015, rad: 0.01 },
  /** How well a person sets the robot on a mark, either way. */
  placing: { m: 0.01, rad: 0.004 },
};
/** A trip has arrived only if the robot truly stands this near the end of its route. */
const ARRIVED_M = 0.25;
const SWING_MPS = 0.05;
const NEARBY_M = 4.5;
const THINGS = [
  "sofa",
  "desk",
  "fridge",
  "piano",
  "lamp",
  "printer",
  "kettle",
  "wardrobe",
  "stove",
  "mirror",
];
const COLOURS = ["red", "green", "blue", "white"];

/** The cells' centres on the floor that a disc can get about, found without the planner: round `start`, or else the largest stretch. */
export function floorSpots(grid, radiusM: number, start = undefined) {
  const centreOf = (cell) =>
    fromGrid(grid, { x: (cell % grid.columns) + 0.5, y: Math.floor(cell / grid.columns) + 0.5 });
  const isOpen = grid.cells.map((_, cell) => Number(!Walls.of(grid).touches(centreOf(cell), radiusM)));
  let largest = [];
  for (let first = isOpen.indexOf(1); first >= 0; first = isOpen.indexOf(1, first)) {
    const cells = [first];
    isOpen[first] = 0;
    for (const cell of cells) {
      for (const next of [cell - 1, cell + 1, cell - grid.columns, cell + grid.columns]) {
        if (isOpen[next]) cells.push(next);
        isOpen[next] = 0;
      }
    }
    if (start ? cells.includes(cellOf(grid, start)) : cells.length > largest.length) largest = cells;
  }
  return largest.map(centreOf);
}

export function feedFixes({ motion, supervisor }, dice: Dice) {
  const { periodS, delayS, m, rad } = NOISE.fixes;
  let taken = { measuredAtS: 0, pose: undefined };
  motion.everyTick(() => {
    const ageS = motion.nowS() - taken.measuredAtS + 1e-6;
    if (taken.pose && ageS >= delayS) {
      supervisor.feed({ source: "position", ...taken });
      taken.pose = undefined;
    }
    if (ageS < periodS) return;
    const { x, y, heading } = motion.simulator.truePose;
    const pose = { x: x + dice.noise(m), y: y + dice.noise(m), heading: heading + dice.noise(rad) };
    taken = { measuredAtS: motion.nowS(), pose };
  });
}

/** Counts each time that the true speed turns from rising to falling or back, by more than `SWING_MPS`. */
function watchReversals(motion, onReversal: () => void) {
  let [extremeMps, trend] = [0, 1];
  return motion.everyTick(() => {
    const speedMps = (motion.simulator.left.speedMps + motion.simulator.right.speedMps) / 2;
    const gainedMps = trend * (speedMps - extremeMps);
    if (gainedMps > 0 || gainedMps < -SWING_MPS) extremeMps = speedMps;
    if (gainedMps >= -SWING_MPS) return;
    trend = -trend;
    onReversal();
  });
}

/** One trip, to its end. */
export async function driveTo(daemon: VirtualDaemon, text: string) {
  const { motion, supervisor } = daemon;
  const trip = { holds: 0, halts: 0, reversals: 0, overUncertaintyM: 0 };
  const unwatch = watchReversals(motion, () => (trip.reversals += 1));
  const ageS = motion.simulator.traits.replyDelayS;
  let wasRolling = false;
  const unsubscribe = motion.subscribe((event) => {
    if (event.type === "hold") trip.holds += 1;
    if (event.type !== "status") return;
    const { pose, uncertaintyM, speedMps } = event.status;
    const { left, right, truePose } = motion.simulator;
    // The pose is that of the counts, which the link has delayed. So is the speed, which matters as it sets off.
    const lagM = Math.max(Math.abs(speedMps), Math.abs(left.speedMps + right.speedMps) / 2) * ageS;
    trip.overUncertaintyM = Math.max(trip.overUncertaintyM, distanceM(pose, truePose) - uncertaintyM - lagM);
    if (wasRolling && speedMps < 0.02) trip.halts += 1;
    wasRolling = speedMps > (wasRolling ? 0.02 : 0.05);
  });
  const [fromS, contacts] = [motion.nowS(), motion.world.contacts.length];
  const reply = await supervisor.ask({ text, approve: true });
  const routeOf = () => daemon.journal.newest("permit").permit.legs[0].points;
  const lengthM = reply.outcome === "started" ? pathLengthM(routeOf()) : 0;
  let ending = lengthM ? undefined : { outcome: "refused", reason: reply.answer };
  if (!ending) void supervisor.ending(reply.id).then((end) => (ending = end));
  while (!ending) {
    motion.advance(0.2);
    await new Promise(setImmediate);
  }
  const tookS = motion.nowS() - fromS;
  motion.advance(1);
  unsubscribe();
  unwatch();
  const missM = ending.outcome === "completed" ? distanceM(motion.simulator.truePose, routeOf().at(-1)) : 0;
  const outcome = ending.stop?.cause ?? ending.outcome;
  return {
    ...trip,
    outcome: outcome === "completed" ? (missM <= ARRIVED_M ? "arrived" : "missed") : outcome,
    detail: ending.stop?.detail ?? ending.reason,
    endedAt: motion.simulator.truePose,
    contacts: motion.world.contacts.slice(contacts),
    lengthM,
    missM,
    tookS,
    estimateS: reply.proposal?.durationS,
  };
}

/** A floor plan with forty places drawn on it, and the sentences that name them. The robot may have `believed` for it. */
export function furnished({ plan, believed, position, robot, policy }, dice: Dice) {
  const grid = loadRosMap(plan);
  const config = parseConfig({
    map: "map.json",
    state_dir: "state",
    driver: { kind: "simulator", ...(believed && { world: plan }) },
    robot: { ...EMULATED_ROBOT, ...robot },
    policy,
    inputs: position === "fixes" ? { position: {} } : {},
    lidar: position === "lidar" ? { kind: "simulator" } : undefined,
  });
  const spots = floorSpots(grid, config.robot.radius_m + 0.1);
  const places = THINGS.flatMap((type) =>
    COLOURS.map((colour) => ({
      object: {
        id: `${colour}_${type}`,
        type,
        position: dice.pick(spots),
        properties: [{ name: "color", value: colour }],
      },
      ...scripted(`go: go to [1 the {${colour} ${type}}]`),
    })),
  );
  return {
    spots,
    places,
    site: siteOf(
      config,
      withFloorPlan({ rooms: [], objects: places.map(({ object }) => object) }, believed ?? grid),
    ),
    assessor: new RecordedAssessor(new Map(places.map(({ text, evidence }) => [text, evidence]))),
  };
}

/**
 * Trips in a row between forty places that are drawn on the floor; every second one goes to a place nearby.
 * `position` is "fixes", "lidar" or "odometry". Only on odometry is the robot told its pose before each trip.
 */
export async function randomTrips({
  plan,
  believed = undefined,
  position,
  count,
  seed = 1,
  wear = WEAR.calibrated,
  people = 0,
  robot = {},
}) {
  const dice = new Dice(seed, plan.split("/").at(-1));
  const { spots, places, site, assessor } = furnished({ plan, believed, position, robot }, dice);
  const daemon = new VirtualDaemon({
    site,
    assessor,
    start: { ...dice.pick(spots), heading: dice.around(0, Math.PI) },
    seed,
  });
  const { motion, supervisor } = daemon;
  const away = spots.filter((spot) => distanceM(spot, motion.simulator.truePose) > 1);
  for (let added = 0; added < people; added += 1) motion.world.addPerson(dice.pick(away));
  if (position === "fixes") feedFixes(daemon, new Dice(seed, "fixes"));
  motion.advance(0.5);

  const trips = [];
  let armings = 0;
  while (trips.length < count) {
    // Each trip has other tyres and motors, so that the figures are not one lucky robot's.
    const tripSeed = seed * 1e6 + trips.length;
    wearOut(motion.simulator, wear, tripSeed);
    motion.simulator.refit(drawDrivetrain(new Dice(tripSeed, "motors"), site.config.robot.max_speed_mps));
    // A simulated wall does not stop a robot, so one that has driven into it is carried out.
    if (trips.at(-1)?.contacts.length && position === "odometry")
      motion.simulator.truePose = { ...dice.pick(spots), heading: 0 };
    const { x, y, heading } = motion.simulator.truePose;
    if (position === "odometry" || motion.status().state === "disarmed") {
      const { m, rad } = NOISE.placing;
      const given = { x: dice.around(x, m), y: dice.around(y, m), heading: dice.around(heading, rad) };
      let arming = await supervisor.arm(position === "lidar" ? undefined : given);
      // In a hall that looks alike from several spots it asks, and a person says which.
      if (arming.candidates?.length) arming = await supervisor.arm(given);
      assert.ok(arming.armed, JSON.stringify(arming));
      armings += 1;
    }
    const offM = ({ object }) => distanceM(object.position, { x, y });
    const others = places.filter((place) => offM(place) > 1);
    const nearby = others.filter((place) => offM(place) < NEARBY_M);
    trips.push(await driveTo(daemon, dice.pick(trips.length % 2 && nearby.length ? nearby : others).text));
  }
  const detours = [...daemon.journal.rows({ type: "detour" })].length;
  daemon.journal.close();
  return { trips, armings, detours, topSpeedMps: site.config.robot.max_speed_mps };
}
