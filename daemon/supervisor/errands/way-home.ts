import { type Point, pathLengthM } from "../../core/geometry/geometry.ts";
import { draft, intentToReach } from "../../planning/drafting.ts";
import type { Situation } from "../situation.ts";

/** Undefined where there is no route. */
export function routeLengthM(situation: Situation, from: Point, placeId: string): number | undefined {
  const way = draft(
    "",
    intentToReach(placeId),
    situation.site,
    situation.momentAtRest({ ...from, heading: 0 }),
  );
  return "legs" in way ? pathLengthM(way.legs.flatMap((leg) => leg.points)) : undefined;
}
