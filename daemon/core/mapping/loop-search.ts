import { distanceM, type Pose } from "../geometry/geometry.ts";
import { pointOnBearing, wrapRad } from "../geometry/plane.ts";
import { clutterAt, STRAY_COST } from "../localize/fit.ts";
import type { Outline } from "../localize/outline.ts";
import type { Guess } from "../localize/refine.ts";
import { isSamePlace, type Match, searchWith } from "../localize/search.ts";
import { type Alignment, aligned, covarianceOf, VAGUE } from "./align.ts";
import { widestVariance } from "./matrix.ts";
import { SEARCH_RANGE_M, Submap } from "./submap.ts";
import { outlineOfSurfels, type Surfels } from "./surfels.ts";
import type { PosedView } from "./view.ts";

interface LoopMatch extends Alignment {
  /** Some other pose fits nearly as well. */
  hasRival: boolean;
}

interface Candidate extends Alignment, Match {
  /** The share of the surfels that lie where the submap has open floor. */
  conflict: number;
}

const EFFORT = { boxes: 2000, tries: 12, leaves: 50 };
/** A match must cover this much of the view, contradict little for its size, and fix the position both ways. */
const GOOD = { overlap: 0.18, conflictShare: 0.15, spreadM: 0.1 };
/** A guess this sure needs no search, unless more of the view than this contradicts it. */
const UNCHALLENGED = { spreadM: 0.4, conflict: 0.05 };
const RIVAL = { margin: 0.05, overlapShare: 0.7 };
/** What one standard deviation from the guess costs. */
const GUESS_COST = 0.007;
const INNER_SPREAD_M = 0.8;
const SLIDE_M = 0.3;
const FACINGS = 12;
/** Each facing keeps at most this share of a view's surfels, or this many. */
const QUOTA = { share: 1 / 16, least: 12, most: 40 };

/**
 * Where `views` lie on the submap, within three standard deviations of the guess, if anywhere.
 * One scan looks like too many places, so the last few are sought together. `hints` are tried first.
 */
export function loopMatch(
  submap: Submap,
  views: readonly PosedView[],
  guess: Guess,
  hints: readonly Pose[],
): LoopMatch | undefined {
  const surfels = balanced(new Submap(views).inUse);
  const outline = outlineOfSurfels(surfels);
  if (outline.returns.length === 0) return undefined;
  const settle = (start: Pose): Candidate => {
    const fit = aligned(submap, surfels, start, { ...VAGUE, pose: start });
    const conflict = conflictAt(submap, outline, fit.pose);
    const misfit = STRAY_COST * (1 - fit.overlap + 2 * conflict);
    const offRad = wrapRad(fit.pose.heading - guess.pose.heading);
    const surprise = (distanceM(fit.pose, guess.pose) / guess.spreadM) ** 2 + (offRad / guess.spreadRad) ** 2;
    return { ...fit, conflict, misfit, cost: misfit + GUESS_COST * surprise };
  };
  const cheapest = (one: Candidate, other: Candidate): Candidate => (other.cost < one.cost ? other : one);
  const first = [guess.pose, ...hints].map(settle);
  const [atGuess] = first as [Candidate];
  if (isUnchallenged(atGuess, guess)) return isGood(atGuess) ? { ...atGuess, hasRival: false } : undefined;
  // A wide search is less thorough, so the middle of its window has one of its own.
  const inner = { ...guess, spreadM: INNER_SPREAD_M };
  const windows = guess.spreadM > INNER_SPREAD_M ? [inner, guess] : [guess];
  const wanted = {
    mostCost: Math.min(first.reduce(cheapest).cost, STRAY_COST) + RIVAL.margin,
    margin: RIVAL.margin,
  };
  const found = [
    ...first,
    ...windows.flatMap((window) => searchWith(settle, submap.field, outline, window, wanted, EFFORT)),
  ];
  const likeliest = found.reduce(cheapest);
  if (isGood(likeliest)) found.push(...slidAlongCorridor(likeliest, guess).map(settle));
  const best = found.reduce(cheapest);
  const hasRival = found.some(
    ({ pose, cost, overlap }) =>
      cost < best.cost + RIVAL.margin &&
      overlap > RIVAL.overlapShare * best.overlap &&
      !isSamePlace(pose, best.pose),
  );
  return isGood(best) ? { ...best, hasRival } : undefined;
}

function isUnchallenged({ pose, conflict }: Candidate, guess: Guess): boolean {
  return (
    guess.spreadM < UNCHALLENGED.spreadM && conflict < UNCHALLENGED.conflict && isSamePlace(pose, guess.pose)
  );
}

function isGood({ overlap, conflict, information }: Candidate): boolean {
  const isFixed = widestVariance(covarianceOf(information, VAGUE)) < GOOD.spreadM ** 2;
  return isFixed && overlap >= GOOD.overlap && conflict <= GOOD.conflictShare * overlap;
}

/** The search gives up on a long corridor before it has tried every door, and one door is much like the next. */
function slidAlongCorridor({ pose, information }: Candidate, guess: Guess): Pose[] {
  const [xx, xy, , , yy] = information;
  const alongRad = pose.heading + Math.atan2(2 * xy, xx - yy) / 2 + Math.PI / 2;
  const steps = Math.ceil((6 * guess.spreadM) / SLIDE_M);
  return Array.from({ length: 2 * steps + 1 }, (_, index) => ({
    ...pointOnBearing(pose, alongRad, (index - steps) * SLIDE_M),
    heading: pose.heading,
  })).filter((start) => distanceM(start, guess.pose) < 3 * guess.spreadM);
}

function conflictAt({ field }: Submap, outline: Outline, pose: Pose): number {
  return clutterAt(field, outline, pose).length / outline.returns.length;
}

/** Thins the surfels that face the commonest ways, so that long walls do not outvote the door frames. */
function balanced(surfels: Surfels): Surfels {
  const byFacing: Surfels[][] = Array.from({ length: FACINGS }, () => []);
  for (let at = 0; at < surfels.length; at += 4) {
    const surfel = surfels.subarray(at, at + 4);
    const [x = 0, y = 0, normalX = 0, normalY = 0] = surfel;
    const facing = Math.round(FACINGS * (1 + Math.atan2(normalY, normalX) / (2 * Math.PI))) % FACINGS;
    if (x * x + y * y < SEARCH_RANGE_M ** 2) byFacing[facing]?.push(surfel);
  }
  const quota = Math.min(QUOTA.most, Math.max(QUOTA.least, (QUOTA.share * surfels.length) / 4));
  const kept = byFacing.flatMap((alike) => {
    const share = quota / alike.length;
    return alike.filter((_, index) => Math.floor(index * share) !== Math.floor((index + 1) * share));
  });
  return Float32Array.from(kept.flatMap((surfel) => [...surfel]));
}
