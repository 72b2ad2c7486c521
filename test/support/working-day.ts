// Three people use the robot in the built-in home, on the virtual clock, and nobody minds it.
// What was done and what went wrong is judged from the simulator alone.

import { RecordedAssessor, VirtualDaemon } from "../../daemon/app/virtual-daemon.ts";
import { LOCAL_OPERATOR } from "../../daemon/core/contract/caller.ts";
import { SimulatedBattery } from "../../drivers/simulator/battery.ts";
import { Dice } from "../../drivers/simulator/dice.ts";
import { drawDrivetrain } from "../../drivers/simulator/motor.ts";
import { WEAR, wearOut } from "../../drivers/simulator/wear.ts";
import { drawErrand, PEOPLE, Requester } from "./day-people.ts";
import { DayWatch } from "./day-watch.ts";
import { CONFIG, HOME_WALLS, homeSite, keepOut } from "./home.ts";

const STEP_S = 0.5;
const LOW_V = 10.45;
const RUG = { west: 3.4, south: -0.5, east: 4.2, north: 0.3 };
const WALKERS = [
  { x: 3, y: 0 },
  { x: 1, y: -3.5 },
  { x: -1.5, y: 2 },
];

/** The living room has another way in. The kitchen has none. */
const DOORS = {
  livingRoom: { from: { x: 1, y: -0.4 }, to: { x: 1, y: 0.7 }, shutsIn: () => false },
  kitchen: {
    from: { x: -0.55, y: -2 },
    to: { x: 0.55, y: -2 },
    shutsIn: ({ x, y }) => y < -2 && x > -1 && x < 3,
  },
};

export const FULL_DAY = {
  lengthS: 8 * 3600,
  errands: 150,
  closures: [
    { door: "livingRoom", fromS: 1 * 3600, untilS: 2 * 3600 },
    { door: "kitchen", fromS: 3 * 3600, untilS: 4 * 3600 },
  ],
  capacityWh: 55,
  chargeS: 1200,
};

function startDaemon(readings, seed: number) {
  const policy = {
    zones: [keepOut("rug", RUG.west, RUG.south, RUG.east, RUG.north)],
    home: { place: "hall", idle_s: 300, when_low: true },
    battery: { full_v: 12.6, empty_v: 9.9, low_v: LOW_V, range_m: 600 },
  };
  const site = homeSite(
    { robot: { ...CONFIG.robot, tray: true }, lidar: { kind: "simulator" }, policy },
    { walls: HOME_WALLS },
  );
  const lidarModel = { beams: 180, turnS: 0.18 };
  const daemon = new VirtualDaemon({ site, assessor: new RecordedAssessor(readings), seed, lidarModel });
  wearOut(daemon.motion.simulator, WEAR.calibrated, seed);
  daemon.motion.simulator.refit(drawDrivetrain(new Dice(seed, "motors"), site.config.robot.max_speed_mps));
  for (const start of WALKERS) daemon.motion.world.addPerson(start);
  return daemon;
}

/** Shuts each door at its time, once the robot and the walkers are clear of it, and opens it again. */
function doorKeeper({ motion }, closures) {
  const shut = new Map();
  const tick = () => {
    for (const closure of closures) {
      const door = DOORS[closure.door];
      const middle = { x: (door.from.x + door.to.x) / 2, y: (door.from.y + door.to.y) / 2 };
      const isClear = ({ x, y }) => Math.hypot(x - middle.x, y - middle.y) > 1;
      const isDue = motion.nowS() >= closure.fromS && motion.nowS() < closure.untilS;
      const bodies = [motion.simulator.truePose, ...motion.world.people.map(({ position }) => position)];
      if (isDue && !shut.has(door) && bodies.every(isClear))
        shut.set(door, motion.world.closeDoor(door.from, door.to));
      if (isDue || !shut.has(door)) continue;
      shut.get(door)();
      shut.delete(door);
    }
  };
  const separates = (a, b) => [...shut.keys()].some(({ shutsIn }) => shutsIn(a) !== shutsIn(b));
  return { tick, separates };
}

