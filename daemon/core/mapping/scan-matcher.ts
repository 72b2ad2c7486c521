import { distanceM, type Pose } from "../geometry/geometry.ts";
import { wrapRad } from "../geometry/plane.ts";
import { passesThroughWall, STRAY_COST, toleranceM } from "../localize/fit.ts";
import { type Outline, placed } from "../localize/outline.ts";
import type { Guess } from "../localize/refine.ts";
import { type Match, searchWith } from "../localize/search.ts";
import { CELL } from "../world/grid.ts";
import { type Alignment, aligned, FEWEST_SURFELS } from "./align.ts";
import { isWithin } from "./keyframe.ts";
import { ZERO } from "./matrix.ts";
import type { Submap } from "./submap.ts";
import { outlineOfSurfels, type Surfels } from "./surfels.ts";

interface ScanMatch extends Alignment {
  /** Another pose that fits nearly as well. */
  rival?: Pose | undefined;
}

const LEAST_OVERLAP = 0.15;
/** No search is needed where this much of a scan fits, near where the wheels put it. */
const EASY_OVERLAP = 0.85;
/** After a short step less will do, and less again while the overlap stays about what it has been. */
const SHORT = { spreadM: 0.1, spreadRad: 0.15, overlap: 0.7, leastOverlap: 0.6, drop: 0.12 };
/** The search covers three times this either way, however little the wheels turned. */
const LEAST_WINDOW = { spreadM: 0.26, spreadRad: 0.26 };
const EFFORT = { boxes: 200, tries: 2, leaves: 6 };
const SEARCH_MARGIN = 0.04;
const RIVAL_MARGIN = 0.03;
/** What straying from the wheels' guess costs. It grows slowly, since wheels that are wrong can be very wrong. */
const SURPRISE_COST = 0.035;
/** A return on new ground costs little. If it cost as much as a miss, holding back would always fit best. */
const NEW_GROUND_COST = 0.15;

/** Places each scan on the submap of those just before it. */
export class ScanMatcher {
  private usualOverlap = 1;

  /** `coasting` is where the robot would be if it had repeated its last step, as it has when odometry stalls. */
  match(submap: Submap, surfels: Surfels, guess: Guess, coasting: Pose): ScanMatch {
    const unmatched = { pose: guess.pose, overlap: 0, information: ZERO };
    if (surfels.length / 4 < FEWEST_SURFELS) return unmatched;
    const first = aligned(submap, surfels, guess.pose, guess);
    const others = differ(coasting, first.pose) ? [aligned(submap, surfels, coasting, guess)] : [];
    const fits = [
      first,
      ...others.filter(({ pose, overlap }) => overlap > first.overlap && differ(pose, first.pose)),
    ];
    const overlap = Math.max(...fits.map((fit) => fit.overlap));
    if (!this.isEasy(first, overlap, guess)) {
      fits.push(...searched(submap, surfels, guess, fits));
    }
    const best = fits.length > 1 ? likeliest(submap, outlineOfSurfels(surfels), fits, guess) : first;
    this.usualOverlap += 0.3 * (best.overlap - this.usualOverlap);
    return best.overlap >= Math.max(LEAST_OVERLAP, FEWEST_SURFELS / (surfels.length / 4)) ? best : unmatched;
  }

  private isEasy(first: Alignment, overlap: number, { pose, spreadM, spreadRad }: Guess): boolean {
    if (spreadM < SHORT.spreadM && spreadRad < SHORT.spreadRad) {
      return overlap >= Math.min(SHORT.overlap, Math.max(SHORT.leastOverlap, this.usualOverlap - SHORT.drop));
    }
    return first.overlap >= EASY_OVERLAP && isWithin(first.pose, pose, { m: spreadM, rad: spreadRad });
  }
}

function differ(one: Pose, other: Pose): boolean {
  return distanceM(one, other) > 0.08 || Math.abs(wrapRad(one.heading - other.heading)) > 0.05;
}

/** The fits that come near those that are known, or beat them. */
function searched(submap: Submap, surfels: Surfels, guess: Guess, known: Alignment[]): Alignment[] {
  const window = {
    pose: guess.pose,
    spreadM: Math.max(LEAST_WINDOW.spreadM, guess.spreadM),
    spreadRad: Math.max(LEAST_WINDOW.spreadRad, guess.spreadRad),
  };
  const priced = (fit: Alignment): Alignment & Match => {
    const misfit = STRAY_COST * (1 - fit.overlap);
    return { ...fit, misfit, cost: misfit + surpriseCost(fit.pose, guess) };
  };
  const settle = (start: Pose): Alignment & Match => priced(aligned(submap, surfels, start, guess));
  const leastCost = Math.min(...known.map((fit) => priced(fit).cost));
  const wanted = { mostCost: leastCost + 2 * SEARCH_MARGIN, margin: SEARCH_MARGIN };
  return searchWith(settle, submap.field, outlineOfSurfels(surfels), window, wanted, EFFORT);
}

function likeliest(submap: Submap, outline: Outline, fits: Alignment[], guess: Guess): ScanMatch {
  const [best, ...rest] = fits
    .map((fit) => ({ fit, cost: misfitOf(submap, outline, fit) + surpriseCost(fit.pose, guess) }))
    .sort((one, other) => one.cost - other.cost);
  const { fit, cost } = best as NonNullable<typeof best>;
  const rival = rest.find((other) => other.cost < cost + RIVAL_MARGIN && differ(other.fit.pose, fit.pose));
  return { ...fit, rival: rival?.fit.pose };
}

function surpriseCost(pose: Pose, guess: Guess): number {
  const turnRad = wrapRad(pose.heading - guess.pose.heading);
  return (
    SURPRISE_COST *
    Math.log1p((distanceM(pose, guess.pose) / guess.spreadM) ** 2 + (turnRad / guess.spreadRad) ** 2)
  );
}

/** A return on open floor or behind a wall costs double what any other miss does. */
function misfitOf({ field }: Submap, { returns }: Outline, { pose, overlap }: Alignment): number {
  let extra = 0;
  for (const point of returns) {
    const end = placed(pose, point);
    const withinM = toleranceM(field, point.rangeM);
    if (field.distanceM(end.x, end.y) <= withinM) continue;
    const isContradicted =
      field.cellAt(end.x, end.y) === CELL.free || passesThroughWall(field, pose, end, withinM);
    extra += isContradicted ? STRAY_COST : NEW_GROUND_COST - STRAY_COST;
  }
  return STRAY_COST * (1 - overlap) + extra / returns.length;
}
