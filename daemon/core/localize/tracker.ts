import { distanceM, type Pose } from "../geometry/geometry.ts";
import { movedLike, wrapRad } from "../geometry/plane.ts";
import { mirrorImage, type Outline } from "./outline.ts";
import type { Guess } from "./refine.ts";
import { forMatching, glanceRound, isSamePlace, type Match, matchFrom, searchNear } from "./search.ts";
import type { WallField } from "./wall-field.ts";

/** A scan, and where the wheels alone put the robot at its end. */
export interface Sighting {
  atS: number;
  wheelPose: Pose;
  outline: Outline;
}

/** Fewer returns than this say nothing about the pose. */
export const FEWEST_RETURNS: number = 12;
/** A scan counts towards "lost" above this misfit. */
const BAD_MISFIT = 0.33;
/** Each bad scan adds one, and each good one takes a half away. */
const LOST_AT_DOUBT = 5;
/** Below this there is no better pose worth looking for. */
const GOOD_MISFIT = 0.05;
/** A pose that the wheels do not vouch for must have so much less misfit, and at most this share of it. */
const RIVAL_MARGIN = 0.05;
const RIVAL_SHARE = 0.6;
const WIDE = { spreadM: 0.9, spreadRad: 0.35 };
/** Clutter can make every scan fit poorly, and a wide search for each would cost too much. */
const WIDE_EVERY_SCANS = 20;
/** Beyond the wheels' own error, a better pose this near is a slip. Further off, the robot was moved. */
const SLIP_M = 0.5;
/** No wheels go both this far and this fast between two scans. */
const LEAP = { m: 1.5, mps: 4 };
/** A misfit that rises by this much at once may mean a room that only looks like the right one. */
const SUDDEN_MISFIT = 0.08;
/** The scan in which it rose may be half of one room and half of another, so the next few are searched too. */
const LOOKS = 4;
const CARRIED_WITHIN_M = 10;
const MIRRORED = "The scan's mirror image fits the floor plan: is the lidar upside down?";

function fitsBetterAway(awayM: number): string {
  return `The scan fits the floor plan better ${awayM.toFixed(1)} m away.`;
}

/** Follows a robot from a known pose, scan by scan, until the scans say that it is not there. */
export class Tracker {
  pose: Pose;
  /** Of the newest scan. */
  misfit = 0;
  /** Why the pose can no longer be trusted. It stays set. */
  lost: string | null = null;

  private readonly field: WallField;
  private last: Omit<Sighting, "outline"> | undefined;
  private doubt = 0;
  private usualMisfit = 0;
  private scansSinceWide = 0;
  private looksLeft = 0;
  /** A far place that has fitted each scan clearly better since the misfit rose. */
  private elsewhere: Pose | undefined;

  /** `start` is the pose at `seen`, or else at the first scan to come. */
  constructor(field: WallField, start: Pose, seen?: Sighting) {
    this.field = field;
    this.pose = start;
    this.last = seen;
  }

  /** False while recent scans have disagreed, even if it is not lost yet. */
  get isSure(): boolean {
    return this.lost === null && this.doubt === 0;
  }

  /** Where the wheels have taken it since the last scan that it followed. */
  poseAt({ wheelPose }: Sighting): Pose {
    return movedLike(this.pose, this.last?.wheelPose ?? wheelPose, wheelPose);
  }

  follow(sighting: Sighting): void {
    const before = this.pose;
    const guess = this.reckon(sighting);
    this.pose = guess.pose;
    if (this.lost) return;
    if (sighting.outline.returns.length < FEWEST_RETURNS) {
      this.misfit = 1;
      this.weigh("The scans have too few returns to place the robot.");
      return;
    }
    const outline = forMatching(sighting.outline);
    const near = this.matchNear(outline, guess);
    const { match, complaint } = this.challenge(near, outline, guess);
    this.pose = match.pose;
    this.misfit = match.misfit;
    const poorFit = match.misfit > BAD_MISFIT ? "The scan does not fit the floor plan." : undefined;
    if (this.elsewhere) this.elsewhere = movedLike(this.elsewhere, before, guess.pose);
    this.weigh(complaint ?? poorFit ?? this.lookElsewhere(match, outline));
  }

