// The entries of the journal that change an errand. `by` is a caller's name.
import type { Permit } from "../contract/permit.ts";
import type { Refusal } from "../contract/refusal.ts";
import type { Stop } from "../contract/stop.ts";
import type { Assessment, Question } from "../decision/assessment.ts";
import type { Decision } from "../decision/decision-layer.ts";
import type { CheckVerdicts } from "../gate/gate.ts";
import type { Approval, Proposal, Rule } from "../gate/proposal.ts";
import type { Moment } from "../gate/snapshot.ts";
import type { Point, Pose } from "../geometry/geometry.ts";
import type { Terms, TripOutcome, Utterance } from "./errand.ts";
import type { Step, Wait } from "./steps.ts";

export type ErrandEvent =
  | ({
      type: "instruction";
      by?: string;
      resumes?: string;
      /** Whose trip it is, where an operator resumed it for them. */
      requester?: string;
      /** A rule covers it, so it needs no reading or approval. It starts at once, unless it is queued. */
      standing?: { rule: Rule; steps: Step[]; terms?: Terms; scheduleId?: string; isQueued?: boolean };
      /** The other errands that were open, so that a restart need not search for them. */
      open?: string[];
    } & Utterance)
  /** Every decision, also a question or a rejection. A renewed or resumed trip has no `assessment`. */
  | {
      type: "proposal";
      text: string;
      decision: Decision;
      plan: string[];
      assessment?: Assessment | undefined;
      trip?: Proposal | undefined;
      /** The whole errand's. A route for a part of it has none. */
      steps?: Step[];
      terms?: Terms;
      isUrgent?: boolean | undefined;
      /** It waits for a person's approval. */
      offered?: "asked" | "unasked" | undefined;
      homeM?: number | undefined;
      carrying?: boolean;
      stopPositions?: (Point | null)[];
      /** How many trips came before it. If any did, `moment` has the pose that they would end in. */
      ahead?: number;
      moment: Moment;
    }
  | { type: "approval"; approval: Approval }
  | ({
      type: "refusal";
      proposalId?: string;
      checks?: CheckVerdicts;
      moment?: Moment;
      /** Another proposal follows. */
      renewed?: boolean;
    } & Refusal)
  | {
      type: "withdrawn";
      proposalId: string;
      reason: string;
      by?: string | undefined;
      renewed?: boolean;
      /** By its turn, the instruction needed this question. */
      asks?: { question: Question; text: string } | undefined;
    }
  /** Ends an errand that has no proposal to withdraw: a question, or a trip that was cut short. */
  | { type: "dropped"; reason: string; by?: string | undefined }
  | { type: "queued"; proposalId: string; ahead: number; precedence?: number }
  | { type: "promoted"; precedence: number }
  /** The instruction was a yes to a later trip, whose runs are errands of their own. */
  | { type: "scheduled"; by: string }
  | { type: "unconfirmed"; cause: "stopped" | "restarted" }
  /** After a stop or a restart, a queued trip is still wanted. */
  | { type: "confirmed"; by: string; armId?: string }
  /** The robot has armed itself again after a passing fault, and the errand's approval stands. */
  | { type: "recovered"; armId: string }
  | { type: "turn" }
  | { type: "permit"; permit: Permit; checks: CheckVerdicts; moment: Moment }
  | { type: "arrival"; stopId: string; legIndex: number; pose: Pose }
  | { type: "docked" }
  | { type: "waiting"; stopId: string; purpose?: Wait["purpose"] }
  /** Without `by`, the time ran out. */
  | { type: "wait-ended"; stopId: string; by?: string | undefined }
  | ({ type: "stop"; by?: string; pose?: Pose; checks?: { name: string; verdict: string }[] } & Stop)
  /** One for each instruction that was driven, however many permits that took. */
  | {
      type: "trip-ended";
      outcome: TripOutcome;
      remaining: string[];
      distanceM?: number | undefined;
      reason?: string | undefined;
      by?: string | undefined;
    };

export type EventOf<Type extends ErrandEvent["type"]> = Extract<ErrandEvent, { type: Type }>;

/** An event, with its time on the monotonic clock of the run that wrote it. */
export type TimedEvent = ErrandEvent & { monotonicS: number };
