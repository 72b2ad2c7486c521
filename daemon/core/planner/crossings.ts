// Where two regions of a floor come closest to joining. One pass finds the easiest straight line between each pair.
import { CELL } from "../world/grid.ts";
import { LEAST_CLEARANCE_M, LEVEL_M } from "./clearance.ts";
import type { ConfigurationSpace } from "./configuration-space.ts";
import { Heap } from "./heap.ts";

/** A line of cells that the robot does not fit on, between two that it does. */
export interface Crossing {
  from: number;
  to: number;
  /** From one cell of the line to the next. */
  step: number;
  cost: number;
}

/** By region, and then by the region on the other side. */
type Crossings = Map<number, Map<number, Crossing>>;

const DIRECTIONS = [
  [1, 0],
  [0, 1],
  [1, 1],
  [-1, 1],
] as const;
/** Besides the robot's own width. Regions that are further apart through walls have no door between them. */
const THICKEST_WALL_M = 1.5;
/** In metres of floor. Any gap is easier than unknown cells, and those are easier than any wall. */
const COSTS = { [CELL.free]: 0, [CELL.unknown]: 2, [CELL.occupied]: 20 };

const known = new WeakMap<ConfigurationSpace, Crossings>();

/** The cell of a crossing with the least clearance. Among equals it is the middle one. */
export function tightestOf(
  space: ConfigurationSpace,
  { from, to, step }: Omit<Crossing, "cost">,
): { cell: number; clearanceM: number } {
  let [first, last, leastM] = [0, 0, Infinity];
  for (let index = 1; from + index * step !== to; index++) {
    const { x, y } = space.centreOf(from + index * step);
    const clearanceM = space.clearanceM(x, y);
    if (clearanceM < leastM - 1e-9) [first, leastM] = [index, clearanceM];
    if (clearanceM < leastM + 1e-9) last = index;
  }
  return { cell: from + ((first + last) >> 1) * step, clearanceM: leastM };
}

/** On a floor with barriers, only those are crossed. */
function findCrossings(space: ConfigurationSpace): Crossings {
  const { levels, bare, grid } = space;
  const { columns, rows, cellM, cells } = grid;
  const longest = space === bare ? (THICKEST_WALL_M + 2 * space.radiusM) / cellM : Infinity;
  const crossings: Crossings = new Map();
  const note = (region: number, other: number, crossing: Crossing): void => {
    crossings.set(region, (crossings.get(region) ?? new Map()).set(other, crossing));
  };
  const follow = (from: number, right: number, up: number): void => {
    const [step, column] = [up * columns + right, from % columns];
    const across = right === 0 ? Infinity : right > 0 ? columns - 1 - column : column;
    const most = Math.min(longest, across, up === 0 ? Infinity : rows - 1 - Math.floor(from / columns));
    let [count, to, worst] = [1, from + step, 0];
    for (; count <= most && levels[to] === 0; count++, to += step) {
      if (space !== bare && bare.levels[to] === 0) return;
      if (cells[to] !== CELL.free) worst = Math.max(worst, COSTS[cells[to] as keyof typeof COSTS]);
    }
    if (count > most) return;
    const [region, other] = [space.regionOf(from), space.regionOf(to)];
    if (region === other) return;
    const best = crossings.get(region)?.get(other)?.cost ?? Infinity;
    // Length counts for little, since a gap's width says more than its depth.
    let cost = worst + (count * Math.hypot(right, up) * cellM) / 10;
    if (cost >= best) return;
    if (worst === 0) cost -= tightestOf(space, { from, to, step }).clearanceM - LEAST_CLEARANCE_M;
    if (cost >= best) return;
    note(region, other, { from, to, step, cost });
    note(other, region, { from: to, to: from, step: -step, cost });
  };
  // A cell with more clearance than this has no closed neighbour.
  const edgeLevel = (LEAST_CLEARANCE_M + 1.5 * cellM) / LEVEL_M;
  for (let cell = 0; cell < levels.length; cell++) {
    const level = levels[cell] as number;
    if (level === 0 || level > edgeLevel) continue;
    for (const [right, up] of DIRECTIONS)
      if (levels[cell + up * columns + right] === 0) follow(cell, right, up);
  }
  return crossings;
}

/** The easiest way from one region to another, in order. It is empty if none is known. */
export function crossingsBetween(space: ConfigurationSpace, start: number, goal: number): Crossing[] {
  const crossings = known.get(space) ?? findCrossings(space);
  known.set(space, crossings);
  const reached = new Map<number, { total: number; by?: Crossing }>([[start, { total: 0 }]]);
  const open = new Heap();
  open.push(start, 0);
  while (open.size > 0) {
    const [total, region] = [open.leastKey, open.pop()];
    if (region === goal) break;
    for (const [other, by] of crossings.get(region) ?? []) {
      if (total + by.cost >= (reached.get(other)?.total ?? Infinity)) continue;
      reached.set(other, { total: total + by.cost, by });
      open.push(other, total + by.cost);
    }
  }
  const way: Crossing[] = [];
  for (let by = reached.get(goal)?.by; by; by = reached.get(space.regionOf(by.from))?.by) way.unshift(by);
  return way;
}
