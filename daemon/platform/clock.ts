import { setImmediate as nextTurn } from "node:timers/promises";
import { beginStep, currentStep } from "./steps.ts";

/** Seconds on the system's monotonic clock, which every process on the machine shares. */
export function monotonicS(): number {
  return Number(process.hrtime.bigint()) / 1e9;
}

export interface Clock {
  /** Monotonic, and the same clock as motion's. Every expiry is measured on it. */
  nowS(): number;
  /** The wall clock, which can step. */
  wallMs(): number;
  /** Lets in the messages that queued up while the caller was busy. */
  catchUp(): Promise<void>;
}

export const systemClock: Clock = {
  nowS: monotonicS,
  wallMs: () => Date.now(),
  async catchUp() {
    const step = currentStep();
    // The first turn may come before the event loop has polled.
    await nextTurn().then(() => nextTurn());
    if (step) beginStep(step);
  },
};

/** A calendar that is read once and then follows the monotonic clock, so that a step changes no age. */
export function steadyCalendar(clock: Clock): () => number {
  const originMs = clock.wallMs() - clock.nowS() * 1000;
  return () => Math.round(originMs + clock.nowS() * 1000);
}
