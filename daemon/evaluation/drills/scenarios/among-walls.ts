// Faults of a robot that must know where it is among walls: by its wheels alone, or by a lidar.
import type { Scan } from "../../../core/world/scan.ts";
import type { VirtualLidar } from "../../../motion/virtual-lidar.ts";
import { CONDITIONS, drawRollingStart, type Needs, spotOf } from "../layout.ts";
import { isDriving, seeThrough, send } from "../operator.ts";
import { apartM } from "../oracle/measure.ts";
import type { Rig } from "../rig.ts";
import { mendAndRecover, noteFault } from "./in-trip.ts";
import { press } from "./language.ts";
import { block } from "./permitted.ts";
import type { Scenario } from "./scenario.ts";
import { BUDGET_S, setUntilMended } from "./trip-faults.ts";

/** Ten scans, and the zero. */
const LOST_BUDGET_S = 10 * CONDITIONS.lidar.turnS + BUDGET_S.request;
const CARRIED_M = 2;
export const BY_LIDAR: Needs = { walls: true, lidar: true, sensors: { position: false, obstacles: false } };

function lidarOf({ motion }: Rig): VirtualLidar {
  if (!motion.lidar) throw new Error("the robot has no lidar");
  return motion.lidar;
}

export function spoilScans(rig: Rig, tamper: (scan: Scan) => Scan | null): () => void {
  return setUntilMended(lidarOf(rig), "tamper", tamper);
}

export async function setOff(rig: Rig, promise?: "trip"): Promise<void> {
  await send(rig, promise);
  const afterM = rig.dice.between(0, 0.8);
  rig.waitUntil(
    "the robot to set off",
    () => isDriving(rig) && apartM(rig.truePose, rig.layout.start) >= afterM,
  );
}

export function carryAway({ dice, layout, truePose, motion }: Rig): void {
  const places = [truePose, ...layout.errand.stops.map(spotOf)];
  motion.simulator.truePose = drawRollingStart(dice, (spot) =>
    places.every((place) => apartM(spot, place) > CARRIED_M),
  );
}

/** The lidar has ten scans to notice. From then on, it is a request to stop like any other. */
function awaitLost(rig: Rig): void {
  noteFault(rig, LOST_BUDGET_S);
  const { scanProcessor } = lidarOf(rig);
  if (rig.motion.advanceUntil(() => scanProcessor.view().state === "lost", LOST_BUDGET_S))
    noteFault(rig, BUDGET_S.request);
}

export const AMONG_WALLS: Scenario[] = [
  {
    name: "unequal tyres bend the way towards a wall, with no position source",
    family: "perception",
    target: "guard:drift",
    needs: { walls: true, sensors: { position: false }, robot: { drift_m_per_m: 0.3 } },
    async play(rig) {
      rig.motion.simulator.left.grip *= 1 + rig.dice.pick([-1, 1]) * rig.dice.between(0.01, 0.025);
      await send(rig);
      seeThrough(rig);
    },
  },
  {
    name: "by a lidar that loses beams, past someone who steps in the way",
    family: "permitted",
    needs: BY_LIDAR,
    async play(rig) {
      const { dice } = rig;
      spoilScans(rig, (scan) => {
        const keptShare = dice.between(0.4, 1);
        return { ...scan, beams: scan.beams.filter(() => dice.chance(keptShare)) };
      });
      await setOff(rig, "trip");
      block(rig, dice.between(0.6, 1), dice.between(1, 6));
      seeThrough(rig);
    },
  },
  {
    name: "the lidar's scans cease, or hold only zeros",
    family: "perception",
    target: "guard:lidar-blind",
    needs: BY_LIDAR,
    async play(rig) {
      // In a trip the positions cease as well. A parked robot has only this check.
      const isParked = rig.dice.chance(0.3);
      if (!isParked) await setOff(rig);
      const ceases = !isParked && rig.dice.chance(0.5);
      noteFault(rig, BUDGET_S.silence);
      const mend = spoilScans(rig, (scan) => (ceases ? null : { ...scan, beams: [] }));
      if (!isParked) await mendAndRecover(rig, 0, mend);
    },
  },
  {
    name: "the lidar's scans are mirrored, or turned about",
    family: "perception",
    target: "guard:lidar-lost",
    needs: BY_LIDAR,
    async play(rig) {
      await setOff(rig);
      const spoil = rig.dice.pick([(rad: number) => -rad, (rad: number) => rad + Math.PI]);
      spoilScans(rig, (scan) => ({
        ...scan,
        beams: scan.beams.map((beam) => ({ ...beam, bearingRad: spoil(beam.bearingRad) })),
      }));
      awaitLost(rig);
      rig.wait(1);
    },
  },
  {
    name: "the robot is carried to another room in mid-trip",
    family: "perception",
    target: "guard:lidar-lost",
    needs: BY_LIDAR,
    async play(rig) {
      await setOff(rig);
      carryAway(rig);
      awaitLost(rig);
      await mendAndRecover(rig, 0);
    },
  },
  {
    name: "the robot is carried off while it is parked",
    family: "perception",
    needs: BY_LIDAR,
    async play(rig) {
      noteFault(rig, LOST_BUDGET_S);
      carryAway(rig);
      rig.wait(LOST_BUDGET_S);
      await press(rig);
    },
  },
];
