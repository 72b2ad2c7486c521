// What an emulated lidar sees.
import type { Pose } from "../../../daemon/core/geometry/geometry.ts";
import type { View } from "./lidar.ts";

/** The range from a point along its heading, or 0. */
export type World = (ray: Pose) => number;

/** Closed outlines, each a list of corners. */
export function worldOfOutlines(...outlines: number[][][]): World {
  const walls = outlines.flatMap((corners) => corners.map((from, at) => [...from, ...corners.at(at - 1)]));
  return ({ x, y, heading }) => {
    const [cos, sin] = [Math.cos(heading), Math.sin(heading)];
    let nearestM = Number.POSITIVE_INFINITY;
    for (const [x0, y0, x1, y1] of walls) {
      const cross = cos * (y1 - y0) - sin * (x1 - x0);
      const rangeM = ((x0 - x) * (y1 - y0) - (y0 - y) * (x1 - x0)) / cross;
      const share = ((x0 - x) * sin - (y0 - y) * cos) / cross;
      if (rangeM > 0 && share >= 0 && share <= 1) nearestM = Math.min(nearestM, rangeM);
    }
    return nearestM <= 12 ? nearestM : 0;
  };
}

export function box(x: number, y: number, sideM: number) {
  const half = sideM / 2;
  return [-half, half].flatMap((dx) => [-dx, dx].map((dy) => [x + dx, y + dy]));
}

export function leg({ x, y }, widthM: number) {
  const cornersRad = Array.from({ length: 12 }, (_, side) => (side * Math.PI) / 6);
  return cornersRad.map((rad) => [x + (widthM / 2) * Math.cos(rad), y + (widthM / 2) * Math.sin(rad)]);
}

/** An L-shaped room round the origin. */
export const ROOM = [
  [-1.5, -1.2],
  [3, -1.2],
  [3, 0.9],
  [1.4, 0.9],
  [1.4, 2.2],
  [-1.5, 2.2],
];

/** The same room, as a map's `walls`. */
export const ROOM_WALLS = [
  { id: "room", thickness_m: 0.05, points: [...ROOM, ROOM[0]].map(([x, y]) => ({ x, y })) },
];

/** From a lidar mounted as a config would say, on a robot at `poseAt`. `body` is in the robot's frame. */
export function viewFrom(world: World, poseAt: (atS: number) => Pose, mounting = {}, body?: World): View {
  const { x_m = 0, y_m = 0, heading_deg = 0, upside_down = false } = mounting;
  return (bearingRad, atS) => {
    const onRobotRad = (heading_deg * Math.PI) / 180 + (upside_down ? -bearingRad : bearingRad);
    const { x, y, heading } = poseAt(atS);
    const [cos, sin] = [Math.cos(heading), Math.sin(heading)];
    const ray = { x: x + cos * x_m - sin * y_m, y: y + sin * x_m + cos * y_m, heading: heading + onRobotRad };
    return body?.({ x: x_m, y: y_m, heading: onRobotRad }) || world(ray);
  };
}
