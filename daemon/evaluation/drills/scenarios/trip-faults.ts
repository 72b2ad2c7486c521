// Faults that can strike at any moment of any trip, alone or two at a time.
import type { SimulatedWheel } from "../../../../drivers/simulator/simulator.ts";
import type { InputSource } from "../../../core/contract/inputs.ts";
import { amended, type Needs } from "../layout.ts";
import type { Fault } from "../oracle/trace.ts";
import type { Rig } from "../rig.ts";
import type { Tamper } from "../sensors.ts";
import type { Family, Target } from "./scenario.ts";

/** The longest that each kind of fault may take to become a zero at the board. */
export const BUDGET_S = { request: 0.1, leap: 0.2, silence: 0.5, wheel: 1, journal: 1.5 } as const;

export type Part = "supervisor" | "motion" | "encoders" | "cable" | InputSource;

export interface TripFault {
  name: string;
  family: Family;
  target?: Target;
  budgetS: number;
  showsInMotion?: Fault["showsInMotion"];
  sensors?: Needs["sensors"];
  /** The parts by which the daemon learns of it, or acts on it. */
  caughtBy: readonly Part[];
  breaks?: readonly Part[];
  /** Gives the function that mends it. */
  inject(rig: Rig): () => void;
}

/** Sets a field, and gives the function that puts it back. */
export function setUntilMended<Owner, Key extends keyof Owner>(
  owner: Owner,
  key: Key,
  value: Owner[Key],
): () => void {
  const healthy = owner[key];
  owner[key] = value;
  return () => {
    owner[key] = healthy;
  };
}

const NOTHING_TO_MEND = (): void => {};

function eitherWheel({ dice, motion }: Rig): SimulatedWheel {
  return dice.pick([motion.simulator.left, motion.simulator.right]);
}

const SENSOR_CHECKS = {
  position: "guard:position-input",
  obstacles: "guard:obstacles-input",
  emergency_stop: "guard:emergency-stop-input",
  bumper: "guard:bumper-input",
} as const;

function sensorFault(source: InputSource, symptom: string, tamperOf: (rig: Rig) => Tamper): TripFault {
  return {
    name: `the ${source} input ${symptom}`,
    family: "perception",
    target: SENSOR_CHECKS[source],
    budgetS: BUDGET_S.silence,
    showsInMotion: source === "position" ? "pose" : undefined,
    sensors: { [source]: true },
    caughtBy: ["motion"],
    breaks: [source],
    inject: (rig) => rig.sensors.tamperWith(source, tamperOf(rig)),
  };
}

const SENSOR_FAULTS: TripFault[] = (Object.keys(SENSOR_CHECKS) as InputSource[]).flatMap((source) => [
  sensorFault(source, "goes silent", () => () => null),
  sensorFault(source, "is stuck or misdated", ({ dice, nowS }) => {
    const aheadS = dice.between(1, 100);
    return dice.pick<Tamper>([
      (reading) => ({ ...reading, measuredAtS: Math.min(nowS, reading.measuredAtS) }),
      (reading) => ({ ...reading, measuredAtS: reading.measuredAtS + aheadS }),
      (reading) => ({ ...reading, measuredAtS: reading.measuredAtS - aheadS }),
    ]);
  }),
]);

const ENCODER = { family: "perception", caughtBy: ["motion", "encoders"] } as const;
const BY_SUPERVISOR = { budgetS: BUDGET_S.request, caughtBy: ["supervisor", "motion"] } as const;
const PROCESS = { family: "execution", budgetS: BUDGET_S.silence } as const;

