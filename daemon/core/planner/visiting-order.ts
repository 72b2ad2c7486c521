import { z } from "zod";
import type { DistanceTable, Origin } from "./distance-table.ts";

export const visitingOrderSchema = z.enum(["nearest", "shortest"]);

/** The config's `planner` section. */
export const plannerConfigSchema = z.strictObject({
  order: visitingOrderSchema
    .default("nearest")
    .describe("How to visit stops that are given in no order: the nearest next, or by the shortest round."),
});

/** The exact search doubles in cost with each stop. */
export const MOST_STOPS_ORDERED_EXACTLY: number = 12;

/** The item whose place is nearest. Of equals, the one named first. */
export function nearestOf<Item>(
  items: readonly Item[],
  idOf: (item: Item) => string,
  from: Origin,
  distances: DistanceTable,
): Item | undefined {
  let best: { item: Item; distanceM: number } | undefined;
  for (const item of items) {
    const distanceM = distances.distanceM(from, idOf(item));
    if (!best || distanceM < best.distanceM) best = { item, distanceM };
  }
  return best?.item;
}

/** A stop whose place depends on where the robot then stands: "the nearest chair". */
export type LateChoice = (from: Origin) => string;

/** One stop of an unordered group: a place's id, or a late choice. */
export type GroupMember = string | LateChoice;

/** At each hop, the nearest member that is left. Of equals, the one named first. */
export function nearestFirst(members: GroupMember[], start: Origin, distances: DistanceTable): string[] {
  // Each id is looked up once, and the hops then read the table by index.
  const indices = members.map((member) => (typeof member === "string" ? distances.indexOf(member) : -1));
  const isVisited = members.map(() => false);
  const order: string[] = [];
  let from = start;
  let fromIndex = typeof start === "string" ? distances.indexOf(start) : -1;
  while (order.length < members.length) {
    let [bestAt, bestId, bestM] = [-1, "", Infinity];
    for (let at = 0; at < members.length; at++) {
      if (isVisited[at]) continue;
      const [member, index] = [members[at] as GroupMember, indices[at] as number];
      const id = typeof member === "string" ? member : member(from);
      const hopM =
        fromIndex < 0 || index < 0 ? distances.distanceM(from, id) : distances.betweenM(fromIndex, index);
      if (bestAt >= 0 && hopM >= bestM) continue;
      bestAt = at;
      bestId = id;
      bestM = hopM;
    }
    isVisited[bestAt] = true;
    order.push(bestId);
    from = bestId;
    fromIndex = distances.indexOf(bestId);
  }
  return order;
}

/**
 * The order with the least travel, by Held and Karp's method, counting the hop on to `thenId`.
 * Undefined where no order reaches every stop.
 */
export function shortestOrder(
  ids: readonly string[],
  start: Origin,
  distances: DistanceTable,
  thenId?: string,
): string[] | undefined {
  const count = ids.length;
  const hopsM = Float64Array.from(ids.flatMap((from) => ids.map((to) => distances.distanceM(from, to))));
  // For each set of stops visited and the last of them: the least travel that is left, and the next stop.
  const leftM = new Float64Array(count << count).fill(Infinity);
  const nexts = new Uint8Array(count << count);
  const all = (1 << count) - 1;
  for (const [last, id] of ids.entries()) {
    leftM[all * count + last] = thenId === undefined ? 0 : distances.distanceM(id, thenId);
  }
  for (let visited = all - 1; visited > 0; visited--) {
    for (let next = 0; next < count; next++) {
      if (visited & (1 << next)) continue;
      const afterM = leftM[(visited | (1 << next)) * count + next] as number;
      for (let last = 0; last < count; last++) {
        const totalM = (hopsM[last * count + next] as number) + afterM;
        if (totalM >= (leftM[visited * count + last] as number)) continue;
        leftM[visited * count + last] = totalM;
        nexts[visited * count + last] = next;
      }
    }
  }
  const totalsM = ids.map((id, at) => distances.distanceM(start, id) + (leftM[(count << at) + at] as number));
  if (Math.min(...totalsM) === Infinity) return undefined;
  let [at, visited] = [totalsM.indexOf(Math.min(...totalsM)), 0];
  return ids.map(() => {
    const id = ids[at] as string;
    visited |= 1 << at;
    at = nexts[visited * count + at] as number;
    return id;
  });
}
