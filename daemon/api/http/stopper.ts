import { setTimeout as sleep } from "node:timers/promises";
import type { Caller } from "../../core/contract/caller.ts";

const PAUSE_MS = 20;

/**
 * Passes a stop on at once. Those that come while it is in flight, or just after, share one more, so a
 * flood of stops is all answered without flooding motion. None is answered by a stop older than itself.
 */
export function sharingStops(stop: (caller: Caller) => Promise<void>): (caller: Caller) => Promise<void> {
  let busy: Promise<unknown> | undefined;
  let next: Promise<void> | undefined;
  const send = (caller: Caller): Promise<void> => {
    next = undefined;
    const sent = stop(caller);
    busy = Promise.allSettled([sent, sleep(PAUSE_MS)]).then(() => {
      if (!next) busy = undefined;
    });
    return sent;
  };
  return (caller) => {
    if (!busy) return send(caller);
    next ??= busy.then(() => send(caller));
    return next;
  };
}
