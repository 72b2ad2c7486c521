// The way across a floor with more barriers than its tables were built for.
import { distanceM, type Point, pathLengthM, segmentsOf } from "../geometry/geometry.ts";
import type { ConfigurationSpace } from "./configuration-space.ts";
import { searchGrid } from "./grid-search.ts";
import type { Tables } from "./tables.ts";

/** A detour that adds more than this may have missed a gap beside the thing in the way. */
const SIDESTEP_M = 3;

function costOfM(path: Point[], space: ConfigurationSpace): number {
  return segmentsOf(path).reduce((sumM, [from, to]) => sumM + space.costOf(from, to, 1, -Infinity), 0);
}

/** Searches the grid only where the usual way passes the things, and the roadmap before and after that. */
function sidestep(
  tables: Tables,
  space: ConfigurationSpace,
  usual: Point[],
  [start, goal]: [number, number],
): Point[] | undefined {
  const isNear = usual.map((point) =>
    space.barriers.points.some((thing) => distanceM(point, thing) < SIDESTEP_M),
  );
  const [firstNear, lastNear] = [isNear.indexOf(true), isNear.lastIndexOf(true)];
  if (firstNear < 0) return undefined;
  const cells = usual.map((point) => space.cellAt(point));
  const isOpen = (cell: number): boolean => space.regionOf(cell) === space.regionOf(start);
  const leave = cells.slice(0, firstNear).findLast(isOpen) ?? start;
  const rejoin = cells.slice(lastNear + 1).find(isOpen) ?? goal;
  const mostM = pathLengthM(usual.slice(Math.max(0, firstNear - 1), lastNear + 2)) + 2 * SIDESTEP_M;
  const past = searchGrid(space, leave, rejoin, 1, mostM);
  const before = past && (leave === start ? [] : tables.search(space, start, leave));
  const after = before && (rejoin === goal ? [] : tables.search(space, rejoin, goal));
  return past && before && after && [...before.slice(0, -1), ...past, ...after.slice(1)];
}

/** Between the centres of two cells of one region. `usual` is the tables' way, which the barriers may cut. */
export function detour(
  tables: Tables,
  space: ConfigurationSpace,
  usual: Point[],
  ends: [number, number],
): Point[] | undefined {
  const found = tables.search(space, ...ends);
  if (found && pathLengthM(found) <= pathLengthM(usual) + SIDESTEP_M) return found;
  const beside = sidestep(tables, space, usual, ends);
  return beside && !(found && costOfM(found, space) <= costOfM(beside, space)) ? beside : found;
}
