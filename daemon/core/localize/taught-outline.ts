// What a lidar saw from one pose, as something to match later scans against.
import { middleOf, type Point, quickDistanceM } from "../geometry/geometry.ts";
import type { DistanceField } from "./refine.ts";

const CELL_M = 0.04;
/** The share of the scans that must have a return near a point. What passes by has fewer. */
const STEADY_SHARE = 0.4;
/** The points within this distance give a surface its direction. */
const SURFACE_M = 0.11;

/** The steady part of several scans from a standing robot, nearest first. */
export function mergedScans(scans: Point[][]): Point[] {
  const cells = new Map<string, Point[]>();
  for (const point of scans.flat()) {
    const key = `${Math.round(point.x / CELL_M)},${Math.round(point.y / CELL_M)}`;
    if (!cells.get(key)?.push(point)) cells.set(key, [point]);
  }
  const isSteady = (point: Point): boolean =>
    scans.filter((scan) => scan.some((other) => quickDistanceM(point, other) <= CELL_M)).length >=
    STEADY_SHARE * scans.length;
  return [...cells.values()]
    .map(middleOf)
    .filter(isSteady)
    .map(({ x, y }) => ({ x: Number(x.toFixed(3)), y: Number(y.toFixed(3)) }))
    .sort((a, b) => Math.hypot(a.x, a.y) - Math.hypot(b.x, b.y));
}

export class TaughtOutline implements DistanceField {
  private readonly surfacesRad = new Map<Point, number>();

  constructor(private readonly points: Point[]) {}

  gapM(point: Point): number {
    const nearest = this.nearestTo(point.x, point.y);
    return nearest ? quickDistanceM(nearest, point) : Number.POSITIVE_INFINITY;
  }

  /** Each taught point stands for a short piece of its surface, so a return may slide along a wall. */
  smoothDistanceM(x: number, y: number, slope: Point): number {
    const nearest = this.nearestTo(x, y);
    if (!nearest) return Number.POSITIVE_INFINITY;
    const surfaceRad = this.surfaceRadAt(nearest);
    const [east, north] = [Math.cos(surfaceRad), Math.sin(surfaceRad)];
    const alongM = Math.max(-CELL_M, Math.min(CELL_M, (x - nearest.x) * east + (y - nearest.y) * north));
    const [offX, offY] = [x - nearest.x - alongM * east, y - nearest.y - alongM * north];
    const offM = Math.sqrt(offX * offX + offY * offY);
    slope.x = offX / (offM || 1);
    slope.y = offY / (offM || 1);
    return offM;
  }

  private nearestTo(x: number, y: number): Point | undefined {
    let nearest: Point | undefined;
    let leastSquared = Number.POSITIVE_INFINITY;
    for (const point of this.points) {
      const squared = (point.x - x) ** 2 + (point.y - y) ** 2;
      if (squared >= leastSquared) continue;
      leastSquared = squared;
      nearest = point;
    }
    return nearest;
  }

  private surfaceRadAt(point: Point): number {
    const known = this.surfacesRad.get(point);
    if (known !== undefined) return known;
    const near = this.points.filter((other) => quickDistanceM(point, other) <= SURFACE_M);
    const middle = middleOf(near);
    let [stretch, shear] = [0, 0];
    for (const { x, y } of near) {
      stretch += (x - middle.x) ** 2 - (y - middle.y) ** 2;
      shear += 2 * (x - middle.x) * (y - middle.y);
    }
    const surfaceRad = Math.atan2(shear, stretch) / 2;
    this.surfacesRad.set(point, surfaceRad);
    return surfaceRad;
  }
}
