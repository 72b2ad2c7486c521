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
