import { setTimeout as sleep } from "node:timers/promises";
import { ANONYMOUS, type Caller } from "../core/contract/caller.ts";
import { requestStop } from "../motion/stop-socket.ts";
import { messageOf } from "../platform/input-error.ts";
import type { Supervisor } from "../supervisor/supervisor.ts";

const PAUSE_MS = 20;

export class StopUnconfirmed extends Error {}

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

/** The supervisor deals with a motion that is frozen; only motion's own socket confirms the zero. */
export function confirmedStops(
  supervisor: Supervisor,
  stopSocket: string,
): (caller: Caller) => Promise<void> {
  return sharingStops(async (caller) => {
    const detail = `${caller === ANONYMOUS ? "someone with no token" : caller.name} asked it to stop`;
    supervisor.stop(detail, caller);
    await requestStop(stopSocket, detail).catch((error) => {
      throw new StopUnconfirmed(`${messageOf(error)} Cut the motor power if the robot moves.`);
    });
  });
}
