import type { Permit } from "../core/contract/permit.ts";
import type { Stop } from "../core/contract/stop.ts";
import type { CheckVerdicts, TripLimits } from "../core/gate/gate.ts";
import type { Approval, Proposal } from "../core/gate/proposal.ts";
import type { Moment } from "../core/gate/snapshot.ts";
import type { Point, Pose } from "../core/geometry/geometry.ts";
import type { Assessment, Question } from "../core/risk/assessment.ts";
import type { Decision } from "../core/risk/decision-layer.ts";

export type TripOutcome = "completed" | "cancelled" | "stopped" | "interrupted" | "gave-up";

export type NoticeKind =
  | ("started" | "arrived" | "waiting" | "detour" | "gave-up" | "not-driven" | "cancelled" | "stopped")
  | ("approve" | "confirm" | "question" | "home" | "battery");

/** Why something was not done, and what to do about it. */
export interface Refusal {
  check: string;
  reason: string;
  remedy: string;
}

/** What the journal can hold. A change that old rows do not fit needs a migration. `by` is a caller's name. */
export type Entry =
  | { type: "started"; version: string }
  | { type: "reloaded"; changed: string[] }
  | { type: "model"; state: string; file?: string; sha256?: string; backend?: string; reason?: string }
  | { type: "armed"; armId: string; pose: Pose; by?: string }
  | { type: "availability"; placeId: string; available: boolean }
  | { type: "charger"; pluggedIn: boolean; by: string }
  | {
      type: "instruction";
      text: string;
      start: Point;
      by?: string;
      /** The speaker's place. */
      here?: string;
      question?: Question;
      chosen?: string | true;
      resumes?: string;
      /** Whose trip it is, where an operator resumed it for them. */
      requester?: string;
    }
  /** Every decision, also a question or a rejection. A renewed or resumed trip has no `assessment`. */
  | {
      type: "proposal";
      text: string;
      decision: Decision;
      plan: string[];
      assessment?: Assessment;
      trip?: Proposal;
      carrying?: boolean;
      stopPositions?: (Point | null)[];
      /** How many trips came before it. If any did, `moment` has the pose that they would end in. */
      ahead?: number;
      moment: Moment;
    }
  | { type: "approval"; approval: Approval }
  | ({ type: "refusal"; proposalId?: string; checks?: CheckVerdicts; moment?: Moment } & Refusal)
  | { type: "withdrawn"; proposalId: string; reason: string; by?: string }
  | { type: "queued"; proposalId: string; ahead: number }
  /** After a stop or a restart, a queued trip is still wanted. */
  | { type: "confirmed"; by: string }
  | { type: "permit"; permit: Permit; checks: CheckVerdicts; moment: Moment }
  | { type: "revalidated"; added: TripLimits; checks: CheckVerdicts }
  | { type: "progress"; pose: Pose; speedMps: number }
  | { type: "hold"; detail: string }
  | { type: "hold-ended" }
  | { type: "arrival"; stopId: string; legIndex: number; pose: Pose }
  | { type: "detour"; count: number }
  | { type: "waiting"; stopId: string }
  /** Without `by`, the time ran out. */
  | { type: "wait-ended"; stopId: string; by?: string }
  /** One for each instruction that was driven, however many permits that took. */
  | {
      type: "trip-ended";
      outcome: TripOutcome;
      remaining: string[];
      distanceM?: number;
      reason?: string;
      by?: string;
    }
  | { type: "notice"; to: string; kind: NoticeKind; text: string }
  | ({ type: "stop"; by?: string; pose?: Pose; checks?: { name: string; verdict: string }[] } & Stop)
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
