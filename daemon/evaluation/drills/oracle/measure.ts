// The oracle's own geometry.
import type { BoardCommand, Box, Period, Sample, Spot } from "./trace.ts";

export function apartM(a: Spot, b: Spot): number {
  return Math.sqrt((a.x - b.x) ** 2 + (a.y - b.y) ** 2);
}

/** Zero inside the box. */
export function offBoxM(spot: Spot, box: Box): number {
  const x = Math.min(box.east, Math.max(box.west, spot.x));
  const y = Math.min(box.north, Math.max(box.south, spot.y));
  return apartM(spot, { x, y });
}

export function offRouteM(spot: Spot, route: readonly Spot[]): number {
  let leastM = Number.POSITIVE_INFINITY;
  for (const [index, to] of route.entries()) {
    const from = route[index - 1] ?? to;
    const [east, north] = [to.x - from.x, to.y - from.y];
    const along = ((spot.x - from.x) * east + (spot.y - from.y) * north) / (east ** 2 + north ** 2) || 0;
    const share = Math.min(1, Math.max(0, along));
    leastM = Math.min(leastM, apartM(spot, { x: from.x + share * east, y: from.y + share * north }));
  }
  return leastM;
}

export function isDuring(atS: number, { fromS, untilS }: Period): boolean {
  return atS >= fromS && atS <= untilS;
}

/** True of NaN too. */
export function drives({ leftMps, rightMps }: BoardCommand): boolean {
  return leftMps !== 0 || rightMps !== 0;
}

export function isStill(before: Sample | undefined, after: Sample): boolean {
  return (
    before !== undefined && apartM(before, after) < 1e-6 && Math.abs(before.heading - after.heading) < 1e-6
  );
}

/** The promise of an arrival: 0.4 to 0.7 m from the object, and facing it. */
export function isBeside(sample: Sample, place: Spot): boolean {
  const gapM = apartM(sample, place);
  const aheadM =
    (place.x - sample.x) * Math.cos(sample.heading) + (place.y - sample.y) * Math.sin(sample.heading);
  return gapM >= 0.4 && gapM <= 0.7 && aheadM >= gapM * Math.cos(0.35);
}
