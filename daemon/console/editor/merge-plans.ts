// Two people's changes to the floor plan. Erasing can be merged, and another plan cannot.
import { CELL, type OccupancyGrid } from "../../core/world/grid.ts";
import { isSame } from "./lineage.ts";

/** Undefined is a map with no floor plan. */
type Plan = OccupancyGrid | undefined;

function isEveryCell(one: Plan, other: Plan, fits: (cell: number, otherCell: number) => boolean): boolean {
  if (one === other) return true;
  if (!one || !other || !isSame({ ...one, cells: 0 }, { ...other, cells: 0 })) return false;
  for (let index = 0; index < one.cells.length; index++) {
    const [cell, otherCell] = [one.cells[index] as number, other.cells[index] as number];
    if (cell !== otherCell && !fits(cell, otherCell)) return false;
  }
  return true;
}

export function isSamePlan(one: Plan, other: Plan): boolean {
  return isEveryCell(one, other, () => false);
}

/** True also where nothing was erased. */
export function isErasedFrom(later: Plan, earlier: Plan): boolean {
  return isEveryCell(later, earlier, (cell, before) => cell === CELL.free && before === CELL.occupied);
}

/** Undefined if the two cannot both be had. */
export function mergeErasures(base: Plan, mine: Plan, theirs: Plan): OccupancyGrid | undefined {
  if (!base || !mine || !theirs || !isErasedFrom(mine, base) || !isErasedFrom(theirs, base)) return undefined;
  const cells = theirs.cells.map((cell, index) => (mine.cells[index] === CELL.free ? CELL.free : cell));
  return { ...theirs, cells };
}
