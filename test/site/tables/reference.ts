import { distanceM } from "../../../daemon/core/geometry/geometry.ts";
import { ConfigurationSpace } from "../../../daemon/core/planner/configuration-space.ts";
import { Heap } from "../../../daemon/core/planner/heap.ts";
import { StopArea } from "../../../daemon/core/planner/stopping.ts";
import { stopOf } from "../../../daemon/core/planner/table-data.ts";
import type { Tables } from "../../../daemon/core/planner/tables.ts";
import { spotOn } from "./samples.ts";

/** A small floor in cells a third as wide, which finds the slanting gaps that have no cell's centre in them. */
function finer(space: ConfigurationSpace): ConfigurationSpace {
  if (space.bare !== space || space.data.regions.largestSize > 100_000) return space;
  const { columns, rows, cellM, cells } = space.grid;
  const split = new Uint8Array(9 * cells.length).map(
    (_, index) => cells[Math.floor(index / columns / 9) * columns + Math.floor((index % (3 * columns)) / 3)],
  );
  const grid = { ...space.grid, columns: 3 * columns, rows: 3 * rows, cellM: cellM / 3, cells: split };
  return ConfigurationSpace.of(grid, space.radiusM);
}

/** The shortest way at any angle from every cell to some points, by Lazy Theta* on the full grid. */
function floodEveryCell(
  space: ConfigurationSpace,
  sources: { x: number; y: number; rangeM: number }[],
): Float64Array {
  const { columns, cellM } = space.grid;
  const totalsM = new Float64Array(space.levels.length).fill(Infinity);
  const settled = new Uint8Array(totalsM.length);
  const bends = new Array(totalsM.length);
  const open = new Heap();
  const offer = (cell: number, bend): void => {
    const totalM = bend.rangeM + distanceM(bend, space.centreOf(cell));
    if (totalM >= totalsM[cell]) return;
    [totalsM[cell], bends[cell]] = [totalM, bend];
    open.push(cell, totalM);
  };
  const neighboursOf = (cell: number): number[] =>
    [1, -1, columns, -columns, columns + 1, columns - 1, 1 - columns, -1 - columns]
      .map((step) => cell + step)
      .filter((next) => space.levels[next] > 0 && Math.abs((next % columns) - (cell % columns)) <= 1)
      .filter((next) => space.regionOf(next) === space.regionOf(cell));
  for (const source of sources) offer(space.cellAt(source), source);
  while (open.size > 0) {
    const cell = open.pop();
    if (settled[cell]) continue;
    const [centre, neighbours] = [space.centreOf(cell), neighboursOf(cell)];
    if (!space.isClear(bends[cell], centre)) {
      totalsM[cell] = Infinity;
      for (const next of neighbours.filter((other) => settled[other])) {
        for (const bend of [bends[next], { ...space.centreOf(next), rangeM: totalsM[next] }]) {
          if (distanceM(bend, centre) <= 1.01 * cellM || space.isClear(bend, centre)) offer(cell, bend);
        }
      }
      if (totalsM[cell] === Infinity) continue;
    }
    settled[cell] = 1;
    for (const next of neighbours) if (!settled[next]) offer(next, bends[cell]);
  }
  return totalsM;
}

/** A place's table distances beside the true ones: from `spots` random spots, and from every other place. */
export function comparedDistances(tables: Tables, id: string, spots: number, random: () => number) {
  const { space, layout, distances } = tables;
  const approachesOf = (placeId: string) => {
    const place = layout.places.get(placeId);
    const region = space.regionOf(space.cellAt(stopOf(tables.data, distances.indexOf(placeId))));
    return new StopArea(space, place, place.position, layout).approaches(space, region);
  };
  const fine = finer(space);
  const totalsM = floodEveryCell(fine, approachesOf(id));
  const trueFromM = (point): number => totalsM[fine.cellAt(point)];
  const fromSpots = Array.from({ length: spots }, () => {
    const spot = space.centreOf(space.cellAt(space.fromMap(spotOn(space, random))));
    return { tableM: distances.distanceM(space.toMap(spot), id), trueM: trueFromM(spot) };
  });
  const fromPlaces = [...layout.places.keys()]
    .filter((other) => other !== id)
    .map((other) => ({
      tableM: distances.distanceM(other, id),
      trueM: Math.min(...approachesOf(other).map((point) => point.rangeM + trueFromM(point))),
    }));
  return [...fromSpots, ...fromPlaces];
}

/** The error as a share of what is allowed: 3% or 15 cm. */
export function shareOfTolerance({ tableM, trueM }: { tableM: number; trueM: number }): number {
  return tableM === trueM ? 0 : Math.abs(tableM - trueM) / Math.max(0.15, 0.03 * Math.min(trueM, tableM));
}
