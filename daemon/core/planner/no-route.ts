// Why there is no route to a place, and where the way is closed.
import { distanceM, type Point } from "../geometry/geometry.ts";
import { CELL } from "../world/grid.ts";
import { speckAt } from "../world/specks.ts";
import { LEAST_CLEARANCE_M } from "./clearance.ts";
import { ConfigurationSpace } from "./configuration-space.ts";
import { type Crossing, crossingsBetween, tightestOf } from "./crossings.ts";
import type { StopArea } from "./stopping.ts";

export const NO_POSITION: string = "the map gives it no position";
export const NO_FLOOR: string = "there is no floor near it that the robot fits on";
const WALLED_OFF = "walls close it off, or every gap on the way is too narrow for the robot";

export function barredReason(thingsInTheWay: Point[]): string {
  const blocked = thingsInTheWay.length > 0 ? "is blocked, or " : "";
  return `every way there ${blocked}crosses a keep-out zone or a place to avoid`;
}

/** As the commands take a point. */
function spotOf(space: ConfigurationSpace, point: Point): string {
  const { x, y } = space.toMap(point);
  return [x, y].map((metres) => Number(metres.toFixed(2))).join();
}

/** The cells within `reach` of a box round some others, as rows. */
function cellsRound({ grid }: ConfigurationSpace, inner: number[], reach: number): number[][] {
  const span = (values: number[], count: number): number[] => {
    const [first, last] = [
      Math.max(0, Math.min(...values) - reach),
      Math.min(count - 1, Math.max(...values) + reach),
    ];
    return Array.from({ length: last - first + 1 }, (_, index) => first + index);
  };
  const columns = span(
    inner.map((cell) => cell % grid.columns),
    grid.columns,
  );
  const rows = span(
    inner.map((cell) => Math.floor(cell / grid.columns)),
    grid.rows,
  );
  return rows.map((row) => columns.map((column) => row * grid.columns + column));
}

/** Tries it on a patch of the plan, so that no cell is blamed for a gap that is too narrow anyway. */
function opensWithout(space: ConfigurationSpace, { from, to }: Crossing, cleared: Set<number>): boolean {
  const { grid, radiusM } = space;
  const rows = cellsRound(space, [from, to], Math.ceil((2 * radiusM + 0.2) / grid.cellM));
  const sources = rows.flat();
  const cells = Uint8Array.from(sources, (cell) =>
    cleared.has(cell) ? CELL.free : (grid.cells[cell] as number),
  );
  const size = { rows: rows.length, columns: sources.length / rows.length };
  const patch = ConfigurationSpace.of({ ...grid, ...size, cells }, radiusM);
  const region = patch.regionOf(sources.indexOf(from));
  return region > 0 && region === patch.regionOf(sources.indexOf(to));
}

function unknownCause(space: ConfigurationSpace, crossing: Crossing, tightest: number): string | undefined {
  const { grid, radiusM } = space;
  const reach = Math.ceil((2 * (radiusM + LEAST_CLEARANCE_M)) / grid.cellM);
  const rangeM = (cell: number): number => distanceM(space.centreOf(cell), space.centreOf(tightest));
  const unknown = cellsRound(space, [crossing.from, crossing.to], reach)
    .flat()
    .filter((cell) => grid.cells[cell] === CELL.unknown)
    .sort((a, b) => rangeM(a) - rangeM(b));
  const specks = unknown.filter((cell) => speckAt(grid, cell).length > 0);
  const nearestSpeck = specks.slice(0, 1).flatMap((cell) => speckAt(grid, cell));
  const blamed = [nearestSpeck, specks, unknown].find(
    (cells) => cells.length > 0 && opensWithout(space, crossing, new Set(cells)),
  );
  if (!blamed) return undefined;
  const spot = spotOf(space, space.centreOf(blamed[0] as number));
  if (blamed === unknown) return `the way is closed at ${spot}, where the floor plan is unknown`;
  const cells =
    blamed.length === 1
      ? `one unknown cell at ${spot} closes`
      : `${blamed.length} unknown cells at ${spot} close`;
  return `${cells} the way, and importing the floor plan again can clear such specks`;
}

/** Between two regions of a floor without barriers. */
function walledReason(space: ConfigurationSpace, start: number, goal: number): string {
  const way = crossingsBetween(space, start, goal);
  const hardest = way.toSorted((a, b) => b.cost - a.cost)[0];
  if (!hardest) return WALLED_OFF;
  const { cell, clearanceM } = tightestOf(space, hardest);
  const spot = spotOf(space, space.centreOf(cell));
  const isGap = clearanceM + space.radiusM > 1e-6;
  const cause =
    unknownCause(space, hardest, cell) ??
    (isGap
      ? `the gap at ${spot} is too narrow for the robot`
      : `walls close it off, and are thinnest at ${spot}`);
  const others = way.length === 2 ? "one more place" : `${way.length - 1} more places`;
  return way.length > 1 ? `${cause}. That way is also closed in ${others}` : cause;
}

/** A start and a goal, as their regions on a floor with its barriers or without. Zero is none. */
export interface Ends {
  startOn(space: ConfigurationSpace): number;
  /** Of a goal that can be reached from several regions, `preferred` if it is one of them. */
  goalOn(space: ConfigurationSpace, preferred: number): number;
}

export function goalBeside(area: StopArea): Ends["goalOn"] {
  return (space, preferred) => {
    const spot = area.bestSpot(space, preferred) ?? area.bestSpot(space);
    return spot ? space.regionOf(space.cellAt(spot)) : 0;
  };
}

/** For ends that no route joins. */
export function whyApart(space: ConfigurationSpace, { startOn, goalOn }: Ends): string {
  const bareStart = startOn(space.bare);
  const bareGoal = goalOn(space.bare, bareStart);
  if (bareStart === 0 || bareStart !== bareGoal) return walledReason(space.bare, bareStart, bareGoal);
  const [reason, start] = [barredReason(space.barriers.points), startOn(space)];
  const goal = goalOn(space, start);
  if (goal === 0) return `${reason}, at its very end`;
  const [first] = crossingsBetween(space, start, goal);
  return first ? `${reason}, as at ${spotOf(space, space.centreOf(tightestOf(space, first).cell))}` : reason;
}
