import { computed, effect, type Signal, signal } from "@preact/signals";
import type { Refusal } from "../../core/contract/refusal.ts";
import type { Reply } from "../../core/messages/replies.ts";
import type { Status } from "../../core/messages/status.ts";
import { call } from "../link/http.ts";
import { status } from "../link/live.ts";
import { dismissNews } from "../link/news.ts";
import { labelOf } from "../link/site-map.ts";
import { messageOf } from "../parts/helpers.ts";
import { sentence } from "../parts/wording.ts";

interface Asked {
  said?: string;
  /** Makes the same request again. */
  again?(): void;
}

/** A refusal is kept as data, so that what is said of its remedy can follow the robot's state. */
type Answered = { answer?: string; refusal?: Refusal; statusThen?: Status };

/** What this device last asked, where the status does not show the result. No `answer` means none yet. */
export const exchange: Signal<(Asked & Answered) | undefined> = signal();
export const typed: Signal<string> = signal("");
/** The place that was last tapped on the map. */
export const pickedId: Signal<string | undefined> = signal();
/** The proposal that is open, with its route on the map. */
export const reviewedId: Signal<string | undefined> = signal();

// A stop, or a wait for "Done", takes the top of the sheet from what was there.
const interruption = computed(() => {
  const { stop, trip } = status.value ?? {};
  return stop?.cause ?? (trip?.waiting?.mayEnd ? trip.waiting.stop.id : undefined);
});
effect(() => {
  if (interruption.value === undefined) return;
  pickedId.value = undefined;
  if (exchange.peek()?.answer) exchange.value = undefined;
});

/** Questions, proposals, trips, pauses and stops are shown from the status, so they need no words of their own. */
function wordsFor({
  outcome,
  answer: given,
  refusal,
  proposal,
  options,
  duplicate,
}: Reply): string | undefined {
  // The answer to a refusal or a stop is worded for the terminal.
  const answer = refusal ? sentence(refusal.reason) : outcome === "stopped" ? "It stopped." : given;
  if (duplicate) return `It had arrived the first time, so nothing new was done. ${answer}`;
  if (outcome === "question") return options ? undefined : answer;
  if (outcome === "proposed") return proposal ? undefined : answer;
  if (outcome === "paused") return answer.includes("?") ? answer : undefined;
  return ["started", "queued", "stopped", "continued"].includes(outcome) ? undefined : answer;
}

/** Shows what comes of a request. Gives false if it may not have arrived. */
export async function converse(request: Promise<Reply>, asked: Asked = {}): Promise<boolean> {
  const pending = { ...asked };
  dismissNews();
  [exchange.value, pickedId.value] = [pending, undefined];
  const settle = ({ answer, refusal }: Answered): void => {
    if (exchange.value === pending)
      exchange.value =
        answer === undefined ? undefined : { ...asked, answer, refusal, statusThen: status.value };
  };
  try {
    const reply = await request;
    if (reply.proposal) reviewedId.value = reply.proposal.id;
    settle({ answer: wordsFor(reply), refusal: reply.refusal });
    return true;
  } catch (error) {
    settle({ answer: messageOf(error) });
    return false;
  }
}

/** Sent again under the same key, an instruction that did arrive makes no second trip. */
let unanswered: { text: string; key: string } | undefined;

export async function ask(text: string): Promise<void> {
  const key =
    unanswered?.text === text ? unanswered.key : crypto.getRandomValues(new Uint32Array(4)).join("-");
  unanswered = undefined;
  const request = call("POST /ask", { text }, { headers: { "Idempotency-Key": key } });
  if (await converse(request, { said: text, again: () => ask(text) })) return;
  unanswered = { text, key };
  typed.value ||= text;
}

export function goTo(placeId: string): void {
  const request = call("POST /go", { goals: [{ place: placeId }] });
  void converse(request, { said: `Go to ${labelOf(placeId)}`, again: () => goTo(placeId) });
}
