import { distanceM, type Pose } from "../geometry/geometry.ts";
import { movedLike } from "../geometry/plane.ts";
import { type Outline, placed } from "../localize/outline.ts";
import type { Sighting } from "../localize/tracker.ts";
import type { OccupancyGrid } from "../world/grid.ts";
import { Companions } from "./companions.ts";
import { drawGrid } from "./draw-grid.ts";
import { driftsTo } from "./drift.ts";
import { FrontEnd, type Step } from "./front-end.ts";
import { composed, isWithin, Keyframe, ORIGIN, offsetOf, type Placement } from "./keyframe.ts";
import { LoopCloser } from "./loop-closer.ts";
import { diagonal } from "./matrix.ts";
import { type Edge, edgeOf, PoseGraph, strainOf } from "./pose-graph.ts";
import { MOST_RANGE_M, type PosedView, type View, viewOf } from "./view.ts";

/** A scan becomes a keyframe after so much travel or turning, and sooner if little of it is on the submap. */
const KEYFRAME = { everyM: 0.4, everyRad: 0.7, overlap: 0.6, sooner: 0.3 };
/** Each scan is matched to the submap of so many keyframes. */
export const RECENT_KEYFRAMES: number = 20;
/** A keyframe is not kept where one from an earlier visit had about the same view, and is surely beside it. */
const SAME_VIEW = { m: 0.6, rad: 0.6, earlierM: 3, driftM: 0.1 };
/** New loops that disagree with the graph by less than this, in squared standard deviations, can wait. */
const BEARABLE_STRAIN = 40;
/** How well a robot is found on the map so far, as variances. */
const FOUND = diagonal(0.05 ** 2, 0.02 ** 2);
/** Between two recordings, it counts as having come this far. */
const BETWEEN_RECORDINGS_M = 10;
const CELL_M = 0.05;
const DRAWN_RANGE_M = 20;

/** Graph SLAM, fed scan by scan. It uses no chance, so the same scans always give the same map. */
export class Mapper {
  readonly graph: PoseGraph = new PoseGraph();
  /** How many scans fitted nothing, and were placed by the wheels alone. */
  unmatched: number = 0;
  private readonly closer = new LoopCloser(this.graph);
  private companions = new Companions();
  private recent: Keyframe[] = [];
  private frontEnd: FrontEnd | undefined;
  private strain = 0;

  /** `start` is the pose at the first scan, which fixes the map's frame. */
  constructor(private readonly start: Pose = ORIGIN) {}

  /** Null, with nothing changed, if the odometry leapt and the scan does not show where the robot is. */
  add(sighting: Sighting): Placement | null {
    const last = this.recent.at(-1);
    if (!last || !this.frontEnd) return this.startAt(this.start, sighting);
    const outline = toMatch(sighting, this.companions);
    const step = this.frontEnd.follow({ ...sighting, outline });
    if (!step) return null;
    if (step.overlap === 0) this.unmatched += 1;
    if (!isKeyframe(step, last.view)) return { anchor: last.anchor, offset: step.offset };
    const { offset, covariance } = step;
    const pose = composed(last.pose, offset);
    const travelM = last.travelM + distanceM(ORIGIN, offset) + Math.abs(offset.heading) / 2;
    const keyframe = new Keyframe(viewOf(step.outline, this.recentFrom(pose)), travelM, pose);
    const placement = this.keep(keyframe);
    this.graph.join(edgeOf("step", last, keyframe, offset, covariance));
    if (this.recent.length > RECENT_KEYFRAMES) this.dropIfSeenBefore(this.recent.shift() as Keyframe);
    this.closeLoops();
    this.frontEnd.restart(this.recentFrom(keyframe.pose));
    return placement;
  }

