// The one event stream, and all that the page knows from it.

import { batch, computed, effect, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import type { EventData } from "../../api/http/event-stream.ts";
import { eventsIn } from "../../api/http/wire.ts";
import type { LidarView, Status } from "../../core/messages/status.ts";
import { HttpFailure, send } from "./http.ts";
import { token } from "./token.ts";

/** The daemon sends a heartbeat every second. A stream that runs this far behind is as bad as a silent one. */
const LONGEST_SILENCE_MS = 2500;
const RETRY_MS = 1000;

type Link =
  | { state: "connecting" | "live" }
  | { state: "unpaired"; refused: boolean }
  | { state: "lost"; heardAt: Date | undefined; reason: string | undefined };

export const link: Signal<Link> = signal({ state: "connecting" });
/** Set only while the link is live, so that no part of the page can show an old state. */
export const status: Signal<Status | undefined> = signal();
export const scan: Signal<LidarView | undefined> = signal();
/** These outlast a dropped link. */
export const you: Signal<Status["you"] | undefined> = signal();
export const isSimulated: Signal<boolean> = signal(false);
export const mapId: Signal<string | undefined> = signal();
export const journalSeq: Signal<number> = signal(0);

export const isLive: ReadonlySignal<boolean> = computed(() => status.value !== undefined);
export const isPoseKnown: ReadonlySignal<boolean> = computed(() => status.value?.poseTrusted ?? false);
export const hasLidar: ReadonlySignal<boolean> = computed(() => Boolean(status.value?.lidar));
export const isOperator: ReadonlySignal<boolean> = computed(() => you.value?.role === "operator");

function hear(name: string, data: unknown): void {
  if (name === "scan") scan.value = data as LidarView;
  if (name === "journal") journalSeq.value = (data as EventData<"journal">).seq;
  if (name !== "status") return;
  const fresh = data as Status;
  batch(() => {
    status.value = fresh;
    isSimulated.value = fresh.robot.simulated;
    // The config holds zones too.
    mapId.value = `${fresh.mapId} ${fresh.configId}`;
    if (JSON.stringify(fresh.you) !== JSON.stringify(you.value)) you.value = fresh.you;
    if (link.value.state !== "live") link.value = { state: "live" };
  });
}

function leave(next: Link): void {
  batch(() => {
    link.value = next;
    status.value = undefined;
    scan.value = undefined;
    if (next.state === "unpaired") you.value = undefined;
  });
}

/** Gives the error that ended it, if one did. */
async function listen(closing: AbortSignal, onEvent: () => void): Promise<unknown> {
  const attempt = new AbortController();
  const abort = (): void => attempt.abort();
  let silence = setTimeout(abort, LONGEST_SILENCE_MS);
  let leastLagMs = Infinity;
  closing.addEventListener("abort", abort);
  addEventListener("offline", abort);
  try {
    const response = await send("GET", "events?scans=true", undefined, { signal: attempt.signal });
    for await (const { type: name, data } of eventsIn(response)) {
      if (name === "heartbeat") {
        // The clocks differ by some fixed amount, so the quickest heartbeat so far is the measure of no delay.
        const lagMs = performance.now() - 1000 * (data as EventData<"heartbeat">).atS;
        leastLagMs = Math.min(leastLagMs, lagMs);
        if (lagMs > leastLagMs + LONGEST_SILENCE_MS) abort();
      }
      if (attempt.signal.aborted) return;
      clearTimeout(silence);
      silence = setTimeout(abort, LONGEST_SILENCE_MS);
      onEvent();
      hear(name, data);
    }
  } catch (error) {
    return error;
  } finally {
    abort();
    clearTimeout(silence);
    closing.removeEventListener("abort", abort);
    removeEventListener("offline", abort);
  }
}

async function follow(closing: AbortSignal): Promise<void> {
  let heardAt: Date | undefined;
  const onEvent = (): void => {
    heardAt = new Date();
  };
  while (!closing.aborted) {
    const error = await listen(closing, onEvent);
    if (closing.aborted) return;
    const failure = error instanceof HttpFailure ? error : undefined;
    if (failure?.status === 401) return leave({ state: "unpaired", refused: true });
    leave({ state: "lost", heardAt, reason: failure?.message });
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

/**
 * A hidden page lets go of its stream. Its timers stop, so it would wake showing old state; and a browser
 * opens only six connections to a host, so six idle tabs would leave none for a stop.
 */
export function stayConnected(): void {
  const isHidden = signal(document.hidden);
  document.addEventListener("visibilitychange", () => {
    isHidden.value = document.hidden;
  });
  effect(() => {
    leave(token.value ? { state: "connecting" } : { state: "unpaired", refused: false });
    if (!token.value || isHidden.value) return;
    const closing = new AbortController();
    void follow(closing.signal);
    return () => closing.abort();
  });
}
