import type { WheelSpeeds } from "../../contract/board.ts";
import type { InputSource } from "../../contract/inputs.ts";
import type { MotionLimits } from "../../contract/limits.ts";
import type { Leg } from "../../contract/permit.ts";
import type { Pose } from "../../geometry/geometry.ts";
import type { SourceHealth } from "../estimate/freshness.ts";
import type { LidarEvidence } from "../estimate/lidar-watch.ts";
import type { Correction } from "../estimate/odometry.ts";
import type { WheelEvidence } from "../estimate/wheel-watch.ts";
import type { Bounds } from "../follow/speed-cap.ts";

export interface TripFacts {
  /** The command that will go to the board if the guard allows it. */
  command: WheelSpeeds;
  leg: Leg;
  bounds: Bounds;
  expiresInS: number;
  tickGapS: number;
  leaseAgeS: number;
  freeAheadM: number;
  obstacleCapMps: number;
}

/** Plain data: all that the guard may look at in one tick. */
export interface GuardFacts {
  limits: MotionLimits;
  boardProblem: string | null;
  /** Infinite before the first reading. */
  countsAgeS: number;
  encoderLeap: string | null;
  wheels: WheelEvidence;
  /** Undefined for a source that the config does not list. */
  inputs: Record<InputSource, SourceHealth | undefined>;
  /** Undefined for a robot with no lidar. */
  lidar: LidarEvidence | undefined;
  emergencyStopPressed: boolean;
  bumperPressed: boolean;
  pose: Pose;
  travelSinceFixM: number;
  driftM: number;
  /** What this tick's position fixes did to the pose, and the drift that could excuse it. */
  correction: (Correction & { driftM: number }) | null;
  /** Null while the robot is armed and idle. */
  trip: TripFacts | null;
}
