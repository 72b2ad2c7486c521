import type { Point } from "../geometry/geometry.ts";
import type { Outline, Return } from "../localize/outline.ts";

/** Short pieces of surface, as four numbers each: x, y and the unit normal, which points to the open side. */
export type Surfels = Float32Array;

const SPACING_M = 0.08;
/** A normal is fitted to the returns this near. A cheap lidar's noise would swamp a shorter piece. */
const FIT_RADIUS_M = 0.25;
/** Returns further apart than that are one wall if three in a row lie on a line. */
const SPARSE = { mostGapM: 1.2, mostBendM: 0.035 };

const squaredM = (one: Point, other: Point): number => (one.x - other.x) ** 2 + (one.y - other.y) ** 2;

/** The returns must be in the order of the sweep. */
export function surfelsOf({ sensor, returns }: Outline): Surfels {
  const values: number[] = [];
  for (let first = 0; first < returns.length; ) {
    const end = lastWithin(returns, first, 1, SPACING_M) + 1;
    const centre = centroid(returns, first, end);
    const normal = normalAt(returns, (first + end - 1) >> 1, sensor);
    if (normal) {
      const side = Math.sign(normal.x * (sensor.x - centre.x) + normal.y * (sensor.y - centre.y)) || 1;
      values.push(centre.x, centre.y, side * normal.x, side * normal.y);
    }
    first = end;
  }
  return Float32Array.from(values);
}

/** As the localiser's search takes them. */
export function outlineOfSurfels(surfels: Surfels): Outline {
  const returns: Return[] = [];
  for (let at = 0; at < surfels.length; at += 4) {
    const x = surfels[at] as number;
    const y = surfels[at + 1] as number;
    returns.push({ x, y, rangeM: Math.sqrt(x * x + y * y) });
  }
  return { sensor: { x: 0, y: 0 }, returns };
}

function lastWithin(points: Point[], from: number, step: 1 | -1, radiusM: number): number {
  const start = points[from] as Point;
  let last = from;
  while (last + step >= 0 && last + step < points.length) {
    if (squaredM(start, points[last + step] as Point) > radiusM ** 2) break;
    last += step;
  }
  return last;
}

function centroid(points: Point[], first: number, end: number): Point {
  let x = 0;
  let y = 0;
  for (let index = first; index < end; index += 1) {
    x += (points[index] as Point).x;
    y += (points[index] as Point).y;
  }
  return { x: x / (end - first), y: y / (end - first) };
}

function normalAt(returns: Return[], index: number, sensor: Point): Point | undefined {
  const first = lastWithin(returns, index, -1, FIT_RADIUS_M);
  const last = lastWithin(returns, index, 1, FIT_RADIUS_M);
  const point = returns[index] as Return;
  const isWide = squaredM(returns[first] as Point, returns[last] as Point) > SPACING_M ** 2;
  if (isWide && last - first >= 2) return fittedNormal(returns, first, last + 1);
  const [before, after] = [returns[first - 1], returns[last + 1]];
  if (!before || !after) return undefined;
  if (Math.max(squaredM(before, point), squaredM(point, after)) < SPARSE.mostGapM ** 2) {
    const normal = fittedNormal(returns, first - 1, last + 2);
    const bendM = normal.x * (point.x - before.x) + normal.y * (point.y - before.y);
    const otherBendM = normal.x * (point.x - after.x) + normal.y * (point.y - after.y);
    if (Math.max(Math.abs(bendM), Math.abs(otherBendM)) < SPARSE.mostBendM) return normal;
  }
  // A post or a chair's leg faces whoever looks. Any other lone return moves along its wall with the robot.
  if (point.rangeM > Math.min(before.rangeM, after.rangeM)) return undefined;
  const awayM = Math.sqrt(squaredM(point, sensor));
  return awayM > 0 ? { x: (sensor.x - point.x) / awayM, y: (sensor.y - point.y) / awayM } : undefined;
}

function fittedNormal(points: Point[], first: number, end: number): Point {
  const centre = centroid(points, first, end);
  let stretch = 0;
  let shear = 0;
  for (let index = first; index < end; index += 1) {
    const x = (points[index] as Point).x - centre.x;
    const y = (points[index] as Point).y - centre.y;
    stretch += x * x - y * y;
    shear += 2 * x * y;
  }
  const alongRad = Math.atan2(shear, stretch) / 2;
  return { x: -Math.sin(alongRad), y: Math.cos(alongRad) };
}
