// A long way is measured by hubs, a few of the roadmap's nodes, so that tables need not cover every node.
import { type Entry, Flood, type Graph } from "./flood.ts";
import type { RoadmapLengths } from "./roadmap.ts";

/** In the roadmap's spacings: how near every node is to a hub, and how far one hop between hubs may be. */
const HUB_SPACINGS = { apart: 4, reach: 24 };

export function hubReachM({ spacingM }: RoadmapLengths): number {
  return HUB_SPACINGS.reach * spacingM;
}

/** For each node, its number as a hub, or -1. Corners come first among the nodes, so hubs lie where ways bend. */
export function chooseHubs(roadmap: RoadmapLengths): Int32Array {
  const flood = new Flood(roadmap);
  const hubOf = new Int32Array(flood.totals.length).fill(-1);
  const isServed = new Uint8Array(hubOf.length);
  for (let node = 0, count = 0; node < hubOf.length; node++) {
    if (isServed[node]) continue;
    hubOf[node] = count++;
    const served = flood.from([{ node, gapM: 0 }], roadmap.lengthsM, HUB_SPACINGS.apart * roadmap.spacingM);
    for (const near of served) isServed[near] = 1;
  }
  return hubOf;
}

/** Floods the roadmap round a point, as far as one hop between hubs. */
export class HubFinder {
  readonly flood: Flood;
  private readonly isPastHub: Uint8Array;

  constructor(
    private readonly roadmap: RoadmapLengths,
    private readonly hubOf: Int32Array,
  ) {
    this.flood = new Flood(roadmap);
    this.isPastHub = new Uint8Array(hubOf.length);
  }

  /** The hubs that are not reached by way of another. The node `own` does not count as one. */
  hubsFrom(entries: Entry[], own = -1): Entry[] {
    const { roadmap, flood, hubOf, isPastHub } = this;
    const nearestM = entries.reduce((least, { gapM }) => Math.min(least, gapM), Infinity);
    const reached = flood.from(entries, roadmap.lengthsM, nearestM + hubReachM(roadmap));
    const hubs: Entry[] = [];
    for (let at = 0; at < reached.length; at++) {
      const node = reached[at] as number;
      const parent = flood.parents[node] as number;
      isPastHub[node] = parent < 0 ? 0 : (isPastHub[parent] as number);
      if (isPastHub[node] || (hubOf[node] as number) < 0 || node === own) continue;
      isPastHub[node] = 1;
      hubs.push({ node: hubOf[node] as number, gapM: flood.totals[node] as number });
    }
    return hubs;
  }

  /** Each link is the shortest way on the roadmap between two hubs. */
  linkHubs(): Graph & { lengthsM: Float32Array } {
    const [firstLinks, targets, lengthsM]: [number[], number[], number[]] = [[0], [], []];
    for (const [node, hub] of this.hubOf.entries()) {
      if (hub < 0) continue;
      for (const other of this.hubsFrom([{ node, gapM: 0 }], node)) {
        targets.push(other.node);
        lengthsM.push(other.gapM);
      }
      firstLinks.push(targets.length);
    }
    return {
      firstLinks: Int32Array.from(firstLinks),
      targets: Int32Array.from(targets),
      lengthsM: Float32Array.from(lengthsM),
    };
  }
}
