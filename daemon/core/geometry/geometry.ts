/** Metres, in the map's frame. */
export interface Point {
  x: number;
  y: number;
}

/** The heading is in radians, anticlockwise from the map's +x. */
export interface Pose extends Point {
  heading: number;
}

export function distanceM(from: Point, to: Point): number {
  return Math.hypot(to.x - from.x, to.y - from.y);
}

/** The same but for the last digit, for inner loops: `Math.hypot` takes many times as long. */
export function quickDistanceM(from: Point, to: Point): number {
  return Math.sqrt((to.x - from.x) ** 2 + (to.y - from.y) ** 2);
}

/** A closed outline; its last point joins its first. */
export type Polygon = readonly Point[];

export function pointAlong(from: Point, to: Point, share: number): Point {
  return { x: from.x + share * (to.x - from.x), y: from.y + share * (to.y - from.y) };
}

export function pathLengthM(points: readonly Point[]): number {
  return segmentsOf(points).reduce((sum, [from, to]) => sum + distanceM(from, to), 0);
}

export function segmentsOf(points: readonly Point[]): [Point, Point][] {
  return points.slice(1).map((to, index) => [points[index] as Point, to]);
}

export function edgesOf(polygon: Polygon): [Point, Point][] {
  return segmentsOf([...polygon, ...polygon.slice(0, 1)]);
}

/** Where a horizontal line crosses the outline. */
export function crossingsAtY(polygon: Polygon, y: number): number[] {
  return edgesOf(polygon)
    .filter(([from, to]) => from.y > y !== to.y > y)
    .map(([from, to]) => from.x + ((y - from.y) / (to.y - from.y)) * (to.x - from.x));
}

export function encloses(polygon: Polygon, point: Point): boolean {
  // It allocates nothing, since a map's check asks it of every object and every room.
  let isInside = false;
  let from = polygon.at(-1) as Point;
  for (const to of polygon) {
    const share = (point.y - from.y) / (to.y - from.y);
    if (from.y > point.y !== to.y > point.y && from.x + share * (to.x - from.x) > point.x)
      isInside = !isInside;
    from = to;
  }
  return isInside;
}

/** The mean of the points. */
export function middleOf(points: readonly Point[]): Point {
  const mean = (axis: keyof Point): number =>
    points.reduce((sum, point) => sum + point[axis], 0) / points.length;
  return { x: mean("x"), y: mean("y") };
}
