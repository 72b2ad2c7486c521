import { distanceM, type Pose } from "../geometry/geometry.ts";
import { movedLike, wrapRad } from "../geometry/plane.ts";
import { aligned, corridorOf, covarianceOf, FEWEST_SURFELS, type Spread, VAGUE } from "./align.ts";
import { driftsTo } from "./drift.ts";
import { composed, isWithin, type Keyframe, offsetOf } from "./keyframe.ts";
import { loopMatch } from "./loop-search.ts";
import { type Matrix, outer, sum } from "./matrix.ts";
import { type Place, Places } from "./places.ts";
import { type Edge, edgeOf, type PoseGraph } from "./pose-graph.ts";

/** An old keyframe that may be near the newest, and how far the two may have drifted against each other. */
interface Neighbour {
  keyframe: Keyframe;
  drift: Spread;
  awayM: number;
}

interface Finding {
  edge: Edge;
  hasRival: boolean;
}

/** An old keyframe this near probably saw the same walls. */
const NEAR_M = 4;
/** With less drift than this, a scan slides into place with no search. */
const SURE_M = 0.2;
const TRACK = { keyframes: 30, overlap: 0.4, m: 0.35, rad: 0.1 };
/** With more, a corridor's walls can still be followed, though not how far along them the robot is. */
const CORRIDOR = { driftM: 1.5, overlap: 0.75 };
const SEARCH = { everyM: 1.5, urgentEveryM: 0.6, urgentDriftM: 0.5, keyframes: 60, recent: 10 };
const WINDOW = { leastM: 0.25, mostM: 5, leastRad: 0.06, mostRad: 0.3, perDrift: 0.8 };
/** A scan that was matched wrongly leaves more drift than the graph knows of, so every few searches look wider. */
const WIDE = { every: 3, spreadM: 1, perM: 1.5, spreadRad: 0.2 };
/** A loop needs one more search to agree with it for each of these that it would move the robot by. */
const JUMPS_M = [0.3, 1.5, 3, 4, 5];
const AGREEING = { m: 0.3, rad: 0.06, withinM: 12 };

/** Finds where the newest keyframe lies among the old ones. */
export class LoopCloser {
  private readonly small: Places;
  private readonly large: Places;
  private readonly triedAtM = new WeakMap<Keyframe, number>();
  private searchedAtM = -Infinity;
  private failures = 0;
  /** What searches have found, and later ones have yet to confirm. */
  private unconfirmed: Finding[] = [];

  constructor(private readonly graph: PoseGraph) {
    this.small = new Places(graph, TRACK.keyframes);
    this.large = new Places(graph, SEARCH.keyframes);
  }

  /** `recent` ends with the newest keyframe. None of them is old. */
  edgesFor(recent: readonly Keyframe[]): Edge[] {
    const newest = recent.at(-1) as Keyframe;
    this.unconfirmed = this.unconfirmed.filter(
      ({ edge: { to } }) => newest.travelM - to.travelM < AGREEING.withinM && this.graph.has(to),
    );
    const near = this.neighbours(newest, recent);
    const close = near.filter(({ awayM }) => awayM < NEAR_M);
    const guide =
      close.find(({ drift }) => drift.spreadM < SURE_M) ??
      close.find(({ drift }) => drift.spreadM < CORRIDOR.driftM);
    const tracked = guide ? this.track(guide, newest, recent) : [];
    const target = this.dueForSearch(
      near.filter(({ drift }) => tracked.length === 0 || drift.spreadM >= SURE_M),
      newest,
    );
    if (!target) return tracked;
    const found = this.search(target, newest, recent);
    this.failures = found ? 0 : this.failures + 1;
    return found ? [...tracked, ...this.confirmed(found)] : tracked;
  }

  /** Call it when keyframes have moved against their neighbours. */
  forgetPlaces(): void {
    this.small.forget();
    this.large.forget();
  }

  /** Nearest first. */
  private neighbours(newest: Keyframe, recent: readonly Keyframe[]): Neighbour[] {
    const mostAwayM = NEAR_M + 2 * WINDOW.mostM;
    const others = this.graph.near(newest.pose, mostAwayM).filter((other) => !recent.includes(other));
    const near: Neighbour[] = [];
    for (const [keyframe, drift] of driftsTo(this.graph, newest, new Set(others))) {
      const awayM = distanceM(keyframe.pose, newest.pose);
      const slackM = drift.spreadM < SURE_M ? 0 : 2 * windowOf(drift).spreadM;
      if (awayM < NEAR_M + slackM) near.push({ keyframe, drift, awayM });
    }
    return near.sort((one, other) => one.awayM - other.awayM);
  }

