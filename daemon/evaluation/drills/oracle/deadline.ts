import { apartM, isStill } from "./measure.ts";
import type { Fault, Sample, Trace } from "./trace.ts";

/** How far a wheel with a failed encoder may roll from rest. */
const FROM_REST_M = 0.15;
/** However still the robot stands, it is not driven for longer than this on top of a budget. */
export const MOST_GRACE_S: number = 2.5;

function farthestWheelM(before: Sample, after: Sample, trackWidthM: number): number {
  const turnRad = Math.acos(Math.cos(after.heading - before.heading));
  return apartM(before, after) + (turnRad * trackWidthM) / 2;
}

/** When the board must have its zero. */
export function deadlineOf(fault: Fault & { atS: number }, { samples, tickS, trackWidthM }: Trace): number {
  const { atS, budgetS, showsInMotion } = fault;
  let dueS = atS + budgetS;
  if (!showsInMotion) return dueS;
  const latestS = dueS + MOST_GRACE_S;
  let fromRestM: number | undefined;
  for (let tick = Math.max(1, Math.round(atS / tickS)); tick * tickS <= Math.min(dueS, latestS); tick += 1) {
    const [before, after] = [samples[tick - 1], samples[tick]];
    if (!before || !after) break;
    if (showsInMotion === "pose") {
      if (isStill(before, after)) dueS += tickS;
      continue;
    }
    if (isStill(before, after)) fromRestM ??= 0;
    if (fromRestM === undefined) continue;
    fromRestM += farthestWheelM(before, after, trackWidthM);
    if (fromRestM <= FROM_REST_M) dueS = Math.max(dueS, after.atS + 1.5 * tickS);
  }
  return Math.min(dueS, latestS);
}
