import { distanceM, encloses, type Point, type Polygon, pointAlong } from "../geometry/geometry.ts";
import { LEAST_CLEARANCE_M, LEVEL_M } from "./clearance.ts";
import type { ConfigurationSpace } from "./configuration-space.ts";
import { searchGrid } from "./grid-search.ts";
import { Obstacle } from "./obstacle.ts";
import { smooth } from "./smoothing.ts";

/** How far from a wall, or from the edge of a zone, the robot looks for floor that it fits on. */
const REACH_M = 0.9;
/** A way out is worth lengthening until it ends with this much clearance. */
const WANTED_CLEARANCE_M = 0.15;
/** A centre this near a wall may as well be on its other side. */
const IN_WALL_M = 0.01;
const MOST_CELLS_TRIED = 20_000;

/** How a point joins the cells that the robot fits on: by a line to the centre of this one. */
export interface StartCell {
  cell: number;
  /** Where the robot does not fit at the point: the way from it, up to that line. Otherwise empty. */
  wayOut: Point[];
}

/** Nearest and roomiest first, and islands last. */
function cellsAround(space: ConfigurationSpace, point: Point, reachM: number): number[] {
  const { columns, rows, cellM } = space.grid;
  const stride = Math.ceil((2 * reachM) / cellM / Math.sqrt(MOST_CELLS_TRIED));
  const first = (metres: number): number => Math.max(0, Math.floor((metres - reachM) / cellM));
  const found: { cell: number; score: number }[] = [];
  for (let row = first(point.y); row < Math.min(rows, (point.y + reachM) / cellM); row += stride) {
    for (let at = first(point.x); at < Math.min(columns, (point.x + reachM) / cellM); at += stride) {
      const cell = row * columns + at;
      const clearanceM = (space.levels[cell] as number) * LEVEL_M;
      const gapM = clearanceM > 0 ? distanceM(point, space.centreOf(cell)) : Infinity;
      if (gapM > reachM) continue;
      const score =
        gapM + 2 * Math.max(0, WANTED_CLEARANCE_M - clearanceM) + (space.isIsland(cell) ? reachM : 0);
      found.push({ cell, score });
    }
  }
  return found.sort((a, b) => a.score - b.score).map(({ cell }) => cell);
}

/** Whether a line only gains clearance until the robot fits, and fits from then on. */
function drawsAway(space: ConfigurationSpace, from: Point, to: Point): boolean {
  const samples = Math.ceil(distanceM(from, to) / 0.005);
  let neededM = -Infinity;
  for (let index = 0; index <= samples; index++) {
    const { x, y } = pointAlong(from, to, index / samples);
    const clearanceM = space.clearanceM(x, y, LEAST_CLEARANCE_M);
    if (clearanceM < neededM - 1e-4) return false;
    neededM = Math.max(neededM, clearanceM);
  }
  return true;
}

function straightWayOut(space: ConfigurationSpace, start: Point): number | undefined {
  const { radiusM, barriers } = space;
  const zones = barriers.zones.map((outline) => {
    const obstacle = new Obstacle(outline);
    return { obstacle, gapM: obstacle.clearanceM(start) };
  });
  const reachM = Math.max(0, ...zones.map(({ gapM }) => -gapM)) + radiusM + REACH_M;
  const things = barriers.points
    .filter((point) => distanceM(start, point) < 2 * reachM)
    .map((point) => ({ obstacle: new Obstacle([point]), gapM: distanceM(start, point) }));
  const neededM = radiusM + WANTED_CLEARANCE_M;
  return cellsAround(space, start, reachM).find((cell) => {
    const end = space.centreOf(cell);
    return (
      things.every(({ obstacle, gapM }) => !obstacle.blocks(start, end, Math.min(gapM, neededM) - 0.005)) &&
      zones.every(({ obstacle, gapM }) => obstacle.allowsWayOut({ start, end, gapM, radiusM, neededM })) &&
      drawsAway(space.bare, start, end)
    );
  });
}

/** The cell that the robot can drive straight to from a point where it fits. */
export function cellFor(space: ConfigurationSpace, point: Point): number | undefined {
  if (!space.isClear(point, point)) return undefined;
  const joins = (cell: number): boolean => space.isClear(point, space.centreOf(cell));
  const own = space.cellAt(point);
  if (space.levels[own] !== 0 && joins(own)) return own;
  return cellsAround(space, point, 2 * space.grid.cellM).find(joins);
}

export function isOffFloor(space: ConfigurationSpace, { x, y }: Point): boolean {
  return space.bare.clearanceM(x, y) + space.radiusM < IN_WALL_M;
}

/** The nearest wanted cell by steps between cells that the robot fits on. */
function nearestCell(
  { levels, grid }: ConfigurationSpace,
  first: number,
  isWanted: (cell: number) => boolean,
): number | undefined {
  const seen = new Uint8Array(levels.length);
  const queue = [first];
  for (const cell of queue) {
    if (isWanted(cell)) return cell;
    const column = cell % grid.columns;
    const sides = [column > 0 ? cell - 1 : -1, column + 1 < grid.columns ? cell + 1 : -1];
    for (const next of [...sides, cell - grid.columns, cell + grid.columns]) {
      if (!levels[next] || seen[next]) continue;
      seen[next] = 1;
      queue.push(next);
    }
  }
  return undefined;
}

/** From inside a zone whose nearest edges are behind walls, as in a room that is closed with the robot in it. */
function windingWayOut(
  space: ConfigurationSpace,
  start: Point,
  leadsOn: (region: number) => boolean,
): StartCell | undefined {
  const others = space.barriers.zones.filter((zone) => !encloses(zone, start));
  if (others.length === space.barriers.zones.length) return undefined;
  const onMap = (points: Polygon): Point[] => points.map((point) => space.toMap(point));
  const within = space.bare.with(others.map(onMap), onMap(space.barriers.points));
  const first = cellFor(within, start);
  if (first === undefined) return undefined;
  const isWanted = space.data.regions.sizes.map((_, region) => region > 0 && leadsOn(region));
  const cell = nearestCell(
    within,
    first,
    (at) =>
      isWanted[space.regionOf(at)] === true &&
      (space.levels[at] as number) * LEVEL_M >= WANTED_CLEARANCE_M / 2,
  );
  if (cell === undefined) return undefined;
  return {
    cell,
    wayOut: smooth([start, ...(searchGrid(within, first, cell) as Point[])], within).slice(0, -1),
  };
}

/**
 * For a robot that may stand against a wall, in a zone, or beside something. `leadsOn` says which regions are
 * worth a long way out. Text says why there is no start cell.
 */
export function startCellOf(
  space: ConfigurationSpace,
  start: Point,
  leadsOn: (region: number) => boolean = () => true,
): StartCell | string {
  const cell = cellFor(space, start);
  if (cell !== undefined) return { cell, wayOut: [] };
  if (isOffFloor(space, start)) return "the robot's position is in a wall or off the floor plan";
  const out = straightWayOut(space, start);
  if (out !== undefined) return { cell: out, wayOut: [start] };
  return windingWayOut(space, start, leadsOn) ?? "the robot has no way out from where it stands";
}
