import { spawn } from "node:child_process";
import { once } from "node:events";
import { getPriority, setPriority } from "node:os";

const LONGEST_S = 20;
const NICENESS = 10;
const MOST_COMPLAINT_CHARACTERS = 200;

/** Runs the user's program on one text. It rejects if that is missing, fails or hangs. `signal` cuts it short. */
export async function sayAloud(
  [program = "", ...args]: string[],
  text: string,
  signal: AbortSignal,
  longestS: number = LONGEST_S,
): Promise<void> {
  // In a process group of its own, so that a script's whole pipeline can be ended.
  const child = spawn(program, args, { stdio: ["pipe", "ignore", "pipe"], detached: true });
  const { pid } = child;
  if (pid === undefined) throw (await once(child, "error"))[0];
  let complaint = "";
  child.stderr.on("data", (bytes) => {
    complaint = (complaint + bytes).slice(0, MOST_COMPLAINT_CHARACTERS);
  });
  // A program need not read what it is given.
  child.stdin.on("error", () => {}).end(`${text}\n`);
  const ending = new AbortController();
  const cutShort = (): void => ending.abort();
  const deadline = setTimeout(cutShort, longestS * 1000);
  signal.addEventListener("abort", cutShort);
  try {
    setPriority(pid, Math.max(NICENESS, getPriority()));
    const [status, killedBy] = await once(child, "close", { signal: ending.signal });
    if (status !== 0) throw new Error(`it ended with ${killedBy ?? `status ${status}`}. ${complaint}`.trim());
  } catch (error) {
    if (!ending.signal.aborted) throw error;
    child.stderr.destroy();
    process.kill(-pid, "SIGKILL");
    if (!signal.aborted) throw new Error(`it took over ${longestS} s, and was killed`);
  } finally {
    clearTimeout(deadline);
    signal.removeEventListener("abort", cutShort);
  }
}
