import type { Pose } from "../geometry/geometry.ts";
import { CELL } from "../world/grid.ts";
import { mirrorImage, type Outline } from "./outline.ts";
import { forMatching, isSamePlace, type Match, searchEverywhere, searchNear, type Wanted } from "./search.ts";
import type { WallField } from "./wall-field.ts";

/** A pose that nobody vouches for is taken only if it fits this well. */
export const SURE_MISFIT: number = 0.13;
export const EVERY_LIKELY_PLACE: Wanted = { mostCost: 0.22, margin: 0.06 };
const MIRROR_MARGIN = 0.02;

/** The operator's word is rough, and is believed in a room that has changed since it was mapped. */
export const GIVEN: Claim = { spreadM: 0.2, spreadRad: 0.2, mostMisfit: 0.27 };
/** The last pose or home: nobody has looked, but the robot is seldom far from it. */
export const REMEMBERED: Claim = { spreadM: 0.12, spreadRad: 0.12, mostMisfit: 0.2 };

export interface Claim {
  spreadM: number;
  spreadRad: number;
  mostMisfit: number;
}

/** A standing robot's exact pose, if its scan agrees that it is at about this one. */
export function confirmed(field: WallField, seen: Outline, pose: Pose, claim: Claim): Pose | null {
  const outline = forMatching(seen);
  const [match] = searchNear(field, outline, { ...claim, pose }, { mostCost: 1, margin: 0 });
  if (!match || match.misfit > claim.mostMisfit) return null;
  if (field.cellAt(match.pose.x, match.pose.y) === CELL.occupied) return null;
  // Half a room fits a pose that is a metre out, or that faces the wrong way. Then another fits clearly better.
  const mostCost = match.misfit - EVERY_LIKELY_PLACE.margin;
  const [better] = mostCost > 0 ? searchEverywhere(field, outline, { mostCost, margin: 0 }).matches : [];
  if (!better) return match.pose;
  return isSamePlace(better.pose, match.pose) ? better.pose : null;
}

/** Every place where a standing robot could be, best first. It is `sure` only of a lone, close fit. */
export function likelyPlaces(field: WallField, seen: Outline): { poses: Pose[]; sure: boolean } {
  const outline = forMatching(seen);
  const { matches, complete } = searchEverywhere(field, outline, EVERY_LIKELY_PLACE);
  const fitsClosely = ({ misfit }: Match): boolean =>
    misfit <= SURE_MISFIT && !fitsBetterMirrored(field, outline, misfit);
  return {
    poses: matches.map(({ pose }) => pose),
    sure: complete && matches.length === 1 && matches.every(fitsClosely),
  };
}

/** The scans of a lidar that is upside down can fit some wrong place well, but their mirror image fits better. */
export function fitsBetterMirrored(field: WallField, outline: Outline, misfit: number): boolean {
  const mostCost = misfit - MIRROR_MARGIN;
  return (
    mostCost > 0 && searchEverywhere(field, mirrorImage(outline), { mostCost, margin: 0 }).matches.length > 0
  );
}
