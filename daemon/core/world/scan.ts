import type { Point } from "../geometry/geometry.ts";

/** One return of a lidar. A direction that gave no return has no beam. */
export interface Beam {
  /** Anticlockwise from the robot's front, as seen from above: the mounting is already applied. */
  bearingRad: number;
  /** From the lidar. */
  rangeM: number;
  /** How long before the scan's `measuredAtS` it was taken. */
  ageS: number;
  /** Its maker's filter would drop it: it is speckle, or something thin or dark. */
  isFaint?: boolean;
}

/** One turn of a lidar, without the returns from the robot's own body. */
export interface Scan {
  /** When the turn ended, on the monotonic clock. */
  measuredAtS: number;
  /** Where the lidar is on the robot: x forward and y to the left of its centre. */
  sensor: Point;
  beams: Beam[];
}
