import type { Leg } from "../contract/permit.ts";
import type { RobotConfig } from "../contract/robot-config.ts";
import { distanceM, type Point, type Pose, pointAlong, segmentsOf } from "../geometry/geometry.ts";
import type { Restrictions } from "../world/zones.ts";
import { Obstacle } from "./obstacle.ts";

/** The follower stops and turns on the spot at a sharper bend. */
const SHARP_BEND_RAD = 0.5;
/** The follower begins no turn for less. */
const LEAST_TURN_RAD = 0.1;
/** From rest until both wheels roll, for a middling motor. */
const BREAKAWAY_S = 0.55;
const SAMPLE_M = 0.2;

/** Driving, turning, speeding up and slowing down, with nothing in the way. */
export function estimateDurationS(
  trip: { legs: Leg[]; maxSpeedMps: number; start: Pose },
  slowZones: Restrictions["slowZones"],
  robot: RobotConfig,
): number {
  const zones = slowZones.map((zone) => ({ obstacle: new Obstacle(zone.outline), ...zone }));
  const speedAtMps = (point: Point): number =>
    zones
      .filter(({ obstacle }) => !obstacle.isClearOf(point, robot.radius_m))
      .reduce((slowest, zone) => Math.min(slowest, zone.maxSpeedMps), trip.maxSpeedMps);
  const turnRadps = Math.min(robot.max_turn_radps, (2 * trip.maxSpeedMps) / robot.track_width_m);
  let headingRad = trip.start.heading;
  let totalS = 0;
  /** What a move from rest to rest takes beyond its time at `speedMps`. */
  const startAndEndS = (speedMps: number): number => BREAKAWAY_S + speedMps / robot.acceleration_mps2;
  const bendToRad = (nextRad: number): number => Math.acos(Math.cos(nextRad - headingRad));
  const pivotS = (turnRad: number): number =>
    turnRad > LEAST_TURN_RAD ? turnRad / turnRadps + startAndEndS((turnRadps * robot.track_width_m) / 2) : 0;
  for (const leg of trip.legs) {
    for (const [index, [from, to]] of segmentsOf(leg.points).entries()) {
      const bearingRad = Math.atan2(to.y - from.y, to.x - from.x);
      const bendRad = bendToRad(bearingRad);
      headingRad = bearingRad;
      const isFromRest = index === 0 || bendRad > SHARP_BEND_RAD;
      totalS += isFromRest ? pivotS(bendRad) + startAndEndS(trip.maxSpeedMps) : bendRad / turnRadps;
      const samples = Math.ceil(distanceM(from, to) / SAMPLE_M);
      for (let sample = 0; sample < samples; sample++) {
        totalS += distanceM(from, to) / samples / speedAtMps(pointAlong(from, to, (sample + 0.5) / samples));
      }
    }
    totalS += pivotS(bendToRad(leg.facingRad ?? headingRad));
    headingRad = leg.facingRad ?? headingRad;
  }
  return totalS;
}
