import { type Signal, signal } from "@preact/signals";
import type { Reply } from "../../core/messages/replies.ts";
import { call } from "../link/http.ts";
import { messageOf } from "../parts/helpers.ts";
import { refusalText } from "../parts/wording.ts";

/** What this device last asked, where the status does not show the result. No `answer` means none yet. */
export const exchange: Signal<{ said?: string; answer?: string } | undefined> = signal();
export const typed: Signal<string> = signal("");
/** The place that was last tapped on the map. */
export const pickedId: Signal<string | undefined> = signal();
/** The proposal that is open, with its route on the map. */
export const reviewedId: Signal<string | undefined> = signal();

/** Questions, proposals, trips and stops are shown from the status, so they need no words of their own. */
function wordsFor({
  outcome,
  answer: given,
  refusal,
  proposal,
  options,
  duplicate,
}: Reply): string | undefined {
  // The answer to a refusal or a stop is worded for the terminal.
  const answer = refusal ? refusalText(refusal) : outcome === "stopped" ? "It stopped." : given;
  if (duplicate) return `It had arrived the first time, so nothing new was done. ${answer}`;
  if (outcome === "question") return options ? undefined : answer;
  if (outcome === "proposed") return proposal ? undefined : answer;
  return ["started", "queued", "stopped"].includes(outcome) ? undefined : answer;
}

/** Shows what comes of a request. Gives false if it may not have arrived. */
export async function converse(request: Promise<Reply>, said?: string): Promise<boolean> {
  const pending = { said };
  [exchange.value, pickedId.value] = [pending, undefined];
  const settle = (answer: string | undefined): void => {
    if (exchange.value === pending) exchange.value = answer === undefined ? undefined : { said, answer };
  };
  try {
    const reply = await request;
    if (reply.proposal) reviewedId.value = reply.proposal.id;
    settle(wordsFor(reply));
    return true;
  } catch (error) {
    settle(messageOf(error));
    return false;
  }
}

/** Sent again under the same key, an instruction that did arrive makes no second trip. */
let unanswered: { text: string; key: string } | undefined;

export async function ask(text: string): Promise<void> {
  const key =
    unanswered?.text === text ? unanswered.key : crypto.getRandomValues(new Uint32Array(4)).join("-");
  unanswered = undefined;
  if (await converse(call("POST /ask", { text }, { headers: { "Idempotency-Key": key } }), text)) return;
  unanswered = { text, key };
  typed.value ||= text;
}
