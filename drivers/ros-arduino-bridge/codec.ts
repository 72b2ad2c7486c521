import type { BoardTraits, WheelSpeeds } from "../../daemon/core/control/board.ts";

/** The firmware's speed loop runs at this rate, and speeds are whole counts for each of its frames. */
const FRAMES_PER_S = 30;
/** It parses arguments into 16 bits, so a larger one changes sign. */
const LARGEST_ARGUMENT = 32_767;

export const ZERO_COMMAND: string = "m 0 0\r";
export const READ_COUNTS: string = "e\r";
export const READ_BAUD: string = "b\r";

export type Reply =
  | { kind: "ok" }
  | { kind: "counts"; left: number; right: number }
  | { kind: "baud"; baud: number }
  | { kind: "garbled" };

export function bridgeTraits(metresPerCount: number): BoardTraits {
  const speedStepMps = metresPerCount * FRAMES_PER_S;
  return {
    commandTimeoutS: 2,
    replyDelayS: 0.1,
    speedStepMps,
    largestSpeedMps: LARGEST_ARGUMENT * speedStepMps,
  };
}

/** Rounds towards zero, so as never to exceed a limit. A speed that cannot be sent stops both. */
export function encodeSpeeds(wheels: WheelSpeeds, speedStepMps: number): string {
  const left = countsPerFrame(wheels.leftMps, speedStepMps);
  const right = countsPerFrame(wheels.rightMps, speedStepMps);
  return left === null || right === null ? ZERO_COMMAND : `m ${left} ${right}\r`;
}

function countsPerFrame(speedMps: number, speedStepMps: number): number | null {
  // The nudge keeps an exact multiple of the step from falling to the one below.
  const counts = Math.trunc((speedMps / speedStepMps) * (1 + 1e-9));
  return Number.isFinite(speedMps) && Math.abs(counts) <= LARGEST_ARGUMENT ? counts : null;
}

/** There is no checksum, so only a line of exactly the right shape is believed. */
export function decodeReply(line: string): Reply {
  if (line === "OK") return { kind: "ok" };
  const counts = /^(-?\d{1,10}) (-?\d{1,10})$/.exec(line);
  if (counts) return { kind: "counts", left: Number(counts[1]), right: Number(counts[2]) };
  return /^\d{3,7}$/.test(line) ? { kind: "baud", baud: Number(line) } : { kind: "garbled" };
}
