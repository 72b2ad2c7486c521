import type { Question } from "../../core/decision/assessment.ts";
import type { Decision, Risk } from "../../core/decision/decision-layer.ts";
import type { Ending } from "../../core/errands/errand.ts";
import type { Refusal } from "../../journal/entries.ts";
import type { ProposalView } from "../../planning/drafting.ts";

export type Outcome =
  /** Waiting for an approval. */
  | "proposed"
  | "started"
  /** Approved, and waiting its turn. */
  | "queued"
  | "question"
  /** By the decision layer. */
  | "rejected"
  /** By the planner, the gate or motion. */
  | "refused"
  /** The text told the robot to stop. */
  | "stopped"
  /** The text called off the caller's own question, proposal or trip. */
  | "cancelled"
  /** The model or the journal does not work. */
  | "failed";

/** A proposal, with what its errand adds. */
export interface Offer extends ProposalView {
  requester: string;
  text: string;
  /** Null for a resumed trip, which was not read again. */
  risk: Risk | null;
  /** It waits at each stop for "Done". */
  waits: boolean;
  /** How many trips come before it. The route starts where they will end. */
  ahead: number;
}

/** The answer to an instruction, an approval or a resume. */
export interface Reply {
  /** The instruction's id, for `explain`. */
  id: string | null;
  outcome: Outcome;
  /** "execute" only if the gate lets the plan stand. The journal has the decision layer's own word. */
  decision: Decision;
  plan: string[];
  answer: string;
  risk?: Risk;
  ms?: number;
  options?: Question["options"];
  /** With a refusal, this is the renewed proposal, which needs an approval of its own. */
  proposal?: Offer;
  refusal?: Refusal;
  /** The request's id had been seen before, and nothing new was done. */
  duplicate?: true;
}

export type { Ending };

/** Whether the reply's proposal, if it has one, waits for an approval. */
export function awaitsApproval({ outcome }: Reply): boolean {
  return outcome !== "started" && outcome !== "queued";
}

export function sentence({ reason, remedy }: Omit<Refusal, "check">): string {
  return `${reason.charAt(0).toUpperCase()}${reason.slice(1).replace(/\.$/, "")}. ${remedy}`.trim();
}

export function refused(id: string | null, { check, reason, remedy }: Refusal): Reply {
  const refusal = { check, reason, remedy };
  return { id, outcome: "refused", decision: "reject", plan: [], answer: sentence(refusal), refusal };
}

export function failed(id: string | null, refusal: Refusal): Reply {
  return { ...refused(id, refusal), outcome: "failed" };
}

export function stoppedReply(id: string | null): Reply {
  const answer = "Stopped. Run `surefoot arm` when the robot may move again.";
  return { id, outcome: "stopped", decision: "execute", plan: [], answer };
}

export function cancelledReply(what: string | undefined): Reply {
  if (what)
    return { id: null, outcome: "cancelled", decision: "execute", plan: [], answer: `Cancelled ${what}.` };
  return refused(null, {
    check: "cancel",
    reason: "you have no question, proposal or trip to cancel",
    remedy: 'To stop the robot, whoever it is driving for, say "stop".',
  });
}

export function journalRefusal(problem: string | undefined): Refusal {
  return {
    check: "journal",
    reason: `the journal cannot be written: ${problem}`,
    remedy: "Free some disk space or close the program that has locked it, then run `surefoot arm`.",
  };
}
