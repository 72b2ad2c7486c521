import { z } from "zod";
import { distanceM, type Point } from "../core/geometry/geometry.ts";
import { bearingRad } from "../core/geometry/plane.ts";
import { pointSchema, poseSchema } from "../core/geometry/schemas.ts";
import { outlineOf } from "../core/localize/outline.ts";
import type { Sighting } from "../core/localize/tracker.ts";

/** One line of a recording. The scan has the fields of a ROS LaserScan. */
export const recordedScanSchema = z.object({
  t: z.number(),
  odom: poseSchema,
  /** Where the lidar is on the robot. */
  lidar: pointSchema.optional(),
  scan: z.object({
    angle_min: z.number(),
    angle_increment: z.number(),
    range_min: z.number().default(0),
    // Some lasers write their largest number, such as 81.83, for no return.
    range_max: z.number().default(50),
    ranges: z.array(z.number().nullable()).max(20_000),
  }),
});

export type RecordedScan = z.infer<typeof recordedScanSchema>;

const SECTORS = 1440;

/** Each return goes to the nearest quarter of a degree, and a zero is no return. */
export function recordedScanOf({ atS, wheelPose, outline: { sensor, returns } }: Sighting): RecordedScan {
  const ranges = new Array<number>(SECTORS).fill(0);
  const angle_increment = (2 * Math.PI) / SECTORS;
  for (const point of returns) {
    const sector = (Math.round(bearingRad(sensor, point) / angle_increment) + SECTORS / 2) % SECTORS;
    ranges[sector] = Math.round(1000 * distanceM(sensor, point)) / 1000;
  }
  const scan = { angle_min: -Math.PI, angle_increment, range_min: 0, range_max: 50, ranges };
  return { t: atS, odom: wheelPose, lidar: sensor, scan };
}

export function sightingOf(
  { t, odom, lidar, scan }: RecordedScan,
  sensor: Point = lidar ?? { x: 0, y: 0 },
): Sighting {
  const { angle_min, angle_increment, range_min, range_max, ranges } = scan;
  const beams = ranges
    .map((rangeM, index) => ({
      bearingRad: angle_min + index * angle_increment,
      rangeM: rangeM ?? 0,
      ageS: 0,
    }))
    .filter(({ rangeM }) => rangeM > Math.max(0, range_min) && rangeM < range_max);
  return { atS: t, wheelPose: odom, outline: outlineOf({ measuredAtS: t, sensor, beams }) };
}