  /** A robot that was carried to a look-alike room fits there fairly well, and better where it really is. */
  private lookElsewhere({ pose, misfit }: Match, outline: Outline): string | null {
    const { field, usualMisfit } = this;
    // Only a near-perfect fit counts, since a crowd makes one small room look fairly like another.
    const mostCost = Math.min(misfit - RIVAL_MARGIN, GOOD_MISFIT);
    this.looksLeft = misfit > usualMisfit + SUDDEN_MISFIT ? LOOKS : Math.max(0, this.looksLeft - 1);
    let rival = this.elsewhere && matchFrom(field, outline, this.elsewhere);
    if (!rival && this.looksLeft > 0 && mostCost > 0)
      rival = glanceRound(field, outline, pose, CARRIED_WITHIN_M, mostCost);
    this.elsewhere =
      rival && rival.misfit <= mostCost && !isSamePlace(rival.pose, pose) ? rival.pose : undefined;
    return this.elsewhere ? fitsBetterAway(distanceM(this.elsewhere, pose)) : null;
  }

  private reckon(sighting: Sighting): Guess {
    const { atS, wheelPose } = this.last ?? sighting;
    this.last = sighting;
    const travelM = distanceM(wheelPose, sighting.wheelPose);
    const turnRad = Math.abs(wrapRad(sighting.wheelPose.heading - wheelPose.heading));
    if (travelM > Math.max(LEAP.m, LEAP.mps * (sighting.atS - atS))) {
      this.lost ??= `The odometry leapt ${travelM.toFixed(1)} m between two scans.`;
    }
    return {
      pose: movedLike(this.pose, wheelPose, sighting.wheelPose),
      spreadM: Math.min(0.35, 0.02 + 0.2 * travelM + 0.1 * turnRad),
      spreadRad: Math.min(0.35, 0.03 + 0.2 * travelM + 0.3 * turnRad),
    };
  }

  private matchNear(outline: Outline, guess: Guess): Match {
    const match = matchFrom(this.field, outline, guess.pose, guess);
    if (match.misfit < GOOD_MISFIT || guess.spreadM < 0.05) return match;
    return searchNear(this.field, outline, guess, { mostCost: match.cost, margin: 0 })[0] ?? match;
  }

  /** In a corridor a wrong pose still fits fairly well. What gives it away is that something else fits better. */
  private challenge(near: Match, outline: Outline, guess: Guess): { match: Match; complaint?: string } {
    const { pose, misfit } = near;
    this.scansSinceWide += 1;
    const isDue = misfit > this.usualMisfit + RIVAL_MARGIN || this.scansSinceWide >= WIDE_EVERY_SCANS;
    if (misfit <= RIVAL_MARGIN || !(isDue || this.doubt > 0)) return { match: near };
    this.scansSinceWide = 0;
    const clearlyBetter = (seen: Outline, than: Match, spreadRad: number): Match | undefined => {
      const mostCost = Math.min(BAD_MISFIT, than.misfit - RIVAL_MARGIN, RIVAL_SHARE * than.misfit);
      if (mostCost <= 0) return undefined;
      return searchNear(
        this.field,
        seen,
        { pose, spreadM: WIDE.spreadM, spreadRad },
        { mostCost, margin: 0 },
      )[0];
    };
    const rival = clearlyBetter(outline, near, WIDE.spreadRad);
    // Mirrored scans turn the pose the wrong way, so after a few the true heading may be anywhere.
    if (clearlyBetter(mirrorImage(outline), rival ?? near, this.doubt > 0 ? Math.PI : WIDE.spreadRad)) {
      return { match: near, complaint: MIRRORED };
    }
    if (!rival) return { match: near };
    const awayM = distanceM(rival.pose, guess.pose);
    // Slip after slip would let a lost robot wander to wherever its scans happen to fit.
    if (awayM <= SLIP_M + 3 * guess.spreadM && this.doubt <= 1) return { match: rival };
    return { match: near, complaint: fitsBetterAway(awayM) };
  }

  private weigh(complaint: string | null): void {
    this.doubt = Math.max(0, this.doubt + (complaint ? 1 : -0.5));
    if (this.doubt >= LOST_AT_DOUBT) this.lost = complaint;
    if (!complaint) this.usualMisfit += 0.3 * (this.misfit - this.usualMisfit);
  }
}
