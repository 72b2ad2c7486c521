import type { ObstaclesConfig } from "../../contract/inputs.ts";
import { type MotionLimits, speedToStopWithinMps, stoppingDistanceM } from "../../contract/limits.ts";
import type { Leg } from "../../contract/permit.ts";
import type { Point } from "../../geometry/geometry.ts";
import { movedLike, pointOnBearing } from "../../geometry/plane.ts";
import type { ObstacleBuffer } from "../estimate/obstacle-buffer.ts";
import type { Odometry } from "../estimate/odometry.ts";
import { passingMps } from "./pace.ts";
import { clearanceOn } from "./route-clearance.ts";

/** How far past the end of a stretch, or its braking distance, the robot might roll. */
const OVERRUN_M = 0.03;
/** A hold ends only once the way is this much longer than it need be. Else noise in a range would end it. */
const CLEARED_BY_M = 0.1;
/** How far along the route the walls may be that are nearest to the robot now. */
const WALLS_AHEAD_M = 0.6;

/** What the things round the robot allow it. */
export interface WayAhead {
  freeM: number;
  /** The highest speed from which it can still hold short of what is in its way. */
  holdCapMps: number;
  /** The speed at which to pass what is beside its way. */
  passingMps: number;
}

export const OPEN_WAY: WayAhead = {
  freeM: Number.POSITIVE_INFINITY,
  holdCapMps: Number.POSITIVE_INFINITY,
  passingMps: Number.POSITIVE_INFINITY,
};

export interface Intention {
  /** How far the robot means to drive before it next stands still. */
  intendedTravelM: number;
  holding: boolean;
  leg: Leg;
  /** Points on the map that it will pass in the next `lengthM`. None means straight on. */
  pointsAhead(lengthM: number): Point[];
}

type Frames = Pick<Odometry, "pose" | "wheelPose">;

export interface Surroundings {
  obstacleBuffer: ObstacleBuffer;
  odometry: Frames;
}

/** It looks along the route, so the wall beyond a bend and the posts of a door are not in the way. */
export function wayAhead(
  intention: Intention,
  { obstacleBuffer, odometry }: Surroundings,
  speedMps: number,
  sensor: ObstaclesConfig,
  limits: MotionLimits,
): WayAhead {
  const { wheelPose } = odometry;
  const { reactionS, slowing, braking, topSpeedMps, crawlSpeedMps } = limits;
  const delayS = sensor.max_age_s + reactionS;
  const gapM = sensor.hold_distance_m + (intention.holding ? CLEARED_BY_M : 0);
  const horizonM = gapM + stoppingDistanceM(topSpeedMps, delayS, slowing);
  // A robot that is not turning as its route does must still be able to brake.
  const brakingM = stoppingDistanceM(speedMps, reactionS, braking);
  const freeM = Math.min(
    within(brakingM, () => obstacleBuffer.freeStraightM(wheelPose)),
    within(intention.intendedTravelM, () =>
      obstacleBuffer.freeAlongM(wheelPose, wayOf(intention, odometry, horizonM)),
    ),
  );
  const wallGapM = clearanceOn(intention.leg, odometry.pose, WALLS_AHEAD_M).clearanceM;
  const isTurningOnTheSpot = intention.intendedTravelM === 0;
  return {
    freeM,
    holdCapMps: speedToStopWithinMps(freeM - gapM, delayS, slowing),
    passingMps: isTurningOnTheSpot
      ? Number.POSITIVE_INFINITY
      : Math.max(crawlSpeedMps, passingMps(obstacleBuffer.nearestM(wheelPose), wallGapM)),
  };
}

/** What lies beyond the robot's travel, as the sofa does beyond the goal, is not in its way. */
function within(travelM: number, measureFreeM: () => number): number {
  if (travelM === 0) return Number.POSITIVE_INFINITY;
  const freeM = measureFreeM();
  return freeM > travelM + OVERRUN_M ? Number.POSITIVE_INFINITY : freeM;
}

/** In the wheels' frame. */
function wayOf(intention: Intention, { pose, wheelPose }: Frames, lengthM: number): Point[] {
  const points = intention.pointsAhead(lengthM);
  if (points.length === 0) return [pointOnBearing(wheelPose, wheelPose.heading, lengthM)];
  return points.map(({ x, y }) => movedLike(wheelPose, pose, { x, y, heading: 0 }));
}
