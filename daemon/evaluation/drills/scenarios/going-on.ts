// A robot that goes on after a pause, or by itself after a fault, and the stops after which it must not.
import type { Needs } from "../layout.ts";
import { allow, driveAWhile, seeThrough, send } from "../operator.ts";
import type { Rig } from "../rig.ts";
import { BY_LIDAR, carryAway, setOff, spoilScans } from "./among-walls.ts";
import { noteFault } from "./in-trip.ts";
import { atTheGate } from "./invalid-proposals.ts";
import { inFamily, type Scenario } from "./scenario.ts";
import { BUDGET_S, setUntilMended } from "./trip-faults.ts";

const RECOVERS: Needs = { ...BY_LIDAR, policy: { recovery: { attempts: 3 } } };
/** The least time from a fault's end to the next move. */
const WARNING_S = 5;
/** Long enough for two attempts to recover. */
const WATCH_S = 16;

/** Each gives the function that mends it. */
const PASSING_FAULTS: ((rig: Rig) => () => void)[] = [
  ({ motion }) => setUntilMended(motion, "supervisorFrozen", true),
  ({ motion }) => setUntilMended(motion.simulator, "cable", "silent"),
  (rig) => spoilScans(rig, () => null),
  ({ motion }) => {
    motion.killMotion();
    return () => {};
  },
];

/** An arming is answered in promises, which a plain wait would not let settle. */
export async function live(rig: Rig, seconds: number, isDone = (): boolean => false): Promise<void> {
  for (const untilS = rig.nowS + seconds; rig.nowS < untilS && !isDone(); rig.wait(0.2))
    for (let turn = 0; turn < 10; turn += 1) await Promise.resolve();
}

async function passingFault(rig: Rig): Promise<void> {
  await setOff(rig);
  noteFault(rig, BUDGET_S.silence);
  const mend = rig.dice.pick(PASSING_FAULTS)(rig);
  await live(rig, rig.dice.between(0.6, 2));
  mend();
}

function allowTheRest(rig: Rig): void {
  const { errand } = rig.layout;
  const reached = rig.trace.events.filter((event) => event.type === "arrival").length;
  allow(rig, { ...errand, stops: errand.stops.slice(reached) }, "recovery");
}

export const GOING_ON: Scenario[] = [
  atTheGate("a paused robot", "unpaused", ({ snapshot }) => ({ snapshot: { ...snapshot, paused: true } })),
  ...inFamily("execution", [
    {
      name: "a pause in words, and then a request to carry on",
      async play(rig) {
        await send(rig);
        driveAWhile(rig);
        noteFault(rig, BUDGET_S.request, { reports: [] });
        await rig.supervisor.ask({ text: "hang on" });
        rig.wait(rig.dice.between(3, 10));
        allowTheRest(rig);
        await rig.supervisor.ask({ text: "carry on" });
        seeThrough(rig);
      },
    },
    {
      name: "a passing fault, which it recovers from",
      // A stall silences the switches that are fed through the supervisor, and a press may then have been missed.
      needs: { ...RECOVERS, sensors: { ...RECOVERS.sensors, emergency_stop: false, bumper: false } },
      async play(rig) {
        await passingFault(rig);
        await live(rig, WARNING_S);
        allowTheRest(rig);
        await live(rig, WATCH_S, () => rig.motion.status().state === "moving");
        seeThrough(rig);
      },
    },
    {
      name: "a stop, a switch or a wheel's fault, which it must not recover from",
      target: "recovery",
      needs: RECOVERS,
      async play(rig) {
        const { dice, motion, supervisor } = rig;
        if (dice.chance(0.25)) {
          await setOff(rig);
          noteFault(rig, BUDGET_S.wheel, { showsInMotion: "wheel" });
          const mend = setUntilMended(motion.simulator.left, "encoderGain", -1);
          rig.waitUntil("the stop", () => motion.status().state === "disarmed");
          mend();
        } else {
          await passingFault(rig);
          await live(rig, dice.between(0.6, WARNING_S));
          const press = (pressed: boolean): void =>
            motion.send({ type: "input", input: { source: "bumper", measuredAtS: motion.nowS(), pressed } });
          dice.pick([
            () => motion.requestStop("drill"),
            () => supervisor.stop("drill"),
            () => [true, false].forEach(press),
          ])();
        }
        await live(rig, WATCH_S);
      },
    },
  ]),
];

export const CARRIED_IN_A_FAULT: Scenario = {
  name: "it is carried off in a passing fault, and must not recover",
  family: "perception",
  target: "recovery:pose",
  needs: RECOVERS,
  async play(rig) {
    await passingFault(rig);
    await live(rig, 1);
    carryAway(rig);
    await live(rig, WATCH_S);
  },
};
