import { distanceM, type Point } from "../geometry/geometry.ts";
import { AMPLE_CLEARANCE_M } from "./clearance.ts";
import type { ConfigurationSpace } from "./configuration-space.ts";
import { Heap } from "./heap.ts";
import { longestLinkM, type Roadmap } from "./roadmap.ts";

/** A node that can be driven to from a point, and how far that is. */
export interface Entry {
  node: number;
  gapM: number;
}

/** In place of a link: the node is where a flood began, or it was never reached. */
const NO_LINK = 255;

export function positionOf({ positions }: Roadmap, node: number): Point {
  return { x: positions[2 * node] as number, y: positions[2 * node + 1] as number };
}

/** Of the owner of the point's cell and its neighbours, those that are in sight. */
function entriesInSight(roadmap: Roadmap, space: ConfigurationSpace, point: Point, cell: number): Entry[] {
  const { owners, firstLinks, targets } = roadmap;
  const owner = owners[cell] as number;
  return [owner, ...targets.subarray(firstLinks[owner], firstLinks[owner + 1])]
    .filter((node) => space.isClear(point, positionOf(roadmap, node)))
    .map((node) => ({ node, gapM: distanceM(point, positionOf(roadmap, node)) }));
}

/** On the roadmap's own floor there is always one: the owner, by way of the cell's centre. */
export function entriesOf(roadmap: Roadmap, space: ConfigurationSpace, point: Point, cell: number): Entry[] {
  const [owner, centre] = [roadmap.owners[cell] as number, space.centreOf(cell)];
  const gapM = distanceM(point, centre) + distanceM(centre, positionOf(roadmap, owner));
  const entries = entriesInSight(roadmap, space, point, cell);
  return entries[0]?.node === owner ? entries : [{ node: owner, gapM }, ...entries];
}

/** Dijkstra's search, whose working space is kept from one flood to the next. */
export class Flood {
  /** The least sum of weights from each node to an entry. */
  readonly totals: Float64Array;
  private readonly parents: Int32Array;
  private readonly open = new Heap();

  constructor(private readonly roadmap: Roadmap) {
    this.totals = new Float64Array(roadmap.firstLinks.length - 1);
    this.parents = new Int32Array(this.totals.length);
  }

  from(entries: Entry[], weights: Float32Array): void {
    const { totals, parents, open } = this;
    const { firstLinks, targets } = this.roadmap;
    totals.fill(Infinity);
    parents.fill(-1);
    for (const { node, gapM } of entries) {
      totals[node] = gapM;
      open.push(node, gapM);
    }
    while (open.size > 0) {
      const total = open.leastKey;
      const node = open.pop();
      if (total > (totals[node] as number)) continue;
      for (let link = firstLinks[node] as number, end = firstLinks[node + 1] as number; link < end; link++) {
        const next = targets[link] as number;
        const nextTotal = total + (weights[link] as number);
        if (nextTotal >= (totals[next] as number)) continue;
        totals[next] = nextTotal;
        parents[next] = node;
        open.push(next, nextTotal);
      }
    }
  }

  /** From a node that the flood reached, back to the entries. */
  pathFrom(first: number): Point[] {
    const path: Point[] = [];
    for (let node = first; node >= 0; node = this.parents[node] as number)
      path.push(positionOf(this.roadmap, node));
    return path;
  }

  /** For each node, which of its own links leads towards the entries. */
  writeHops(hops: Uint8Array): void {
    const { firstLinks, targets } = this.roadmap;
    for (let node = 0; node < hops.length; node++) {
      const [parent, first] = [this.parents[node] as number, firstLinks[node] as number];
      hops[node] = parent < 0 ? NO_LINK : targets.indexOf(parent, first) - first;
    }
  }
}

/** Appends the nodes from `first` to where the hops end. */
export function followHops(roadmap: Roadmap, hops: Uint8Array, first: number, path: Point[]): void {
  const { firstLinks, targets } = roadmap;
  for (let node = first; ; ) {
    path.push(positionOf(roadmap, node));
    const hop = hops[node] as number;
    if (hop === NO_LINK) return;
    node = targets[(firstLinks[node] as number) + hop] as number;
  }
}

/** The links' costs on a floor with one more set of barriers than the roadmap's. */
export function costsOn(roadmap: Roadmap, space: ConfigurationSpace): Float32Array {
  const { firstLinks, targets } = roadmap;
  const costsM = roadmap.costsM.slice();
  const farM = AMPLE_CLEARANCE_M + longestLinkM(space);
  const clearancesM = Float64Array.from({ length: firstLinks.length - 1 }, (_, node) => {
    const { x, y } = positionOf(roadmap, node);
    return space.ownClearanceM(x, y, farM);
  });
  for (const [node, clearanceM] of clearancesM.entries()) {
    for (let link = firstLinks[node] as number; link < (firstLinks[node + 1] as number); link++) {
      const other = targets[link] as number;
      const leastM = (clearanceM + (clearancesM[other] as number) - (roadmap.lengthsM[link] as number)) / 2;
      if (leastM < AMPLE_CLEARANCE_M)
        costsM[link] = space.costOf(positionOf(roadmap, node), positionOf(roadmap, other));
    }
  }
  return costsM;
}

/** From the centre of one cell to that of another. It can miss a gap between barriers that the grid has. */
export function searchRoadmap(
  roadmap: Roadmap,
  space: ConfigurationSpace,
  costsM: Float32Array,
  [start, goal]: [number, number],
): Point[] | undefined {
  const [from, to] = [space.centreOf(start), space.centreOf(goal)];
  const flood = new Flood(roadmap);
  flood.from(entriesInSight(roadmap, space, to, goal), costsM);
  const [best] = entriesInSight(roadmap, space, from, start)
    .map(({ node, gapM }) => ({ node, totalM: gapM + (flood.totals[node] as number) }))
    .filter(({ totalM }) => totalM < Infinity)
    .sort((a, b) => a.totalM - b.totalM);
  return best && [from, ...flood.pathFrom(best.node), to];
}
