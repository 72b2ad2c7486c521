import type { Mounting } from "../../../drivers/lidar/config.ts";
import type { Point } from "../../core/geometry/geometry.ts";
import { pointOnBearing, wrapRad } from "../../core/geometry/plane.ts";
import type { Beam, Scan } from "../../core/world/scan.ts";

export const DEGREE_RAD: number = Math.PI / 180;

/** What a standing lidar sees, by whole degrees of bearing from 0 to 359. */
export type View = (Beam | undefined)[];

export function degreeOf(bearingRad: number): number {
  return (Math.round(bearingRad / DEGREE_RAD) + 720) % 360;
}

export function endOf(sensor: Point, beam: Beam): Point {
  return pointOnBearing(sensor, beam.bearingRad, beam.rangeM);
}

/** Each degree's middle range, which leaves out noise and whoever walks past. */
export function viewOf(scans: Scan[]): View {
  const degrees: Beam[][] = Array.from({ length: 360 }, () => []);
  for (const beam of scans.flatMap(({ beams }) => beams)) degrees[degreeOf(beam.bearingRad)]?.push(beam);
  return degrees.map((beams) =>
    beams.length < scans.length / 3
      ? undefined
      : beams.sort((one, other) => one.rangeM - other.rangeM)[beams.length >> 1],
  );
}

/** Takes a scan in the lidar's own frame into the robot's. */
export function mounted(scan: Scan, { x_m, y_m, heading_deg, upside_down }: Omit<Mounting, "mask">): Scan {
  const beams = scan.beams.map((beam) => ({
    ...beam,
    bearingRad: wrapRad(heading_deg * DEGREE_RAD + (upside_down ? -beam.bearingRad : beam.bearingRad)),
  }));
  return { ...scan, sensor: { x: x_m, y: y_m }, beams };
}

/** In whole degrees, and square if it is within `slackDeg` of that, since nearly every lidar is. */
export function tidyHeadingDeg(headingRad: number, slackDeg: number): number {
  const degrees = wrapRad(headingRad) / DEGREE_RAD;
  const square = 90 * Math.round(degrees / 90);
  const tidy = Math.abs(degrees - square) <= slackDeg ? square : Math.round(degrees);
  return tidy === -180 ? 180 : tidy + 0;
}
