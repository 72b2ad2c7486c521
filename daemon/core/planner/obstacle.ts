import {
  crossingsAtY,
  distanceM,
  edgesOf,
  type Point,
  type Polygon,
  pointAlong,
} from "../geometry/geometry.ts";

/** A way out may be this much longer than the nearest edge. The gate allows a little more. */
const WAY_OUT_SLACK_M = 0.9;

/** A first step, from a start that is `gapM` from a zone, for a robot that needs `neededM` from it. */
interface WayOut {
  start: Point;
  end: Point;
  gapM: number;
  radiusM: number;
  neededM: number;
}

/** How far along the segment its nearest point lies, from 0 to 1. */
function shareAlong(point: Point, from: Point, to: Point): number {
  const dx = to.x - from.x;
  const dy = to.y - from.y;
  const share = ((point.x - from.x) * dx + (point.y - from.y) * dy) / (dx * dx + dy * dy || 1);
  return Math.min(1, Math.max(0, share));
}

/** The search's inner loop, so it allocates nothing and avoids the slow `Math.hypot`. */
function gapM(point: Point, from: Point, to: Point): number {
  const share = shareAlong(point, from, to);
  const dx = from.x + share * (to.x - from.x) - point.x;
  const dy = from.y + share * (to.y - from.y) - point.y;
  return Math.sqrt(dx * dx + dy * dy);
}

function intersect(a: Point, b: Point, c: Point, d: Point): boolean {
  const determinant = (b.x - a.x) * (d.y - c.y) - (b.y - a.y) * (d.x - c.x);
  const alongFirst = ((c.x - a.x) * (d.y - c.y) - (c.y - a.y) * (d.x - c.x)) / determinant;
  const alongSecond = ((c.x - a.x) * (b.y - a.y) - (c.y - a.y) * (b.x - a.x)) / determinant;
  return alongFirst >= 0 && alongFirst <= 1 && alongSecond >= 0 && alongSecond <= 1;
}

/** A keep-out zone, as the planner measures against it. */
export class Obstacle {
  readonly edges: [Point, Point][];
  private readonly centre: Point;
  private readonly reachM: number;

  constructor(readonly outline: Polygon) {
    this.edges = edgesOf(outline);
    const middle = (values: number[]): number => (Math.min(...values) + Math.max(...values)) / 2;
    this.centre = { x: middle(outline.map(({ x }) => x)), y: middle(outline.map(({ y }) => y)) };
    this.reachM = Math.max(...outline.map((corner) => distanceM(this.centre, corner)));
  }

  /** The nearest point on each edge. */
  startCells(point: Point): Point[] {
    return this.edges.map(([from, to]) => pointAlong(from, to, shareAlong(point, from, to)));
  }

  /** Negative inside. */
  clearanceM(point: Point): number {
    const inside = crossingsAtY(this.outline, point.y).filter((x) => x > point.x).length % 2 === 1;
    const nearestM = Math.min(...this.edges.map(([from, to]) => gapM(point, from, to)));
    return inside ? -nearestM : nearestM;
  }

  isClearOf(point: Point, neededM: number): boolean {
    const farM = this.reachM + neededM;
    const isFar = Math.abs(point.x - this.centre.x) > farM || Math.abs(point.y - this.centre.y) > farM;
    return isFar || this.clearanceM(point) >= neededM;
  }

  /** It never cuts through the zone, and is short if the body starts in it. */
  allowsWayOut({ start, end, gapM, radiusM, neededM }: WayOut): boolean {
    if (gapM > radiusM) return !this.blocks(start, end, Math.min(gapM, neededM) - 1e-9);
    const longestM = Math.max(0, -gapM) + radiusM + WAY_OUT_SLACK_M;
    return distanceM(start, end) <= longestM && this.crossings(start, end) <= Number(gapM <= 0);
  }

  private crossings(start: Point, end: Point): number {
    return this.edges.filter(([from, to]) => intersect(start, end, from, to)).length;
  }

  /** For a step whose ends are known to be clear. */
  blocks(start: Point, end: Point, neededM: number): boolean {
    if (gapM(this.centre, start, end) > this.reachM + neededM) return false;
    return this.edges.some(
      ([from, to]) => intersect(start, end, from, to) || gapM(from, start, end) < neededM,
    );
  }
}
