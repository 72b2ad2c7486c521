import type { Reply } from "../../core/messages/replies.ts";
import type { Refusal } from "../../journal/entries.ts";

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
