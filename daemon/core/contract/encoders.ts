import type { EncoderCounts } from "./board.ts";
import type { MotionLimits } from "./limits.ts";

export interface WheelTravel {
  leftM: number;
  rightM: number;
}

/** Nearer than this to zero, a restart of both counters cannot be told from driving back there. */
const RESTART_M = 0.02;

/** The travel between two readings, or a description of why no wheel could have made it. */
export function travelBetween(
  before: EncoderCounts,
  after: EncoderCounts,
  nowS: number,
  limits: MotionLimits,
): WheelTravel | { leap: string } {
  const { metresPerCount } = limits;
  const farthestM = Math.max(Math.abs(before.left), Math.abs(before.right)) * metresPerCount;
  if (after.left === 0 && after.right === 0 && farthestM > RESTART_M) {
    return { leap: "Both encoder counts went back to zero, as they do when the board restarts." };
  }
  // Generous, because a robot may be pushed, and the board's time-out ends any longer drive.
  const spanS = Math.min(nowS - before.atS, limits.board.commandTimeoutS + 1);
  const mostCounts = (Math.max(1, 3 * limits.topSpeedMps) * spanS) / metresPerCount + 2;
  const left = countsTurned(before.left, after.left, mostCounts);
  const right = countsTurned(before.right, after.right, mostCounts);
  if (left !== null && right !== null) {
    return { leftM: left * metresPerCount, rightM: right * metresPerCount };
  }
  const side = left === null ? "left" : "right";
  return { leap: `The ${side} encoder's count leapt from ${before[side]} to ${after[side]}.` };
}

/** Firmware differs in its counters' width and sign, so a wrap is known by its result. */
function countsTurned(before: number, after: number, mostCounts: number): number | null {
  const change = after - before;
  if (Math.abs(change) <= mostCounts) return change;
  const fitsSixteenBits = Math.min(before, after) >= -(2 ** 15) && Math.max(before, after) < 2 ** 16;
  const unwrapped = change - Math.sign(change) * 2 ** (fitsSixteenBits ? 16 : 32);
  return Math.abs(unwrapped) <= mostCounts ? unwrapped : null;
}
