import { Heap } from "./heap.ts";

/** A node's links run from its entry in `firstLinks` to the next node's. */
export interface Graph {
  firstLinks: Int32Array;
  targets: Int32Array;
}

/** A node that can be driven to from a point, and how far that is. */
export interface Entry {
  node: number;
  gapM: number;
}

/** Dijkstra's search, whose working space is kept from one flood to the next. */
export class Flood {
  /** The least sum of weights from each node to an entry. */
  readonly totals: Float64Array;
  /** The next node on that way; -1 where it ends. */
  readonly parents: Int32Array;
  private readonly order: Int32Array;
  private count = 0;
  private readonly open = new Heap();

  constructor(private readonly graph: Graph) {
    this.totals = new Float64Array(graph.firstLinks.length - 1).fill(Infinity);
    this.parents = new Int32Array(this.totals.length);
    this.order = new Int32Array(this.totals.length);
  }

  /** Gives the nodes within `limit`, nearest first, in an array that the next flood overwrites. */
  from(entries: Entry[], weights: Float32Array, limit = Infinity): Int32Array {
    const { totals, parents, order, open } = this;
    const { firstLinks, targets } = this.graph;
    for (let at = 0; at < this.count; at++) totals[order[at] as number] = Infinity;
    for (const { node, gapM } of entries) {
      if (gapM >= (totals[node] as number)) continue;
      totals[node] = gapM;
      parents[node] = -1;
      open.push(node, gapM);
    }
    let count = 0;
    while (open.size > 0) {
      const total = open.leastKey;
      const node = open.pop();
      if (total > (totals[node] as number)) continue;
      order[count++] = node;
      for (let link = firstLinks[node] as number, end = firstLinks[node + 1] as number; link < end; link++) {
        const next = targets[link] as number;
        const nextTotal = total + (weights[link] as number);
        if (nextTotal >= (totals[next] as number) || nextTotal > limit) continue;
        totals[next] = nextTotal;
        parents[next] = node;
        open.push(next, nextTotal);
      }
    }
    this.count = count;
    return order.subarray(0, count);
  }
}
