import { distanceM, type Point } from "../geometry/geometry.ts";
import { AMPLE_CLEARANCE_M } from "./clearance.ts";
import type { ConfigurationSpace } from "./configuration-space.ts";
import type { Entry, Flood } from "./flood.ts";
import { Heap } from "./heap.ts";
import { gapToM, pointsWithin, positionOf } from "./point-index.ts";
import { longestLinkM, type Roadmap, type RoadmapLengths } from "./roadmap.ts";

/** In place of a link: the node is where a flood began, or it was never reached. */
const NO_LINK = 255;

function seesNode(
  roadmap: RoadmapLengths,
  space: ConfigurationSpace,
  point: Point,
  region: number,
  node: number,
): boolean {
  const position = positionOf(roadmap, node);
  return space.regionOf(space.cellAt(position)) === region && space.isClear(position, point);
}

/** The nearest node in sight of a cell's centre. On the roadmap's own floor, each cell that the robot fits on has one. */
export function ownerOf(roadmap: RoadmapLengths, space: ConfigurationSpace, cell: number): number {
  const [centre, region] = [space.centreOf(cell), space.regionOf(cell)];
  return (
    pointsWithin(roadmap, centre, roadmap.spacingM + 1e-6)
      .sort((a, b) => gapToM(roadmap, a, centre) - gapToM(roadmap, b, centre))
      .find((node) => seesNode(roadmap, space, centre, region, node)) ?? -1
  );
}

/** The nodes that are a link's length at most from a point, which joins the floor at `cell`. */
export function entriesInSight(
  roadmap: RoadmapLengths,
  space: ConfigurationSpace,
  point: Point,
  cell: number,
): Entry[] {
  const region = space.regionOf(cell);
  return pointsWithin(roadmap, point, longestLinkM(roadmap.spacingM))
    .filter((node) => seesNode(roadmap, space, point, region, node))
    .map((node) => ({ node, gapM: gapToM(roadmap, node, point) }));
}

/** On the roadmap's own floor there is always one: the owner, by way of the cell's centre. */
export function entriesOf(
  roadmap: RoadmapLengths,
  space: ConfigurationSpace,
  point: Point,
  cell: number,
): Entry[] {
  const [owner, centre] = [ownerOf(roadmap, space, cell), space.centreOf(cell)];
  const gapM = distanceM(point, centre) + gapToM(roadmap, owner, centre);
  return [{ node: owner, gapM }, ...entriesInSight(roadmap, space, point, cell)];
}

/** For each node, which of its own links leads towards `goal`, on the way that keeps clear of walls. */
export function writeHops(roadmap: Roadmap, flood: Flood, goal: number, hops: Uint8Array): void {
  const { firstLinks, targets, costsM } = roadmap;
  hops.fill(NO_LINK);
  for (const node of flood.from([{ node: goal, gapM: 0 }], costsM).subarray(1)) {
    const first = firstLinks[node] as number;
    hops[node] = targets.indexOf(flood.parents[node] as number, first) - first;
  }
}

/** The nodes from `first` to where the hops end. */
export function followHops(roadmap: Roadmap, hops: Uint8Array, first: number): Point[] {
  const { firstLinks, targets } = roadmap;
  const path: Point[] = [];
  for (let node = first; ; ) {
    path.push(positionOf(roadmap, node));
    const hop = hops[node] as number;
    if (hop === NO_LINK) return path;
    node = targets[(firstLinks[node] as number) + hop] as number;
  }
}

/** A* for the way that keeps clear of walls. Its working space is kept from one search to the next. */
export class RoadmapSearch {
  private readonly totalsM: Float64Array;
  private readonly parents: Int32Array;
  private readonly isSettled: Uint8Array;
  private readonly open = new Heap();

  constructor(private readonly roadmap: Roadmap) {
    this.totalsM = new Float64Array(roadmap.firstLinks.length - 1);
    this.parents = new Int32Array(this.totalsM.length);
    this.isSettled = new Uint8Array(this.totalsM.length);
  }

  /**
   * The nodes from one of `starts` to one of `ends`, whose gaps are straight lines to `goal`. `barred` is the floor
   * with one more set of barriers than the roadmap's, and only the links near those are measured again.
   */
  between(starts: Entry[], ends: Entry[], goal: Point, barred?: ConfigurationSpace): Point[] | undefined {
    const { roadmap, totalsM, isSettled, open } = this;
    const { firstLinks, targets, lengthsM, costsM } = roadmap;
    const isEnd = new Set(ends.map(({ node }) => node));
    totalsM.fill(Infinity);
    isSettled.fill(0);
    open.size = 0;
    for (const { node, gapM } of starts) this.offer(node, -1, gapM, goal);
    while (open.size > 0) {
      const node = open.pop();
      if (isSettled[node]) continue;
      isSettled[node] = 1;
      if (isEnd.has(node)) return this.pathTo(node);
      const here = positionOf(roadmap, node);
      const freeM = barred ? barred.leastOwnClearanceM(here.x, here.y) - AMPLE_CLEARANCE_M : Infinity;
      const soFarM = totalsM[node] as number;
      for (let link = firstLinks[node] as number, end = firstLinks[node + 1] as number; link < end; link++) {
        const next = targets[link] as number;
        let totalM = soFarM + (costsM[link] as number);
        if (totalM >= (totalsM[next] as number) || isSettled[next]) continue;
        if (barred && (lengthsM[link] as number) > freeM)
          totalM = soFarM + barred.costOf(here, positionOf(roadmap, next));
        this.offer(next, node, totalM, goal);
      }
    }
    return undefined;
  }

  private offer(node: number, parent: number, totalM: number, goal: Point): void {
    if (totalM >= (this.totalsM[node] as number)) return;
    this.totalsM[node] = totalM;
    this.parents[node] = parent;
    this.open.push(node, totalM + gapToM(this.roadmap, node, goal));
  }

  private pathTo(last: number): Point[] {
    const path: Point[] = [];
    for (let node = last; node >= 0; node = this.parents[node] as number)
      path.push(positionOf(this.roadmap, node));
    return path.reverse();
  }
}
