import type { Permit } from "../core/control/permit.ts";
import type { Stop } from "../core/control/stop.ts";
import type { CheckVerdicts, TripLimits } from "../core/gate/gate.ts";
import type { Approval, Proposal } from "../core/gate/proposal.ts";
import type { Moment } from "../core/gate/snapshot.ts";
import type { Assessment, Question } from "../core/risk/assessment.ts";
import type { Decision } from "../core/risk/decision-layer.ts";
import type { Point, Pose } from "../core/world/geometry.ts";

export type TripOutcome = "completed" | "cancelled" | "stopped" | "interrupted";

/** Why something was not done, and what to do about it. */
export interface Refusal {
  check: string;
  reason: string;
  remedy: string;
}

/** What the journal can hold. A change that old rows do not fit needs a migration. */
export type Entry =
  | { type: "started"; version: string }
  | { type: "reloaded"; changed: string[] }
  | { type: "model"; state: string; file?: string; sha256?: string; backend?: string; reason?: string }
  | { type: "armed"; armId: string; pose: Pose }
  | { type: "availability"; placeId: string; available: boolean }
  | { type: "instruction"; text: string; start: Point; question?: Question; resumes?: string }
  /** Every decision, also a question or a rejection. A renewed or resumed trip has no `assessment`. */
  | {
      type: "proposal";
      text: string;
      decision: Decision;
      plan: string[];
      assessment?: Assessment;
      trip?: Proposal;
      moment: Moment;
    }
  | { type: "approval"; approval: Approval }
  | ({ type: "refusal"; proposalId?: string; checks?: CheckVerdicts; moment?: Moment } & Refusal)
  | { type: "withdrawn"; proposalId: string; reason: string }
  | { type: "permit"; permit: Permit; checks: CheckVerdicts; moment: Moment }
  | { type: "revalidated"; added: TripLimits; checks: CheckVerdicts }
  | { type: "progress"; pose: Pose; speedMps: number }
  | { type: "hold"; detail: string }
  | { type: "hold-ended" }
  | { type: "arrival"; stopId: string; legIndex: number; pose: Pose }
  | { type: "trip-ended"; outcome: TripOutcome; remaining: string[] }
  | ({ type: "stop"; pose?: Pose; checks?: { name: string; verdict: string }[] } & Stop)
  /** One move of `jog` or `calibrate-wheels`, and what the encoders counted in it. */
  | { type: "manoeuvre"; permit: Permit }
  | { type: "manoeuvre-ended"; leftM: number; rightM: number }
  | { type: "stop-unconfirmed"; detail: string }
  /** Kept for requests that carry an id, so that a repeat gets the same answer. */
  | { type: "reply"; reply: unknown }
  /** Entries that were lost while the journal could not be written. */
  | { type: "gap"; lost: number };

export type EntryType = Entry["type"];

/** When an entry happened, what it belongs to, and what was in force. */
export interface Stamp {
  /** The wall clock, for people. It can step, so the order of entries is `seq`. */
  at: string;
  monotonicS: number;
  /** The instruction that the entry belongs to. */
  id: string | null;
  requestId: string | null;
  mapId: string;
  configId: string;
  modelId: string | null;
}

export type Stamped = Entry & Stamp;
export type Row<Type extends EntryType = EntryType> = Extract<Entry, { type: Type }> &
  Stamp & { seq: number };

export function rowsOfType<Type extends EntryType>(rows: Row[], type: Type): Row<Type>[] {
  return rows.filter((row) => row.type === type) as Row<Type>[];
}
