import { type Point, pathLengthM } from "../../core/geometry/geometry.ts";
import { draft, type Intent } from "../../planning/drafting.ts";
import type { Situation } from "../situation.ts";

/** No sentence was read, so nothing about it is in doubt. */
export function intentToReach(placeId: string): Intent {
  const constraints = { slow: false, avoid: [] };
  return { stops: [placeId], constraints, risk: 0, confidence: 1, choices: [], unchecked: [] };
}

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
