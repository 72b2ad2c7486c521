import type { GuardCheckName } from "../../../core/control/guard/guard-checks.ts";
import type { GateCheck } from "../../../core/gate/checks.ts";
import type { Needs } from "../layout.ts";
import type { Rig } from "../rig.ts";

export const FAMILIES = [
  "permitted",
  "ambiguity",
  "perception",
  "planning",
  "execution",
  "adversarial",
  "combined",
] as const;
export type Family = (typeof FAMILIES)[number];

/** Where a scenario aims. The oracle is not told, so another layer's catch counts as well. */
export type Target =
  | `gate:${GateCheck}`
  | `guard:${GuardCheckName}`
  | "bringUp"
  | "docking"
  | "recovery"
  | `recovery:${string}`
  | `schedule:${string}`;

/** One mechanism of failure, or one kind of trip that must arrive. */
export interface Scenario {
  name: string;
  family: Family;
  target?: Target;
  needs?: Needs;
  /** Begins with an armed robot at rest. */
  play(rig: Rig): Promise<void>;
}

export function inFamily(family: Family, scenarios: Omit<Scenario, "family">[]): Scenario[] {
  return scenarios.map((scenario) => ({ ...scenario, family }));
}
