import type { Spread } from "./align.ts";
import type { Keyframe } from "./keyframe.ts";
import type { Edge, PoseGraph } from "./pose-graph.ts";

/** Dijkstra's search: the keyframes in order of their cost from `start`, each with its last edge. */
export function* outwardFrom(
  graph: PoseGraph,
  start: Keyframe,
  costOf: (edge: Edge) => number,
): Generator<{ keyframe: Keyframe; cost: number; by?: Edge }> {
  // Dearest first. A building's graph is thin, so few are open at once.
  const open: { keyframe: Keyframe; cost: number; by?: Edge }[] = [{ keyframe: start, cost: 0 }];
  const done = new Set<Keyframe>();
  for (let next = open.pop(); next; next = open.pop()) {
    if (done.has(next.keyframe)) continue;
    done.add(next.keyframe);
    yield next;
    for (const by of graph.edgesAt(next.keyframe)) {
      const keyframe = by.from === next.keyframe ? by.to : by.from;
      if (done.has(keyframe)) continue;
      const cost = next.cost + costOf(by);
      if (cost < Infinity)
        open.splice(open.findLastIndex((other) => other.cost > cost) + 1, 0, { keyframe, cost, by });
    }
  }
}

/** How far `newest` may be from where each of `others` puts it, along the surest path between them. */
export function driftsTo(
  graph: PoseGraph,
  newest: Keyframe,
  others: ReadonlySet<Keyframe>,
): Map<Keyframe, Spread> {
  const here = newest.pose;
  const varianceOf = ({ to: { pose }, varianceM2, varianceRad2 }: Edge): number =>
    varianceM2 + varianceRad2 * ((pose.x - here.x) ** 2 + (pose.y - here.y) ** 2);
  const variancesRad2 = new Map<Keyframe, number>();
  const drifts = new Map<Keyframe, Spread>();
  for (const { keyframe, cost, by } of outwardFrom(graph, newest, varianceOf)) {
    if (drifts.size === others.size) break;
    const varianceRad2 = by
      ? (variancesRad2.get(by.from === keyframe ? by.to : by.from) ?? 0) + by.varianceRad2
      : 0;
    variancesRad2.set(keyframe, varianceRad2);
    if (others.has(keyframe))
      drifts.set(keyframe, { spreadM: Math.sqrt(cost), spreadRad: Math.sqrt(varianceRad2) });
  }
  return drifts;
}
