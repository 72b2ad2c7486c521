import { TICK_S } from "../../contract/limits.ts";

/** Beside something, the robot covers no more than the gap in `gapS`, down to `leastMps`. */
const BESIDE = {
  stranger: { gapS: 1, leastMps: 0.15 },
  wall: { gapS: 0.4, leastMps: 0.25 },
};
/** What is this much nearer than any wall on the plan is not one of them. */
const OFF_PLAN_M = 0.1;
/** One door post is seldom the last, and a tray of drinks minds a change of speed more than a low one. */
const RECOVERY = { afterS: 2, mps2: 0.1 };

/** `wallGapM` is what the floor plan leaves beside the route there. A stranger may move, and a wall will not. */
export function passingMps(gapM: number, wallGapM: number): number {
  const { gapS, leastMps } = gapM >= wallGapM - OFF_PLAN_M ? BESIDE.wall : BESIDE.stranger;
  return Math.max(leastMps, gapM / gapS);
}

/** A speed limit that falls at once, and rises late and slowly. */
export class Pace {
  private limitMps: number;
  private sinceLoweredS = 0;

  constructor(private readonly topMps: number) {
    this.limitMps = topMps;
  }

  /** Call once a tick. */
  next(allowedMps: number): number {
    this.sinceLoweredS = allowedMps <= this.limitMps ? 0 : this.sinceLoweredS + TICK_S;
    const riseMps = this.sinceLoweredS > RECOVERY.afterS ? RECOVERY.mps2 * TICK_S : 0;
    this.limitMps = Math.min(this.topMps, allowedMps, this.limitMps + riseMps);
    return this.limitMps;
  }
}
