import type { Origin } from "../planner/distance-table.ts";
import {
  type GroupMember,
  MOST_STOPS_ORDERED_EXACTLY,
  nearestFirst,
  shortestOrder,
} from "../planner/visiting-order.ts";
import type { Notes } from "./findings.ts";
import type { World } from "./world.ts";

/** Most readings of a sentence hold the same group, and an exact order takes milliseconds. */
const knownOrders = new WeakMap<World, Map<string, string[] | undefined>>();

/** Orders stops that were given in no order. `thenId` is the stop that follows them, where that is known. */
export function orderGroup(
  members: GroupMember[],
  { from, thenId }: { from: Origin; thenId: string | undefined },
  world: World,
  notes: Notes,
): string[] {
  const shortest = world.order === "shortest" ? exactOrder(members, from, thenId, world) : undefined;
  const how = shortest ? "shortest way round them" : "nearest first";
  if (members.length > 1) notes.choices.push(`You gave no order for some stops, so I take the ${how}.`);
  return shortest ?? nearestFirst(members, from, world.distances);
}

function exactOrder(
  members: GroupMember[],
  from: Origin,
  thenId: string | undefined,
  world: World,
): string[] | undefined {
  // "The nearest chair" is defined hop by hop, so it leaves no fixed set to search.
  if (!members.every((member) => typeof member === "string")) return undefined;
  if (members.length < 2 || members.length > MOST_STOPS_ORDERED_EXACTLY) return undefined;
  const known = knownOrders.get(world) ?? new Map<string, string[] | undefined>();
  knownOrders.set(world, known);
  const key = JSON.stringify([members, from, thenId]);
  if (!known.has(key)) known.set(key, shortestOrder(members, from, world.distances, thenId));
  return known.get(key);
}
