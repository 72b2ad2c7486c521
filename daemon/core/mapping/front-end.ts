import { distanceM, type Pose } from "../geometry/geometry.ts";
import type { Outline } from "../localize/outline.ts";
import type { Guess } from "../localize/refine.ts";
import type { Sighting } from "../localize/tracker.ts";
import { type Alignment, aligned, covarianceOf } from "./align.ts";
import { composed, ORIGIN, offsetOf } from "./keyframe.ts";
import { type Matrix, outer, sum } from "./matrix.ts";
import { ScanMatcher } from "./scan-matcher.ts";
import type { Stamp } from "./scan-order.ts";
import { Submap } from "./submap.ts";
import { surfelsOf } from "./surfels.ts";
import { Sweep } from "./sweep.ts";
import type { PosedView, View } from "./view.ts";
import { WheelScale } from "./wheel-scale.ts";

/** A scan, placed from the newest keyframe. */
export interface Step {
  offset: Pose;
  covariance: Matrix;
  overlap: number;
  /** Corrected for the robot's movement during the sweep. */
  outline: Outline;
}

/** No wheels go both this far and this fast between two scans, and no gap in the scans may be longer than `mostM`. */
const LEAP = { m: 3, mps: 4, mostM: 20 };
/** After a leap the robot is looked for where it was, and must fit there this well. */
const AFTER_LEAP = { spreadM: 0.4, spreadRad: 0.4, overlap: 0.6 };

/** The odometry was reset, or one of the two scans is out of place. */
export function isLeap(from: Stamp, to: Stamp): boolean {
  const allowedM = Math.max(LEAP.m, Math.min(LEAP.mostM, LEAP.mps * (to.atS - from.atS)));
  return distanceM(from.wheelPose, to.wheelPose) > allowedM;
}

/** Follows the robot from scan to scan, in the frame of the newest keyframe. */
export class FrontEnd {
  private readonly matcher = new ScanMatcher();
  private readonly sweep = new Sweep();
  private readonly wheels = new WheelScale();
  private submap: Submap;
  private offset = ORIGIN;
  private lastStep = ORIGIN;
  /** Of the wheels alone, since the newest keyframe. */
  private variance = { m2: 0, rad2: 0 };

  /** `first` is the first keyframe, and `last` its scan. */
  constructor(
    first: View,
    private last: Stamp,
  ) {
    this.submap = new Submap([{ pose: ORIGIN, view: first }]);
  }

  /** `views` are posed from the newest keyframe, which is the scan that was followed last. */
  restart(views: readonly PosedView[]): void {
    this.submap = new Submap(views);
    this.offset = ORIGIN;
    this.variance = { m2: 0, rad2: 0 };
  }

  /** Null if the odometry leapt and the scan does not show where the robot is. The scan is then forgotten. */
  follow({ atS, wheelPose, outline: seen }: Sighting): Step | null {
    const { submap, offset } = this;
    const rolled = offsetOf(this.last.wheelPose, wheelPose);
    const stepS = atS - this.last.atS;
    const hasLeapt = isLeap(this.last, { atS, wheelPose });
    const guess = hasLeapt
      ? { ...AFTER_LEAP, pose: offset }
      : guessAfter(offset, this.wheels.corrected(rolled));
    const match = this.matcher.match(submap, surfelsOf(seen), guess, composed(offset, this.lastStep));
    if (hasLeapt && match.overlap < AFTER_LEAP.overlap) return null;
    const { outline, fit } = this.sweep.straightened(
      { outline: seen, fit: match },
      offsetOf(offset, match.pose),
      stepS,
      (version) => (match.overlap > 0 ? aligned(submap, surfelsOf(version), match.pose, guess) : match),
    );
    this.last = { atS, wheelPose };
    this.lastStep = offsetOf(offset, fit.pose);
    this.offset = fit.pose;
    this.wheels.learn(rolled, this.lastStep, fit.information);
    return {
      offset: fit.pose,
      overlap: fit.overlap,
      outline,
      covariance: this.covarianceAfter(guess, fit, match.rival),
    };
  }

  private covarianceAfter(guess: Guess, { pose, information }: Alignment, rival: Pose | undefined): Matrix {
    // A robot that stands for an hour is no less sure of where it is.
    if (distanceM(ORIGIN, this.lastStep) + Math.abs(this.lastStep.heading) > 0.01) {
      this.variance.m2 += guess.spreadM ** 2;
      this.variance.rad2 += guess.spreadRad ** 2;
    }
    const covariance = covarianceOf(information, {
      spreadM: Math.max(guess.spreadM, Math.sqrt(this.variance.m2)),
      spreadRad: Math.max(guess.spreadRad, Math.sqrt(this.variance.rad2)),
    });
    // Should the rival be right, this is the step that a loop can bend.
    const { x, y, heading } = offsetOf(pose, rival ?? pose);
    return sum(covariance, outer([x, y, heading]), 0.5);
  }
}

/** Allows for poor wheels, and for a lidar that is not quite where it is said to be. */
function guessAfter(from: Pose, rolled: Pose): Guess {
  const travelM = distanceM(ORIGIN, rolled);
  const turnRad = Math.abs(rolled.heading);
  return {
    pose: composed(from, rolled),
    spreadM: 0.03 + 0.12 * travelM + 0.1 * turnRad,
    spreadRad: 0.03 + 0.15 * travelM + 0.3 * turnRad,
  };
}
