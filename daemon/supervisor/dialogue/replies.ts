import type { Refusal } from "../../core/contract/refusal.ts";
import { refusalOf } from "../../core/contract/refusal.ts";
import { commandOf, firstThen } from "../../core/contract/remedy.ts";
import type { Reply } from "../../core/messages/replies.ts";

/** Whether the reply's proposal, if it has one, waits for an approval. */
export function awaitsApproval({ outcome }: Reply): boolean {
  return outcome !== "started" && outcome !== "queued";
}

export function sentence({ reason, remedy }: Omit<Refusal, "check">): string {
  return `${reason.charAt(0).toUpperCase()}${reason.slice(1).replace(/\.$/, "")}. ${remedy}`.trim();
}

/** The same without the command, for where that does not apply: a phone, or bring-up. */
export function plainSentence(refusal: Omit<Refusal, "check">): string {
  return sentence({ reason: refusal.reason, remedy: refusal.advice ?? refusal.remedy });
}

export function refused(id: string | null, source: Refusal): Reply {
  const refusal = refusalOf(source);
  return { id, outcome: "refused", decision: "reject", plan: [], answer: sentence(refusal), refusal };
}

export function failed(id: string | null, refusal: Refusal): Reply {
  return { ...refused(id, refusal), outcome: "failed" };
}

export function stoppedReply(id: string | null): Reply {
  const answer = `Stopped. Run ${commandOf("arm")} when the robot may move again.`;
  return { id, outcome: "stopped", decision: "execute", plan: [], answer };
}

export function pausedReply(id: string | null, isSure = true): Reply {
  const answer = isSure
    ? 'Paused. Say "carry on" when it may go on.'
    : 'Paused, in case you meant that. Did you? Say "carry on" if not, or "stop" to disarm it.';
  return { id, outcome: "paused", decision: "execute", plan: [], answer };
}

export function continuedReply(wasPaused: boolean, isDisarmed: boolean): Reply {
  const done = wasPaused ? "The pause is over." : "It was not paused.";
  const answer = isDisarmed ? `${done} The robot is disarmed.` : done;
  return { id: null, outcome: "continued", decision: "execute", plan: [], answer };
}

export function declinedReply(id: string): Reply {
  return { id, outcome: "rejected", decision: "reject", plan: [], answer: "All right." };
}

export function whereToReply(): Reply {
  const answer = 'Where to? Say "take this to" and the place.';
  return { id: null, outcome: "answered", decision: "clarify", plan: [], answer };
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
    ...firstThen("Free some disk space or close the program that has locked it", "arm"),
  };
}
