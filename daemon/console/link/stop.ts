import { type Signal, signal } from "@preact/signals";
import { send } from "./http.ts";

const CONFIRMED_WITHIN_MS = 1500;
const ATTEMPTS = 4;
const RESEND_MS = 400;
const SHOWN_FOR_MS = 8000;

export const stopResult: Signal<"stopped" | "failed" | undefined> = signal();

let timer: ReturnType<typeof setTimeout> | undefined;
let press = new AbortController();

function show(result: typeof stopResult.value): void {
  clearTimeout(timer);
  timer = undefined;
  stopResult.value = result;
  // Someone may arm it again, so this good news must not stay up.
  if (result === "stopped") timer = setTimeout(() => show(undefined), SHOWN_FOR_MS);
}

/**
 * It is sent a few times, since a connection that died in a change of network takes a request and never answers.
 * A late stop is reported as failed, but left to get through if it can.
 */
export function stopRobot(): void {
  if (stopResult.value === "stopped") show(undefined);
  timer ??= setTimeout(() => show("failed"), CONFIRMED_WITHIN_MS);
  // An earlier press gives up its connections, of which a browser has only six.
  press.abort();
  press = new AbortController();
  const mine = press;
  const attempt = async (left: number): Promise<void> => {
    if (mine.signal.aborted) return;
    if (left > 1) setTimeout(() => attempt(left - 1), RESEND_MS);
    const isConfirmed = await send("POST", "stop", {}, { signal: mine.signal }).then(
      () => true,
      () => false,
    );
    if (mine.signal.aborted) return;
    show(isConfirmed ? "stopped" : "failed");
    if (isConfirmed) mine.abort();
  };
  void attempt(ATTEMPTS);
}

/** Someone who asked it to wait must not see it drive on, so a pause that does not get through becomes a stop. */
export function pauseRobot(): void {
  send("POST", "pause", {}, { signal: AbortSignal.timeout(CONFIRMED_WITHIN_MS) }).catch(stopRobot);
}

/** In the capture phase, so that it works whatever has the focus. */
export function stopOnEscape(): void {
  const listener = (event: KeyboardEvent): void => {
    if (event.key === "Escape" && !event.repeat) stopRobot();
  };
  addEventListener("keydown", listener, { capture: true });
}
