import { type Signal, signal } from "@preact/signals";
import { HttpFailure, send } from "./http.ts";
import { keepToken, token } from "./token.ts";

const ANSWER_WITHIN_MS = 5000;
const RETRY_MS = 1000;

/** What became of the last pairing link, unless it was taken. */
export const pairingLink: Signal<"retrying" | "refused" | undefined> = signal();
let newestGiven: string | undefined;

/** From a pairing link, or the token alone. */
export function tokenIn(text: string): string | undefined {
  return /(?:^|#token=)([\w.~-]+)$/.exec(text.trim())?.[1];
}

/** Only the daemon's own word refuses a token. Any other failure says nothing about it. */
async function check(given: string): Promise<typeof pairingLink.value> {
  const headers = { Authorization: `Bearer ${given}` };
  try {
    await send("GET", "me", undefined, { headers, signal: AbortSignal.timeout(ANSWER_WITHIN_MS) });
    return undefined;
  } catch (error) {
    return error instanceof HttpFailure && error.status === 401 ? "refused" : "retrying";
  }
}

async function tryToken(given: string): Promise<void> {
  // An old QR code, or a link on another page, must not cost the device a token that works.
  const result = token.value ? await check(given) : undefined;
  if (given !== newestGiven) return;
  pairingLink.value = result;
  if (result === "retrying") return void setTimeout(() => tryToken(given), RETRY_MS);
  if (result === undefined) keepToken(given);
  if (tokenIn(location.hash) === given) history.replaceState(null, "", location.pathname);
}

/** The token stays in the address until it is settled, for a reload, and then leaves, so that it is not passed on. */
export function takeTokenFromAddress(): void {
  const given = tokenIn(location.hash);
  if (given === undefined) return;
  newestGiven = given;
  void tryToken(given);
}
