import type { OccupancyGrid } from "../core/world/grid.ts";

export function isSameGrid(one: OccupancyGrid | null, other: OccupancyGrid | null): boolean {
  if (!one || !other) return one === other;
  const [{ cells, ...frame }, { cells: others, ...otherFrame }] = [one, other];
  return JSON.stringify(frame) === JSON.stringify(otherFrame) && Buffer.compare(cells, others) === 0;
}
