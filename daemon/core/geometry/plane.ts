import type { Point, Pose } from "./geometry.ts";

/** The same direction, from -π to π. */
export function wrapRad(angleRad: number): number {
  return angleRad - 2 * Math.PI * Math.round(angleRad / (2 * Math.PI));
}

export function bearingRad(from: Point, to: Point): number {
  return Math.atan2(to.y - from.y, to.x - from.x);
}

export function pointOnBearing(from: Point, directionRad: number, lengthM: number): Point {
  return {
    x: from.x + lengthM * Math.cos(directionRad),
    y: from.y + lengthM * Math.sin(directionRad),
  };
}

/** Where `point` lies for a robot at `pose`: x ahead, y to the left. */
export function seenFrom(pose: Pose, point: Point): Point {
  const cos = Math.cos(pose.heading);
  const sin = Math.sin(pose.heading);
  const dx = point.x - pose.x;
  const dy = point.y - pose.y;
  return { x: dx * cos + dy * sin, y: dy * cos - dx * sin };
}

/** Where `start` ends up after the same movement that took `from` to `to`. */
export function movedLike(start: Pose, from: Pose, to: Pose): Pose {
  const step = seenFrom(from, to);
  const cos = Math.cos(start.heading);
  const sin = Math.sin(start.heading);
  return {
    x: start.x + step.x * cos - step.y * sin,
    y: start.y + step.x * sin + step.y * cos,
    heading: wrapRad(start.heading + to.heading - from.heading),
  };
}

/** A differential drive's pose after each wheel has rolled so far, along one arc. */
export function rolled(pose: Pose, leftM: number, rightM: number, trackWidthM: number): Pose {
  const halfTurnRad = (rightM - leftM) / trackWidthM / 2;
  const chordRatio = halfTurnRad === 0 ? 1 : Math.sin(halfTurnRad) / halfTurnRad;
  const { x, y } = pointOnBearing(pose, pose.heading + halfTurnRad, ((leftM + rightM) / 2) * chordRatio);
  return { x, y, heading: wrapRad(pose.heading + 2 * halfTurnRad) };
}

function nearestShare(point: Point, from: Point, to: Point): number {
  const dx = to.x - from.x;
  const dy = to.y - from.y;
  const projected = ((point.x - from.x) * dx + (point.y - from.y) * dy) / (dx * dx + dy * dy || 1);
  return Math.min(1, Math.max(0, projected));
}

function distanceToSegmentM(point: Point, from: Point, to: Point): number {
  const share = nearestShare(point, from, to);
  return Math.sqrt(
    (from.x + share * (to.x - from.x) - point.x) ** 2 + (from.y + share * (to.y - from.y) - point.y) ** 2,
  );
}

/** How far off the route's nearest point is, and how far along the route that lies. */
export function placeOnRoute(point: Point, route: readonly Point[]): { offM: number; alongM: number } {
  let offM = Number.POSITIVE_INFINITY;
  let alongM = 0;
  let doneM = 0;
  let from = route[0] ?? point;
  for (const to of route) {
    const lengthM = Math.sqrt((to.x - from.x) ** 2 + (to.y - from.y) ** 2);
    const gapM = distanceToSegmentM(point, from, to);
    if (gapM < offM) {
      offM = gapM;
      alongM = doneM + lengthM * nearestShare(point, from, to);
    }
    doneM += lengthM;
    from = to;
  }
  return { offM, alongM };
}

/** Zero for a point inside the outline. */
export function distanceToZoneM(point: Point, outline: readonly Point[]): number {
  let leastM = Number.POSITIVE_INFINITY;
  let inside = false;
  let from = outline.at(-1) ?? point;
  for (const to of outline) {
    leastM = Math.min(leastM, distanceToSegmentM(point, from, to));
    if (from.y > point.y !== to.y > point.y) {
      const crossingX = from.x + ((point.y - from.y) / (to.y - from.y)) * (to.x - from.x);
      if (point.x < crossingX) inside = !inside;
    }
    from = to;
  }
  return inside ? 0 : leastM;
}
