import { distanceM, type Point } from "../geometry/geometry.ts";
import type { Places } from "../world/places.ts";

/** Where a hop starts: a place's id, or the spot where the robot stands. */
export type Origin = string | Point;

/** Travel distances, built when a map loads. What cannot be reached is infinitely far. */
export interface DistanceTable {
  distanceM(from: Origin, toId: string): number;
  /** A place's index for `betweenM`; -1 for an id that the map lacks. */
  indexOf(id: string): number;
  betweenM(fromIndex: number, toIndex: number): number;
}

/** By the places' indices, which are always in range. */
interface Measures {
  betweenM(fromIndex: number, toIndex: number): number;
  fromSpotM(from: Point, toIndex: number): number;
}

export function distanceTableOf(places: Places, measures: Measures): DistanceTable {
  const indexById = new Map([...places.keys()].map((id, index) => [id, index]));
  const indexOf = (id: string): number => indexById.get(id) ?? -1;
  const betweenM = (from: number, to: number): number =>
    from < 0 || to < 0 ? Infinity : measures.betweenM(from, to);
  return {
    indexOf,
    betweenM,
    distanceM(from: Origin, toId: string): number {
      const to = indexOf(toId);
      if (typeof from === "string") return betweenM(indexOf(from), to);
      return to < 0 ? Infinity : measures.fromSpotM(from, to);
    },
  };
}

/** In straight lines, for open floor. A place's row is made when it is first needed. */
export function buildDistanceTable(places: Places): DistanceTable {
  const positions = [...places.values()].map((place) => place.position);
  const gapM = (from?: Point, to?: Point): number => (from && to ? distanceM(from, to) : Infinity);
  const rows = positions.map((): Float64Array | undefined => undefined);
  return distanceTableOf(places, {
    betweenM(from, to) {
      rows[from] ??= Float64Array.from(positions, (position) => gapM(positions[from], position));
      return rows[from][to] as number;
    },
    fromSpotM: (from, to) => gapM(from, positions[to]),
  });
}
