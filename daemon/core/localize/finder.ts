import { distanceM, type Pose } from "../geometry/geometry.ts";
import { EVERY_LIKELY_PLACE, fitsBetterMirrored, SURE_MISFIT } from "./placing.ts";
import { forMatching, isSamePlace, searchEverywhere } from "./search.ts";
import { FEWEST_RETURNS, type Sighting, Tracker } from "./tracker.ts";
import type { WallField } from "./wall-field.ts";

const MOST_CANDIDATES = 30;
/** The travel between two searches. They are costly, so it grows once several have failed. */
const STRETCH = { leastM: 1.5, mostM: 25, patience: 6, growth: 1.5 };
/** A candidate is out once its burden is this much above the best one's. */
const BEHIND = 0.09;

interface Candidate {
  tracker: Tracker;
  /** Misfit times metres. */
  burden: number;
}

/**
 * Finds a moving robot with no start. It follows every place that fits one scan, and names one only when
 * the others have fallen behind and a second search of the whole map, from further on, agrees.
 */
export class Finder {
  private readonly field: WallField;
  private candidates: Candidate[] = [];
  private searches = 0;
  private searchedAt: Pose | null = null;
  private lastAt: Pose | null = null;
  private travelM = 0;

  constructor(field: WallField) {
    this.field = field;
  }

  /** The robot's tracker, once there is no doubt. */
  follow(sighting: Sighting): Tracker | null {
    const stepM = distanceM(this.lastAt ?? sighting.wheelPose, sighting.wheelPose);
    this.lastAt = sighting.wheelPose;
    this.travelM += stepM;
    for (const candidate of this.candidates) {
      candidate.tracker.follow(sighting);
      candidate.burden += candidate.tracker.misfit * stepM;
    }
    const least = Math.min(...this.candidates.map(({ burden }) => burden));
    this.candidates = this.candidates.filter(
      ({ tracker, burden }) => !tracker.lost && burden <= least + BEHIND,
    );
    const growth = STRETCH.growth ** Math.max(0, this.searches - STRETCH.patience);
    const stretchM = Math.min(STRETCH.mostM, STRETCH.leastM * growth);
    const isDue = !this.searchedAt || distanceM(this.searchedAt, sighting.wheelPose) >= stretchM;
    return isDue && sighting.outline.returns.length >= FEWEST_RETURNS ? this.search(sighting) : null;
  }

  /** The one place that is left, if it has fitted closely all the way. */
  private survivor(): Tracker | undefined {
    const [first] = this.candidates;
    if (!first || first.burden > SURE_MISFIT * this.travelM) return undefined;
    const isAlone = this.candidates.every(({ tracker }) => isSamePlace(tracker.pose, first.tracker.pose));
    return isAlone ? first.tracker : undefined;
  }

  private search(sighting: Sighting): Tracker | null {
    const outline = forMatching(sighting.outline);
    const { matches, complete } = searchEverywhere(this.field, outline, EVERY_LIKELY_PLACE);
    const survivor = this.survivor();
    const match = survivor && matches.find(({ pose }) => isSamePlace(pose, survivor.pose));
    if (match && complete && !fitsBetterMirrored(this.field, outline, match.misfit)) return survivor;
    this.searchedAt = sighting.wheelPose;
    this.searches += 1;
    this.travelM = 0;
    // Following only some of the places that fit could leave a wrong one as the survivor.
    const canFollowAll = complete && matches.length <= MOST_CANDIDATES;
    this.candidates = (canFollowAll ? matches : []).map(({ pose }) => ({
      tracker: new Tracker(this.field, pose, sighting),
      burden: 0,
    }));
    return null;
  }
}
