import { distanceM, type Point } from "../world/geometry.ts";
import type { Places } from "../world/places.ts";

/** Where a hop starts: a place's id, or the spot where the robot stands. */
export type Origin = string | Point;

/** Travel distances, built when a map loads. What cannot be reached is infinitely far. */
export interface DistanceTable {
  distanceM(from: Origin, toId: string): number;
}

export function buildDistanceTable(places: Places): DistanceTable {
  const positions = [...places.values()].map((place) => place.position);
  const indexById = new Map([...places.keys()].map((id, index) => [id, index]));
  const rowFrom = (from: Point | undefined): Float64Array =>
    Float64Array.from(positions, (to) => (from && to ? distanceM(from, to) : Infinity));
  const rows = positions.map(rowFrom);
  return {
    distanceM(from: Origin, toId: string): number {
      const to = indexById.get(toId) ?? -1;
      if (typeof from === "string") return rows[indexById.get(from) ?? -1]?.[to] ?? Infinity;
      const position = positions[to];
      return position ? distanceM(from, position) : Infinity;
    },
  };
}