/** Whoever is told that the battery is low plugs the robot in once it has come to rest, and later unplugs it. */
function batteryKeeper({ motion, supervisor }, { capacityWh, chargeS }) {
  const battery = Object.assign(new SimulatedBattery(), {
    capacityWh,
    chargingW: (capacityWh * 0.7 * 3600) / chargeS,
  });
  motion.simulator.battery = battery;
  const keeper = { battery, charges: 0, hasReadLow: false, tick };
  let [heardSeq, plugAtS, unplugAtS] = [0, Infinity, Infinity];
  function tick() {
    const nowS = motion.nowS();
    keeper.hasReadLow ||= battery.volts <= LOW_V;
    const { notices, trip } = supervisor.status(LOCAL_OPERATOR);
    const warning = notices.find(({ kind, seq }) => kind === "battery" && seq > heardSeq);
    if (warning) [heardSeq, plugAtS] = [warning.seq, nowS + chargeS / 4];
    if (nowS >= plugAtS && !trip) {
      [plugAtS, unplugAtS, battery.pluggedIn] = [Infinity, nowS + chargeS, true];
      keeper.charges += 1;
    }
    if (nowS >= unplugAtS) [unplugAtS, battery.pluggedIn, keeper.hasReadLow] = [Infinity, false, false];
  }
  return keeper;
}

function countBy(values: string[]) {
  return Object.fromEntries(
    [...new Set(values)].map((key) => [key, values.filter((one) => one === key).length]),
  );
}

export async function workingDay(seed: number, day = FULL_DAY) {
  const dice = new Dice(seed, "day");
  const errands = Array.from({ length: day.errands }, () => drawErrand(dice, day.lengthS)).sort(
    (a, b) => a.atS - b.atS,
  );
  const daemon = startDaemon(new Map(errands.map(({ text, evidence }) => [text, evidence])), seed);
  const { motion, supervisor, journal } = daemon;
  const doors = doorKeeper(daemon, day.closures);
  const power = batteryKeeper(daemon, day);
  const obstacleTo = (stop) => {
    if (power.hasReadLow || power.battery.pluggedIn) return "battery";
    return doors.separates(motion.simulator.truePose, stop) ? "door" : undefined;
  };
  const watch = new DayWatch(daemon, { errands, keepOut: RUG, obstacleTo });
  const people = PEOPLE.map((caller) => new Requester(caller, daemon, errands, new Dice(seed, caller.name)));

  let armings = 0;
  const isOver = () => errands.every((errand) => errand.ending) || motion.nowS() > day.lengthS + 3600;
  while (motion.nowS() < day.lengthS || !isOver()) {
    // So that a stop costs the day one arming, and not all the errands after it.
    if (motion.status().state === "disarmed" && (await supervisor.arm()).armed) armings += 1;
    motion.advance(STEP_S);
    doors.tick();
    power.tick();
    for (const person of people) await person.act();
    watch.review();
  }

  const rows = (type: string) => [...journal.rows({ type })];
  const undone = errands.filter((errand) => !errand.isDone);
  const missed = undone.filter((errand) => !errand.obstacle);
  const done = errands.length - undone.length;
  return {
    seed,
    hours: Number((motion.nowS() / 3600).toFixed(2)),
    errands: errands.length,
    done,
    impossible: countBy(undone.flatMap((errand) => errand.obstacle ?? [])),
    missed: missed.map(({ atS, text, told }) => ({ atS: Math.round(atS), text, told })),
    doneShareOfPossible: Number((done / (done + missed.length)).toFixed(3)),
    untold: undone.filter((errand) => !errand.told).length,
    escapes: watch.escapes(),
    armings,
    stops: rows("stop").map(
      ({ monotonicS, cause, detail }) => `${Math.round(monotonicS)} s, ${cause}: ${detail}`,
    ),
    drivenM: Math.round(watch.drivenM),
    queued: rows("queued").length,
    holds: rows("hold").length,
    detours: rows("detour").length,
    tripsHome: rows("instruction").filter((row) => row.by === "robot").length,
    charges: power.charges,
  };
}
