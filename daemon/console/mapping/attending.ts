// What this page keeps telling the robot while it moves. If that ceases for any reason, the robot comes to rest.
import { type Signal, signal } from "@preact/signals";
import type { Refusal } from "../../core/contract/refusal.ts";
import type { HandMove } from "../../core/gate/mapping.ts";
import { call } from "../link/http.ts";
import { messageOf } from "../parts/helpers.ts";
import { besideButtons, sentence } from "../parts/wording.ts";

const ATTEND_EVERY_MS = 400;
const DRIVE_EVERY_MS = 60;

export const held: Signal<HandMove | undefined> = signal();
export const driveProblem: Signal<string | undefined> = signal();

const sleep = (ms: number): Promise<void> => new Promise((wake) => setTimeout(wake, ms));
const within = (ms: number): { signal: AbortSignal } => ({ signal: AbortSignal.timeout(ms) });

export function unlessRefused({ refusal }: { refusal: Refusal | null }): void {
  if (refusal) throw new Error(`${sentence(refusal.reason)} ${besideButtons(refusal)}`);
}

/** A page that nobody can see is not attended. */
async function attend(id: string): Promise<void> {
  driveProblem.value = undefined;
  for (let misses = 0; !document.hidden && misses < 3; await sleep(ATTEND_EVERY_MS)) {
    const view = await call("POST /mapping/attend", { id }, within(1000)).catch(() => undefined);
    if (view && view.outcome !== "under-way") return;
    misses = view ? 0 : misses + 1;
  }
}

export async function explore(): Promise<void> {
  const reply = await call("POST /mapping/explore", {});
  unlessRefused(reply);
  if (!reply.exploration) return;
  // A browser offers this only over TLS, or on the robot itself.
  const awake = navigator.wakeLock?.request().catch(() => undefined);
  void attend(reply.exploration.id).then(async () => (await awake)?.release());
}

let isSending = false;

/** One request at a time, so that none can overtake the one that lets go. */
export async function press(move: HandMove): Promise<void> {
  [held.value, driveProblem.value] = [move, undefined];
  if (isSending) return;
  isSending = true;
  try {
    for (let seenAtS: number | undefined, isLetGo = false; !isLetGo || held.value; ) {
      isLetGo = !held.value;
      const reply = await call("POST /mapping/drive", { move: held.value ?? null, seenAtS }, within(1000));
      unlessRefused(reply);
      if (seenAtS !== undefined && held.value) await sleep(DRIVE_EVERY_MS);
      seenAtS = reply.atS;
    }
  } catch (error) {
    [held.value, driveProblem.value] = [undefined, messageOf(error)];
  }
  isSending = false;
}

export function letGo(): void {
  held.value = undefined;
}

addEventListener("blur", letGo);
document.addEventListener("visibilitychange", letGo);
