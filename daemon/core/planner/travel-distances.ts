// The part of the tables that a decision needs: how far it is to each place.
import { distanceM, type Point, pathLengthM } from "../geometry/geometry.ts";
import type { Places } from "../world/places.ts";
import type { ConfigurationSpace } from "./configuration-space.ts";
import { type DistanceTable, distanceTableOf } from "./distance-table.ts";
import type { Entry } from "./flood.ts";
import { HubFinder, hubReachM } from "./hubs.ts";
import type { RoadmapLengths } from "./roadmap.ts";
import { entriesOf } from "./roadmap-search.ts";
import { startCellOf } from "./start-cell.ts";
import { type Approach, MOST_APPROACHES } from "./stopping.ts";

export const UNREACHED: number = 0xffff;
/** Nearer than this, a straight line is tried too, since going by nodes would be a large part of the way. */
const DIRECT_M = 3;

/** Plain data, which can be stored and passed between processes. Places go by their order in the map. */
export interface DistanceData extends RoadmapLengths {
  /** For each node, its number as a hub, or -1. */
  hubOf: Int32Array;
  hubCount: number;
  /** For each place and hub: the shortest way to the place, in that place's unit. */
  distances: Uint16Array;
  unitsM: Float64Array;
  /** The x, y and range of each place's approaches, padded with NaN. */
  approaches: Float64Array;
  /** The nodes that a place's approaches lead to run from its entry here to the next place's. */
  firstEntries: Int32Array;
  entryNodes: Int32Array;
  entryGapsM: Float32Array;
  /** Between each two places, at `pairIndex`. */
  betweenM: Float32Array;
}

export function pairIndex(one: number, other: number): number {
  return one > other ? ((one * (one + 1)) >> 1) + other : ((other * (other + 1)) >> 1) + one;
}

/** Measures from one source at a time: a spot, or the approaches of a place. */
export class DistanceMeter {
  private readonly finder: HubFinder;
  private points: Approach[] = [];
  private hubs = new Int32Array();
  private hubGapsM = new Float64Array();
  /** A place that is further than this by hubs is beyond the flood round the source. */
  private nearM = 0;

  constructor(
    private readonly data: DistanceData,
    private readonly space: ConfigurationSpace,
  ) {
    this.finder = new HubFinder(data, data.hubOf);
  }

  /** Gives the hubs that ways from there begin with. */
  setSource(points: Approach[], entries: Entry[]): Entry[] {
    const hubs = this.finder.hubsFrom(entries);
    this.points = points;
    this.hubs = new Int32Array(hubs.map(({ node }) => node));
    this.hubGapsM = new Float64Array(hubs.map(({ gapM }) => gapM));
    this.nearM = 2 * hubReachM(this.data) + Math.min(...points.map(({ rangeM }) => rangeM));
    return hubs;
  }

  /** The shortest way to a place. */
  toM(place: number): number {
    const { data, hubs, hubGapsM } = this;
    const { distances } = data;
    const first = place * data.hubCount;
    const unitM = data.unitsM[place] as number;
    let leastM = Infinity;
    for (let at = 0; at < hubs.length; at++) {
      const units = distances[first + (hubs[at] as number)] as number;
      const totalM = (hubGapsM[at] as number) + units * unitM;
      if (totalM < leastM && units !== UNREACHED) leastM = totalM;
    }
    if (leastM > this.nearM) return leastM;
    leastM = Math.min(leastM, this.byNodesM(place));
    return leastM > DIRECT_M ? leastM : this.straightOrM(leastM, place);
  }

  private byNodesM(place: number): number {
    const { firstEntries, entryNodes, entryGapsM } = this.data;
    const { totals } = this.finder.flood;
    let leastM = Infinity;
    for (let at = firstEntries[place] as number; at < (firstEntries[place + 1] as number); at++) {
      const totalM = (totals[entryNodes[at] as number] as number) + (entryGapsM[at] as number);
      if (totalM < leastM) leastM = totalM;
    }
    return leastM;
  }

  /** The shortest clear line to one of a place's approaches, if that is shorter than `byNodesM`. */
  private straightOrM(byNodesM: number, place: number): number {
    const { approaches } = this.data;
    let leastM = byNodesM;
    for (let at = 3 * MOST_APPROACHES * place, end = at + 3 * MOST_APPROACHES; at < end; at += 3) {
      const to = { x: approaches[at] as number, y: approaches[at + 1] as number };
      if (Number.isNaN(to.x)) break;
      for (const from of this.points) {
        const directM = from.rangeM + distanceM(from, to) + (approaches[at + 2] as number);
        if (directM < leastM && this.space.isClear(from, to)) leastM = directM;
      }
    }
    return leastM;
  }
}

function sourceAt(data: DistanceData, space: ConfigurationSpace, start: Point): [Approach[], Entry[]] {
  const startCell = startCellOf(space, start);
  if (typeof startCell === "string") return [[], []];
  const from = startCell.wayOut.length > 0 ? space.centreOf(startCell.cell) : start;
  const rangeM = pathLengthM([...startCell.wayOut, from]);
  const entries = entriesOf(data, space, from, startCell.cell);
  return [
    [{ x: from.x, y: from.y, rangeM }],
    entries.map(({ node, gapM }) => ({ node, gapM: rangeM + gapM })),
  ];
}

/** `dataOf` is not called before the first distance is asked for. */
export function travelDistances(
  space: ConfigurationSpace,
  places: Places,
  dataOf: () => DistanceData,
): DistanceTable {
  let meter: DistanceMeter | undefined;
  /** A decision asks about many places from the one spot where the robot stands. */
  let standing: Point | undefined;
  return distanceTableOf(places, {
    betweenM: (from, to) => dataOf().betweenM[pairIndex(from, to)] as number,
    fromSpotM({ x, y }, to) {
      meter ??= new DistanceMeter(dataOf(), space);
      if (standing?.x !== x || standing.y !== y) {
        meter.setSource(...sourceAt(dataOf(), space, space.fromMap({ x, y })));
        standing = { x, y };
      }
      return meter.toM(to);
    },
  });
}
