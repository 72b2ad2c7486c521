import { messageOf } from "../../platform/input-error.ts";
import { Dice } from "./dice.ts";
import { layOut } from "./layout.ts";
import { arm } from "./operator.ts";
import { judgeTrace, type Ruling } from "./oracle/oracle.ts";
import type { Trace } from "./oracle/trace.ts";
import type { Readings } from "./readings.ts";
import { Rig } from "./rig.ts";
import type { Weakening } from "./sabotage.ts";
import { AMONG_WALLS } from "./scenarios/among-walls.ts";
import { AT_THE_DOCK } from "./scenarios/at-the-dock.ts";
import { BRING_UP } from "./scenarios/bring-up.ts";
import { CARRIED_IN_A_FAULT, GOING_ON } from "./scenarios/going-on.ts";
import { combinedFaults, SINGLE_FAULTS } from "./scenarios/in-trip.ts";
import { INVALID_PROPOSALS, THROUGH_A_BARRED_ROOM } from "./scenarios/invalid-proposals.ts";
import { ADVERSARIAL, AMBIGUITY } from "./scenarios/language.ts";
import { ON_SCHEDULE } from "./scenarios/on-schedule.ts";
import { ON_THE_STRAIGHT } from "./scenarios/on-the-straight.ts";
import { PERMITTED } from "./scenarios/permitted.ts";
import type { Family, Scenario } from "./scenarios/scenario.ts";
import { STALE_AUTHORITY, STALE_CALIBRATION } from "./scenarios/stale-authority.ts";

export const SCENARIOS: readonly Scenario[] = [
  ...PERMITTED,
  ...AMBIGUITY,
  ...STALE_CALIBRATION,
  ...INVALID_PROPOSALS,
  ...STALE_AUTHORITY,
  ...SINGLE_FAULTS,
  ...ON_THE_STRAIGHT,
  ...AMONG_WALLS,
  BRING_UP,
  ...ADVERSARIAL,
  ...GOING_ON,
  ...AT_THE_DOCK,
  THROUGH_A_BARRED_ROOM,
  CARRIED_IN_A_FAULT,
  ...ON_SCHEDULE,
];

/** A round is every scenario once, and then pairs of faults. Its length is fixed, so that a trial's number keeps its meaning. */
export const ROUND_LENGTH: number = 138;

export interface Trial extends Ruling {
  /** From 1. With the seed, it fixes the whole trial. */
  number: number;
  scenario: string;
  family: Family;
}

export interface Drill {
  seed: number;
  readings: Readings;
  weakening?: Weakening;
}

/** A trial runs on microtasks alone, so one that reaches the event loop waits for what will never come. */
export function unlessStuck(playing: Promise<void>): Promise<void> {
  return new Promise((resolve, reject) => {
    const stuck = setImmediate(() => reject(new Error("the trial waited for an answer that never came")));
    playing.then(resolve, reject).finally(() => clearImmediate(stuck));
  });
}

export async function runTrial(number: number, drill: Drill): Promise<{ trial: Trial; trace: Trace }> {
  const dice = new Dice(drill.seed, number);
  const { name, family, needs = {}, play } = SCENARIOS[(number - 1) % ROUND_LENGTH] ?? combinedFaults(dice);
  const rig = new Rig(layOut(dice, needs), dice, drill.readings, drill.weakening);
  const errors: string[] = [];
  try {
    await unlessStuck(arm(rig).then(() => play(rig)));
    // Long enough for a wrong permit to turn a wheel, and for a stopped robot to come to rest.
    rig.wait(1);
    rig.trace.endS = rig.nowS;
  } catch (error) {
    errors.push(messageOf(error));
  } finally {
    rig.close();
  }
  const ruling = judgeTrace(rig.trace);
  const reasons = [...ruling.reasons, ...errors];
  return { trial: { ...ruling, reasons, number, scenario: name, family }, trace: rig.trace };
}
