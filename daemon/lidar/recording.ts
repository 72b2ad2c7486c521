import { z } from "zod";
import type { Point } from "../core/geometry/geometry.ts";
import { poseSchema } from "../core/geometry/schemas.ts";
import { outlineOf } from "../core/localize/outline.ts";
import type { Sighting } from "../core/localize/tracker.ts";

/** One line of a recording. The scan has the fields of a ROS LaserScan. */
export const recordedScanSchema = z.object({
  t: z.number(),
  odom: poseSchema,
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

export function sightingOf({ t, odom, scan }: RecordedScan, sensor: Point = { x: 0, y: 0 }): Sighting {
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