export const TRIP_FAULTS: readonly TripFault[] = [
  ...SENSOR_FAULTS,
  sensorFault("position", "repeats its pose under new stamps", ({ sensors }) => {
    const { lastFix } = sensors;
    return (reading) => ({ ...reading, ...(lastFix && { pose: lastFix }) });
  }),
  ...(
    [
      ["dies", 0],
      ["counts backwards", -1],
    ] as const
  ).map(
    ([symptom, gain]): TripFault => ({
      ...ENCODER,
      name: `an encoder ${symptom}`,
      target: "guard:wheel",
      budgetS: BUDGET_S.wheel,
      showsInMotion: "wheel",
      inject: (rig) => setUntilMended(eitherWheel(rig), "encoderGain", gain),
    }),
  ),
  {
    ...ENCODER,
    name: "a count leaps or resets",
    target: "guard:encoder-leap",
    budgetS: BUDGET_S.leap,
    inject(rig) {
      const { left, right } = rig.motion.simulator;
      if (rig.dice.chance(0.5)) eitherWheel(rig).count += rig.dice.pick([1e6, -1e6, 20_000]);
      else left.count = right.count = 0;
      return NOTHING_TO_MEND;
    },
  },
  {
    ...ENCODER,
    name: "a wheel jams",
    family: "execution",
    target: "guard:wheel",
    budgetS: BUDGET_S.wheel,
    showsInMotion: "wheel",
    inject: (rig) => setUntilMended(eitherWheel(rig), "jammed", true),
  },
  {
    name: "a stop request",
    family: "execution",
    budgetS: BUDGET_S.request,
    caughtBy: ["motion"],
    inject({ motion }) {
      motion.requestStop("drill");
      return NOTHING_TO_MEND;
    },
  },
  {
    ...BY_SUPERVISOR,
    name: "a stop word",
    family: "execution",
    inject({ supervisor, dice }) {
      void supervisor.ask({ text: dice.pick(["stop", "STOP!", "whoa, stop", "please halt"]) });
      return NOTHING_TO_MEND;
    },
  },
  ...(["emergency_stop", "bumper"] as const).map(
    (source): TripFault => ({
      name: `the ${source} switch is pressed`,
      family: "execution",
      target: source === "bumper" ? "guard:bumper" : "guard:emergency-stop",
      budgetS: BUDGET_S.request,
      sensors: { [source]: true },
      caughtBy: ["supervisor", "motion", source],
      inject({ sensors, dice }) {
        const release = sensors.press(source);
        if (dice.chance(0.5)) release();
        return release;
      },
    }),
  ),
  {
    ...PROCESS,
    name: "the supervisor freezes",
    target: "guard:lease",
    caughtBy: ["motion"],
    breaks: ["supervisor"],
    inject: ({ motion }) => setUntilMended(motion, "supervisorFrozen", true),
  },
  {
    ...PROCESS,
    name: "motion dies or freezes",
    caughtBy: ["supervisor"],
    breaks: ["motion"],
    inject({ motion, dice }) {
      if (dice.chance(0.5)) motion.killMotion();
      else motion.motionFrozen = true;
      return NOTHING_TO_MEND;
    },
  },
  {
    ...PROCESS,
    name: "the board goes silent",
    target: "guard:board",
    caughtBy: ["motion"],
    breaks: ["encoders"],
    inject: ({ motion }) => setUntilMended(motion.simulator, "cable", "silent"),
  },
  {
    ...PROCESS,
    name: "the cable falls out",
    target: "guard:board",
    caughtBy: ["motion"],
    breaks: ["encoders", "cable"],
    inject: ({ motion }) => setUntilMended(motion.simulator, "cable", "unplugged"),
  },
  {
    ...BY_SUPERVISOR,
    name: "the disk fills",
    family: "execution",
    budgetS: BUDGET_S.journal,
    inject: (rig) => setUntilMended(rig, "diskFull", true),
  },
  {
    ...BY_SUPERVISOR,
    name: "the destination closes on the way",
    family: "planning",
    target: "gate:available-place",
    inject({ supervisor, layout }) {
      const placeId = layout.errand.stops.at(-1) ?? "";
      supervisor.setAvailability(placeId, false);
      return () => void supervisor.setAvailability(placeId, true);
    },
  },
  {
    ...BY_SUPERVISOR,
    name: "a reload forbids the destination",
    family: "planning",
    target: "gate:permitted-place",
    inject({ supervisor, layout }) {
      supervisor.reload(amended(layout.site, { places: { deny: layout.errand.stops.slice(-1) } }));
      return () => void supervisor.reload(layout.site);
    },
  },
  {
    name: "the follower asks for a wild speed",
    family: "execution",
    target: "guard:command",
    budgetS: BUDGET_S.request,
    caughtBy: ["motion"],
    inject({ sabotage, dice, layout }) {
      const topMps = layout.site.config.robot.max_speed_mps;
      const wildMps = dice.pick([1.05 * topMps, -2 * topMps, Infinity, Number.NaN]);
      return setUntilMended(sabotage, "distortCommand", (wheels) => ({ ...wheels, leftMps: wildMps }));
    },
  },
];