  private track({ keyframe, drift }: Neighbour, newest: Keyframe, recent: readonly Keyframe[]): Edge[] {
    const { surfels } = newest.view;
    const place = this.small.round(keyframe, recent);
    const pose = guessOn(place, keyframe, newest);
    const fit = aligned(place.submap, surfels, pose, { pose, spreadM: SURE_M, spreadRad: TRACK.rad });
    const leastOverlap = Math.max(TRACK.overlap, (3 * FEWEST_SURFELS) / (surfels.length / 4));
    if (fit.overlap < leastOverlap || !isWithin(fit.pose, pose, TRACK)) return [];
    const covariance = covarianceOf(fit.information, VAGUE);
    if (drift.spreadM < SURE_M) return [edgeOn(place, "loop", newest, fit.pose, covariance)];
    const along = corridorOf(fit.information);
    if (!along || fit.overlap < CORRIDOR.overlap) return [];
    return [
      edgeOn(
        place,
        "loop",
        newest,
        fit.pose,
        sum(covariance, outer([along.x, along.y, 0]), VAGUE.spreadM ** 2),
      ),
    ];
  }

  /** It passes over what the last searches tried, so that a near place that never fits hides no other. */
  private dueForSearch(near: Neighbour[], { travelM }: Keyframe): Neighbour | undefined {
    const isUrgent =
      this.unconfirmed.length > 0 ||
      near.some(({ drift, awayM }) => drift.spreadM > SEARCH.urgentDriftM && awayM < NEAR_M);
    if (travelM - this.searchedAtM < (isUrgent ? SEARCH.urgentEveryM : SEARCH.everyM)) return undefined;
    const isUntried = ({ keyframe }: Neighbour): boolean =>
      travelM - (this.triedAtM.get(keyframe) ?? -Infinity) > 3 * SEARCH.everyM;
    return (this.failures > 0 && this.unconfirmed.length === 0 ? near.find(isUntried) : undefined) ?? near[0];
  }

  private search(
    { keyframe, drift }: Neighbour,
    newest: Keyframe,
    recent: readonly Keyframe[],
  ): Finding | undefined {
    const place = this.large.round(keyframe, recent);
    this.searchedAtM = newest.travelM;
    for (const tried of place.core) this.triedAtM.set(tried, newest.travelM);
    const pose = guessOn(place, keyframe, newest);
    const usual = windowOf(drift);
    const isWide = this.unconfirmed.length > 0 || this.failures % WIDE.every === WIDE.every - 1;
    const window = isWide ? widened(usual) : usual;
    const views = recent
      .slice(-SEARCH.recent)
      .map(({ view, pose }) => ({ view, pose: offsetOf(newest.pose, pose) }));
    const hints = this.unconfirmed.map(({ edge }) => movedLike(pose, newest.pose, impliedBy(edge, newest)));
    const fit = loopMatch(place.submap, views, { ...window, pose }, hints);
    if (!fit) return undefined;
    const kind = drift.spreadM < SURE_M && isWithin(fit.pose, pose, TRACK) ? "loop" : "closure";
    return {
      edge: edgeOn(place, kind, newest, fit.pose, covarianceOf(fit.information, VAGUE)),
      hasRival: fit.hasRival,
    };
  }

  /** A match that had a rival is no edge, but it is half a vote for one. */
  private confirmed(found: Finding): Edge[] {
    const newest = found.edge.to;
    const implied = impliedBy(found.edge, newest);
    this.unconfirmed.push(found);
    const agreeing = this.unconfirmed.filter(({ edge }) =>
      isWithin(impliedBy(edge, newest), implied, AGREEING),
    );
    const edges = agreeing.filter(({ hasRival }) => !hasRival).map(({ edge }) => edge);
    // A turn moves the walls round the robot too.
    const jumpM = Math.max(
      distanceM(implied, newest.pose),
      NEAR_M * Math.abs(wrapRad(implied.heading - newest.pose.heading)),
    );
    const needed = 1 + JUMPS_M.filter((leastM) => jumpM > leastM).length;
    if (edges.length < needed / 2 || (edges.length + agreeing.length) / 2 < needed) return [];
    this.unconfirmed = [];
    return edges;
  }
}

/** Where a later keyframe is, if the edge is right. */
function impliedBy({ from, to, offset }: Edge, later: Keyframe): Pose {
  return movedLike(composed(from.pose, offset), to.pose, later.pose);
}

function windowOf({ spreadM, spreadRad }: Spread): Spread {
  return {
    spreadM: Math.min(WINDOW.mostM, WINDOW.leastM + WINDOW.perDrift * spreadM),
    spreadRad: Math.min(WINDOW.mostRad, WINDOW.leastRad + WINDOW.perDrift * spreadRad),
  };
}

function widened({ spreadM, spreadRad }: Spread): Spread {
  return {
    spreadM: Math.min(WINDOW.mostM, WIDE.spreadM + WIDE.perM * spreadM),
    spreadRad: Math.max(WIDE.spreadRad, spreadRad),
  };
}

/** Where the graph puts `newest` on the place, which may have been made before the graph last moved. */
function guessOn({ poses }: Place, member: Keyframe, newest: Keyframe): Pose {
  return movedLike(poses.get(member) as Pose, member.pose, newest.pose);
}

/** From the place's keyframe that is nearest to `pose`. */
function edgeOn({ poses }: Place, kind: Edge["kind"], to: Keyframe, pose: Pose, covariance: Matrix): Edge {
  const [from, fromPose] = [...poses].reduce((one, other) =>
    distanceM(other[1], pose) < distanceM(one[1], pose) ? other : one,
  );
  return edgeOf(kind, from, to, offsetOf(fromPose, pose), covariance);
}
