import type { WheelSpeeds } from "../contract/board.ts";
import type { PermitRun } from "./follow/permit-run.ts";
import { type GuardVerdict, guard } from "./guard/guard.ts";
import type { GuardFacts } from "./guard/guard-facts.ts";

/** The two decisions of a tick: what the wheels should do, and whether they may. */
export interface Control {
  steer(run: PermitRun, ...state: Parameters<PermitRun["steer"]>): WheelSpeeds;
  guard(facts: GuardFacts): GuardVerdict;
}

export const CONTROL: Control = { steer: (run, ...state) => run.steer(...state), guard };
