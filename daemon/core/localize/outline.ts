import type { Point, Pose } from "../geometry/geometry.ts";
import { seenFrom } from "../geometry/plane.ts";
import type { Scan } from "../world/scan.ts";

/** Where a beam ended, as the robot sees it: x forward and y to the left of its centre. */
export interface Return extends Point {
  /** From the robot's centre. */
  rangeM: number;
}

/** A scan as if all of it had been taken at its last moment. */
export interface Outline {
  sensor: Point;
  returns: Return[];
}

/** Nearer returns than this add little, and a person beside the robot would outvote the walls. */
const SPACING_M = 0.1;

/** `wheelPoseAt` says where the robot was for each beam. Without it, the robot stood still. */
export function outlineOf(
  { measuredAtS, sensor, beams }: Scan,
  wheelPoseAt?: (atS: number) => Pose,
): Outline {
  const end = wheelPoseAt?.(measuredAtS);
  const returns = beams.map(({ bearingRad, rangeM, ageS }) => {
    let point = { x: sensor.x + rangeM * Math.cos(bearingRad), y: sensor.y + rangeM * Math.sin(bearingRad) };
    const then = wheelPoseAt?.(measuredAtS - ageS);
    if (end && then && then !== end) point = seenFrom(end, placed(then, point));
    return { x: point.x, y: point.y, rangeM: Math.sqrt(point.x ** 2 + point.y ** 2) };
  });
  return { sensor, returns };
}

/** Where a point that a robot at `pose` sees lies on the map. */
export function placed(pose: Pose, point: Point): Point {
  const cos = Math.cos(pose.heading);
  const sin = Math.sin(pose.heading);
  return { x: pose.x + cos * point.x - sin * point.y, y: pose.y + sin * point.x + cos * point.y };
}

/** At most so many returns, spread along the walls rather than round the lidar. */
export function thinned({ sensor, returns }: Outline, most: number, spacingM: number = SPACING_M): Outline {
  const spaced: Return[] = [];
  for (const next of returns) {
    const last = spaced.at(-1);
    if (!last || (next.x - last.x) ** 2 + (next.y - last.y) ** 2 >= spacingM ** 2) spaced.push(next);
  }
  if (spaced.length <= most) return { sensor, returns: spaced };
  const stride = spaced.length / most;
  return {
    sensor,
    returns: Array.from({ length: most }, (_, index) => spaced[Math.floor(index * stride)] as Return),
  };
}

/** What the same lidar would have seen the other way up. */
export function mirrorImage({ sensor, returns }: Outline): Outline {
  return { sensor, returns: returns.map(({ x, y, rangeM }) => ({ x, y: 2 * sensor.y - y, rangeM })) };
}
