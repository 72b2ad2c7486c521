// Which of a person's notices are still news. All of them stay under "Your updates".
import { computed, effect, type ReadonlySignal, signal } from "@preact/signals";
import type { Notice, Status } from "../../core/messages/status.ts";
import { status } from "./live.ts";

const ARRIVAL_SHOWN_FOR_MS = 15_000;

/** These stay until they are dismissed or the person asks for something else, whatever comes after them. */
export const SETBACKS: Notice["kind"][] = ["cancelled", "gave-up", "not-driven", "battery", "help", "missed"];

/** What came before the page was opened is no news, but what came while the phone slept is. */
const seenSeq = signal<number>();
effect(() => {
  if (status.value) seenSeq.value = seenSeq.peek() ?? status.value.notices.at(-1)?.seq ?? 0;
});

export function dismissNews(): void {
  seenSeq.value = status.value?.notices.at(-1)?.seq ?? seenSeq.value;
}

const latest = computed(() => status.value?.notices.at(-1));
const arrivalSeq = computed(() => (latest.value?.kind === "arrived" ? latest.value.seq : undefined));
const oldArrivalSeq = signal<number>();
effect(() => {
  const seq = arrivalSeq.value;
  if (seq === undefined) return;
  const timer = setTimeout(() => {
    oldArrivalSeq.value = seq;
  }, ARRIVAL_SHOWN_FOR_MS);
  return () => clearTimeout(timer);
});

function stillHolds({ kind, id, seq }: Notice, now: Status): boolean {
  const { trip, queue, proposal, asking, state, you } = now;
  switch (kind) {
    case "arrived":
      return seq !== oldArrivalSeq.value && !proposal && !asking && trip?.requester !== you.name;
    case "stopped":
      return state === "disarmed";
    case "paused":
      return now.paused;
    case "recovering":
      return now.recovering;
    case "confirm":
      return queue.some((entry) => entry.id === id && entry.state === "unconfirmed");
    case "approve":
      return proposal !== null;
    default:
      return trip?.id === id && (kind === "waiting" || kind === "delivery") === (trip.waiting !== null);
  }
}

/** The last setback, and the latest other notice while it is true. */
export const news: ReadonlySignal<Notice[]> = computed(() => {
  const now = status.value;
  if (!now) return [];
  const unseen = now.notices.filter(({ seq }) => seq > (seenSeq.value ?? Infinity));
  const setback = unseen.findLast(({ kind }) => SETBACKS.includes(kind));
  return unseen.filter(
    (notice) => notice === setback || (notice === latest.value && stillHolds(notice, now)),
  );
});
