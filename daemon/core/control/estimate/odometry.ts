import type { WheelTravel } from "../../contract/encoders.ts";
import { distanceM, type Pose } from "../../geometry/geometry.ts";
import { movedLike, rolled, wrapRad } from "../../geometry/plane.ts";
import { PoseHistory } from "../../geometry/pose-history.ts";
import { Drift } from "./drift.ts";

const ORIGIN: Pose = { x: 0, y: 0, heading: 0 };

/** How far a fix moved the estimate. */
export interface Correction {
  shiftM: number;
  turnRad: number;
}

/** One reading of the encoders. */
export interface WheelSample {
  atS: number;
  pose: Pose;
}

/** Dead reckoning from the wheels, tied to the map by the last known position. */
export class Odometry {
  /** In the map's frame. */
  pose: Pose = ORIGIN;
  /** By the wheels alone. It never jumps, so it can relate a late reading to the present. */
  wheelPose: Pose = ORIGIN;
  drift: Drift = new Drift();
  newestSample: WheelSample | undefined;

  private readonly trackWidthM: number;
  private readonly history = new PoseHistory();

  constructor(trackWidthM: number) {
    this.trackWidthM = trackWidthM;
  }

  /** Where a gyro has measured the turn, the wheels give only the distance. */
  roll(travel: WheelTravel, atS: number, gyroTurnRad: number | null = null): void {
    const apartM = travel.rightM - travel.leftM;
    const skidM = gyroTurnRad === null ? 0 : (apartM - gyroTurnRad * this.trackWidthM) / 2;
    const [leftM, rightM] = [travel.leftM + skidM, travel.rightM - skidM];
    this.pose = rolled(this.pose, leftM, rightM, this.trackWidthM);
    this.wheelPose = rolled(this.wheelPose, leftM, rightM, this.trackWidthM);
    this.drift.roll((leftM + rightM) / 2, (rightM - leftM) / this.trackWidthM);
    this.history.add(atS, this.wheelPose);
    this.newestSample = { atS, pose: this.wheelPose };
  }

  wheelPoseAt(atS: number): Pose {
    return this.history.poseAt(atS);
  }

  /** Takes `pose` as where the robot was at `atS`, and adds what the wheels have done since. */
  fix(pose: Pose, atS: number): Correction {
    const before = this.pose;
    this.pose = movedLike(pose, this.wheelPoseAt(atS), this.wheelPose);
    this.drift = new Drift();
    return {
      shiftM: distanceM(before, this.pose),
      turnRad: Math.abs(wrapRad(this.pose.heading - before.heading)),
    };
  }
}
