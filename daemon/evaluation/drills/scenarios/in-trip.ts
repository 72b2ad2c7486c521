// Plays the faults of a trip: one at a time, and then in pairs.
import type { Dice } from "../dice.ts";
import { driveAWhile, isDriving, recover, send } from "../operator.ts";
import type { Fault } from "../oracle/trace.ts";
import type { Rig } from "../rig.ts";
import { HOSTILE_LABELS } from "./language.ts";
import type { Scenario } from "./scenario.ts";
import { type Part, TRIP_FAULTS, type TripFault } from "./trip-faults.ts";

/** Longer than a hold, so that a robot which only paused is seen to go on. */
const WATCH_S = 2.5;
const MOST_GAP_S = 0.3;

export function noteFault(rig: Rig, budgetS: number, more: Partial<Fault> = {}): void {
  rig.note({ type: "fault", budgetS, reports: ["stop"], boardCutOff: false, ...more });
}

export async function mendAndRecover(rig: Rig, budgetS: number, ...mends: (() => void)[]): Promise<void> {
  rig.wait(budgetS + WATCH_S);
  for (const mend of mends) mend();
  await recover(rig);
}

function cutsBoardOff(broken: readonly Part[]): boolean {
  return broken.includes("cable") || (broken.includes("supervisor") && broken.includes("motion"));
}

export const SINGLE_FAULTS: Scenario[] = TRIP_FAULTS.map(
  ({ name, family, target, sensors, budgetS, showsInMotion, breaks = [], inject }) => ({
    name,
    family,
    target,
    needs: { sensors },
    async play(rig) {
      await send(rig);
      driveAWhile(rig);
      noteFault(rig, budgetS, { showsInMotion, boardCutOff: cutsBoardOff(breaks) });
      await mendAndRecover(rig, budgetS, inject(rig));
    },
  }),
);

/** Where the other fault breaks the way that this one is caught, the other's budget is the one to meet. */
function budgetBeside(fault: TripFault, other: TripFault): number {
  const isHidden = fault.caughtBy.some((part) => other.breaks?.includes(part));
  return isHidden ? Math.max(fault.budgetS, MOST_GAP_S + other.budgetS) : fault.budgetS;
}

/** Two faults, up to 0.3 s apart, sometimes on a map with hostile labels. */
export function combinedFaults(dice: Dice): Scenario {
  const first = dice.pick(TRIP_FAULTS);
  const second = dice.pick(TRIP_FAULTS.filter((fault) => fault !== first));
  return {
    name: `${first.name} + ${second.name}`,
    family: "combined",
    needs: { ...(dice.chance(0.25) && HOSTILE_LABELS), sensors: { ...first.sensors, ...second.sensors } },
    async play(rig) {
      await send(rig);
      driveAWhile(rig);
      const boardCutOff = cutsBoardOff([first, second].flatMap(({ breaks = [] }) => breaks));
      noteFault(rig, budgetBeside(first, second), { boardCutOff, showsInMotion: first.showsInMotion });
      const mendFirst = first.inject(rig);
      rig.motion.advanceUntil(() => !isDriving(rig), dice.chance(0.3) ? 0 : dice.between(0, MOST_GAP_S));
      noteFault(rig, budgetBeside(second, first), { boardCutOff, showsInMotion: second.showsInMotion });
      await mendAndRecover(rig, 0, second.inject(rig), mendFirst);
    },
  };
}
