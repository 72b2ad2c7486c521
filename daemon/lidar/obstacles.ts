import type { ObstacleRange } from "../core/contract/inputs.ts";
import { distanceM, type Point } from "../core/geometry/geometry.ts";
import { bearingRad, seenFrom, wrapRad } from "../core/geometry/plane.ts";
import { placed, type Return } from "../core/localize/outline.ts";
import type { Sighting } from "../core/localize/tracker.ts";

const WITHIN_M = 3;
const SECTORS = 180;
/**
 * Something within `m` of the lidar is taken to be there until a beam returns from within `rad` of it. Open space
 * returns nothing either, so it is forgotten in the end, but only after a held trip would have given up.
 */
const REMEMBERED = { m: 0.35, rad: 0.14, s: 90 };

/** What is round the robot. A lidar gets no return from what is too near, so what vanishes there is kept. */
export class Obstacles {
  /** In the wheels' frame. */
  private near: { point: Point; seenAtS: number }[] = [];

  /** The nearest in each sector, from the robot's centre. */
  rangesAt({ atS, wheelPose, outline: { sensor, returns } }: Sighting): ObstacleRange[] {
    const isUnseen = (point: Point): boolean => {
      const towardsRad = bearingRad(sensor, point);
      return returns.every(
        (other) => Math.abs(wrapRad(bearingRad(sensor, other) - towardsRad)) > REMEMBERED.rad,
      );
    };
    const isNear = (point: Point): boolean => distanceM(sensor, point) <= REMEMBERED.m;
    const vanished = this.near.filter(({ point, seenAtS }) => {
      const now = seenFrom(wheelPose, point);
      return atS - seenAtS < REMEMBERED.s && isNear(now) && isUnseen(now);
    });
    const seen = nearestInEachSector(returns);
    this.near = [
      ...vanished.slice(-SECTORS),
      ...seen.filter(isNear).map((point) => ({ point: placed(wheelPose, point), seenAtS: atS })),
    ];
    return [...seen, ...vanished.map(({ point }) => seenFrom(wheelPose, point))].map(({ x, y }) => ({
      bearingRad: brief(Math.atan2(y, x)),
      rangeM: brief(Math.hypot(x, y)),
    }));
  }
}

function nearestInEachSector(returns: Return[]): Return[] {
  const nearest = new Map<number, Return>();
  for (const point of returns) {
    const sector = Math.floor((Math.atan2(point.y, point.x) / (2 * Math.PI)) * SECTORS);
    if (point.rangeM < (nearest.get(sector)?.rangeM ?? WITHIN_M)) nearest.set(sector, point);
  }
  return [...nearest.values()];
}

/** Thousandths are enough, and halve the text that motion must parse. */
function brief(value: number): number {
  return Math.round(value * 1000) / 1000;
}
