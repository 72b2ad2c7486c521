import { distanceM, type Pose } from "../geometry/geometry.ts";
import { outwardFrom } from "./drift.ts";
import type { Keyframe } from "./keyframe.ts";
import type { Edge, PoseGraph } from "./pose-graph.ts";
import { Submap } from "./submap.ts";

/** A submap of old keyframes, and the poses at which it has them. */
export interface Place {
  submap: Submap;
  poses: ReadonlyMap<Keyframe, Pose>;
  /** The keyframes that lie near its middle. */
  core: ReadonlySet<Keyframe>;
}

const PLACES_KEPT = 3;

/** Makes submaps from the optimised poses when they are needed, so none keeps an error that a loop has mended. */
export class Places {
  private kept: Place[] = [];

  /** Each place has up to `size` keyframes. */
  constructor(
    private readonly graph: PoseGraph,
    private readonly size: number,
  ) {}

  /** Neighbours are taken along the graph, since those that merely seem near may have drifted there. */
  round(centre: Keyframe, recent: readonly Keyframe[]): Place {
    const known = this.kept.find(({ core }) => core.has(centre));
    if (known) return known;
    const lengthOf = ({ from, to }: Edge): number =>
      recent.includes(to) ? Infinity : 0.1 + distanceM(from.pose, to.pose);
    const poses = new Map<Keyframe, Pose>();
    for (const { keyframe } of outwardFrom(this.graph, centre, lengthOf)) {
      if (poses.set(keyframe, keyframe.pose).size === this.size) break;
    }
    const submap = new Submap([...poses].map(([{ view }, pose]) => ({ view, pose })));
    const place = { submap, poses, core: new Set([...poses.keys()].slice(0, Math.ceil(poses.size / 3))) };
    // One that has yet to reach its size is made afresh each time.
    if (poses.size === this.size) this.kept = [place, ...this.kept.slice(0, PLACES_KEPT - 1)];
    return place;
  }

  forget(): void {
    this.kept = [];
  }
}
