// The gate's own geometry. The planner has another, so that one mistake cannot pass both.
import {
  distanceM,
  edgesOf,
  type Point,
  type Polygon,
  pathLengthM,
  pointAlong,
  segmentsOf,
} from "../geometry/geometry.ts";

/** The way out of a zone may be this much longer than the shortest. */
const WAY_OUT_SLACK_M = 1;

/** Positive where `point` is to the left of the line. */
function side(from: Point, to: Point, point: Point): number {
  return (to.x - from.x) * (point.y - from.y) - (to.y - from.y) * (point.x - from.x);
}

export function gapToSegmentM(point: Point, from: Point, to: Point): number {
  const along = (point.x - from.x) * (to.x - from.x) + (point.y - from.y) * (to.y - from.y);
  const lengthM = distanceM(from, to);
  if (along <= 0) return distanceM(point, from);
  if (along >= lengthM ** 2) return distanceM(point, to);
  return Math.abs(side(from, to, point)) / lengthM;
}

export function isInside(point: Point, outline: Polygon): boolean {
  let winding = 0;
  for (const [from, to] of edgesOf(outline)) {
    const left = side(from, to, point);
    if (from.y <= point.y && to.y > point.y && left > 0) winding += 1;
    if (from.y > point.y && to.y <= point.y && left < 0) winding -= 1;
  }
  return winding !== 0;
}

function gapToOutlineM(point: Point, outline: Polygon): number {
  return Math.min(...edgesOf(outline).map(([from, to]) => gapToSegmentM(point, from, to)));
}

function crossings(start: Point, end: Point, outline: Polygon): number {
  return edgesOf(outline).filter(
    ([from, to]) =>
      side(start, end, from) > 0 !== side(start, end, to) > 0 &&
      side(from, to, start) > 0 !== side(from, to, end) > 0,
  ).length;
}

export function bodyTouches(centre: Point, radiusM: number, outline: Polygon): boolean {
  return isInside(centre, outline) || gapToOutlineM(centre, outline) <= radiusM;
}

function spanOf(values: number[]): [number, number] {
  return [Math.min(...values), Math.max(...values)];
}

/** The lines of a route that come within `reachM` of the box round a zone, and perhaps a few more. */
function linesNear(route: Point[], reachM: number, outline: Polygon): [Point, Point][] {
  const [[west, east], [south, north]] = [
    spanOf(outline.map(({ x }) => x)),
    spanOf(outline.map(({ y }) => y)),
  ];
  const middle = { x: (west + east) / 2, y: (south + north) / 2 };
  const withinM = reachM + distanceM(middle, { x: east, y: north });
  return segmentsOf([...route, ...route.slice(-1)]).filter(
    (line) => !(gapToSegmentM(middle, ...line) > withinM),
  );
}

export function isNear(route: Point[], reachM: number, outline: Polygon): boolean {
  return linesNear(route, reachM, outline).length > 0;
}

export function routeTouches(route: Point[], radiusM: number, outline: Polygon): boolean {
  return linesNear(route, radiusM, outline).some(
    ([start, end]) =>
      bodyTouches(start, radiusM, outline) ||
      crossings(start, end, outline) > 0 ||
      outline.some((corner) => gapToSegmentM(corner, start, end) <= radiusM),
  );
}

/** From a start that touches the zone: one short step that does not cut through it, and no return. */
export function routeLeaves(route: Point[], radiusM: number, outline: Polygon): boolean {
  const [start, out] = route;
  if (!start || !out) return false;
  const inside = isInside(start, outline);
  const depthM = inside ? gapToOutlineM(start, outline) : 0;
  return (
    distanceM(start, out) <= depthM + radiusM + WAY_OUT_SLACK_M &&
    crossings(start, out, outline) <= Number(inside) &&
    !routeTouches(route.slice(1), radiusM, outline)
  );
}

/** Straight out of a zone by its nearest edge, to `beyondM` past that. Undefined from outside it. */
export function shortWayOut(start: Point, beyondM: number, outline: Polygon): Point | undefined {
  if (!isInside(start, outline)) return undefined;
  const gapM = gapToOutlineM(start, outline);
  const [from, to] = edgesOf(outline).find((edge) => gapToSegmentM(start, ...edge) === gapM) as [
    Point,
    Point,
  ];
  const along = (start.x - from.x) * (to.x - from.x) + (start.y - from.y) * (to.y - from.y);
  const foot = pointAlong(
    from,
    to,
    Math.min(1, Math.max(0, along / Math.max(1e-12, distanceM(from, to) ** 2))),
  );
  return pointAlong(start, foot, 1 + beyondM / Math.max(1e-9, gapM));
}

/** A way out round walls: no longer than half the way round the zone, and with no return. */
export function routeWindsOut(route: Point[], radiusM: number, outline: Polygon): boolean {
  const out = route.findIndex((point) => !bodyTouches(point, radiusM, outline));
  return (
    out > 0 &&
    pathLengthM(route.slice(0, out + 1)) <=
      pathLengthM([...outline, outline[0] as Point]) / 2 + WAY_OUT_SLACK_M &&
    !routeTouches(route.slice(out), radiusM, outline)
  );
}
