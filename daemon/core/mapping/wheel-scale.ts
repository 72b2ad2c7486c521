import type { Pose } from "../geometry/geometry.ts";
import type { Matrix } from "./matrix.ts";

/** The wheels are believed as if they had been right for this far. */
const TRUST_M = 3;
/** Old travel fades over this distance, since floors and loads change. */
const MEMORY_M = 100;
/** Only matches that fix the robot's progress this well can teach. */
const FIXED_M = 0.04;
/** A step that is further out than this is a slip or a stall. */
const SLIP = { m: 0.05, share: 0.3 };

/** Learns how far the robot goes for each metre that its wheels report. A bare corridor has no other measure. */
export class WheelScale {
  private rolledM = TRUST_M;
  private goneM = TRUST_M;
  private wasFixed = false;

  corrected({ x, y, heading }: Pose): Pose {
    const scale = this.goneM / this.rolledM;
    return { x: scale * x, y: scale * y, heading };
  }

  /** `information` is that of the match at the end of the step. */
  learn(rolled: Pose, gone: Pose, information: Matrix): void {
    const isFixed = information[0] > FIXED_M ** -2;
    const isSound = Math.abs(gone.x - rolled.x) < SLIP.m + SLIP.share * Math.abs(rolled.x);
    if (isFixed && this.wasFixed && isSound) {
      const kept = Math.exp(-Math.abs(rolled.x) / MEMORY_M);
      this.rolledM = kept * this.rolledM + Math.abs(rolled.x);
      this.goneM = kept * this.goneM + Math.sign(rolled.x) * gone.x;
    }
    this.wasFixed = isFixed;
  }
}