  /** The first scan of a recording, whose wheels count from anywhere. `pose` is on the map so far. */
  startAt(pose: Pose, sighting: Sighting): Placement {
    const awayM = (old: Keyframe): number => distanceM(old.pose, pose);
    const [nearest] = this.graph.keyframes.sort((one, other) => awayM(one) - awayM(other));
    const travelM = (this.recent.at(-1)?.travelM ?? -BETWEEN_RECORDINGS_M) + BETWEEN_RECORDINGS_M;
    this.companions = new Companions();
    this.recent = [];
    const first = new Keyframe(viewOf(toMatch(sighting, this.companions), []), travelM, pose);
    this.frontEnd = new FrontEnd(first.view, sighting);
    const placement = this.keep(first);
    if (nearest) this.graph.join(edgeOf("step", nearest, first, offsetOf(nearest.pose, pose), FOUND));
    return placement;
  }

  /** Moves the whole map as one piece. */
  moveAll(from: Pose, to: Pose): void {
    for (const keyframe of this.graph.keyframes) keyframe.anchor.at = movedLike(to, from, keyframe.pose);
  }

  /** Takes up the small strains that were left waiting. */
  optimise(trusted: readonly Edge[] = []): void {
    this.graph.optimise(trusted);
    this.strain = 0;
  }

  /** More scans may follow. */
  draw(more: readonly PosedView[] = []): OccupancyGrid {
    const views = this.graph.keyframes;
    if (views.length === 0) throw new Error("There is no scan to draw.");
    const track = views.map(({ pose, view }) => placed(pose, view.sensor));
    return drawGrid([...views, ...more], DRAWN_RANGE_M, CELL_M, track);
  }

  private keep(keyframe: Keyframe): Placement {
    this.graph.add(keyframe);
    this.recent.push(keyframe);
    return { anchor: keyframe.anchor, offset: ORIGIN };
  }

  private recentFrom(here: Pose): PosedView[] {
    return this.recent.map(({ view, pose }) => ({ view, pose: offsetOf(here, pose) }));
  }

  private closeLoops(): void {
    const edges = this.closer.edgesFor(this.recent);
    for (const edge of edges) {
      this.graph.join(edge);
      this.strain += strainOf(edge);
    }
    if (this.strain < BEARABLE_STRAIN) return;
    const closures = edges.filter(({ kind }) => kind === "closure");
    this.optimise(closures);
    if (closures.length > 0) this.closer.forgetPlaces();
  }

  /** This is what makes memory grow with the area, and not with the time spent in it. */
  private dropIfSeenBefore(keyframe: Keyframe): void {
    const edges = this.graph.edgesAt(keyframe);
    const loop = edges.find(({ kind, to }) => kind === "loop" && to === keyframe);
    if (!loop || edges.some(({ kind }) => kind === "closure") || strainOf(loop) > BEARABLE_STRAIN) return;
    const { pose, travelM } = keyframe;
    const isSeenBefore = this.graph.keyframes.some(
      (old) => old.travelM < travelM - SAME_VIEW.earlierM && isWithin(old.pose, pose, SAME_VIEW),
    );
    if (!isSeenBefore) return;
    // Folding fixes it for good, and a loop in a bare corridor does not say how far along it is.
    const [drift] = driftsTo(this.graph, keyframe, new Set([loop.from])).values();
    if (drift && drift.spreadM < SAME_VIEW.driftM) this.graph.fold(keyframe, loop.from);
  }
}

/** Without what is too far off, or keeps pace with the robot. */
export function toMatch(
  { outline: { sensor, returns }, wheelPose }: Sighting,
  companions: Companions,
): Outline {
  const inRange = { sensor, returns: returns.filter(({ rangeM }) => rangeM < MOST_RANGE_M) };
  return companions.removedFrom(inRange, wheelPose);
}

export function isKeyframe({ offset, overlap, outline }: Step, last: View): boolean {
  // A lidar may give next to nothing while it spins up.
  if (overlap === 0 && outline.returns.length > last.ends.length) return true;
  const moved = distanceM(ORIGIN, offset) / KEYFRAME.everyM + Math.abs(offset.heading) / KEYFRAME.everyRad;
  return moved >= (overlap < KEYFRAME.overlap ? KEYFRAME.sooner : 1);
}
