import type { DistanceTable, Origin } from "./distance-table.ts";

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

/** One stop of an unordered group. Where it is may depend on where the robot then stands. */
export type GroupMember = (from: Origin) => string;

/** At each hop, the nearest member that is left. */
export function nearestFirst(members: GroupMember[], start: Origin, distances: DistanceTable): string[] {
  const [left, order] = [[...members], [] as string[]];
  for (;;) {
    const from = order.at(-1) ?? start;
    const next = nearestOf(left, (member) => member(from), from, distances);
    if (!next) return order;
    order.push(next(from));
    left.splice(left.indexOf(next), 1);
  }
}
