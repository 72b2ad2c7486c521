// From a picture of a floor plan to a grid, and mending a grid by hand.
import { distanceM, type Point, pointAlong } from "../../core/geometry/geometry.ts";
import { CELL, type OccupancyGrid, toGrid } from "../../core/world/grid.ts";

const CELL_M = 0.05;

/** From 0, black, to 255, with the lowest row first. */
export interface Greys {
  columns: number;
  rows: number;
  greys: Uint8Array;
}

export function inverted(picture: Greys): Greys {
  return { ...picture, greys: picture.greys.map((grey) => 255 - grey) };
}

/** Otsu's method: the grey that best parts ink from paper. Anything darker is ink. */
export function inkThreshold({ greys }: Greys): number {
  const counts = new Array<number>(256).fill(0);
  for (const grey of greys) counts[grey] = (counts[grey] as number) + 1;
  const total = counts.reduce((sum, count, grey) => sum + count * grey, 0);
  let [darkCount, darkTotal, best] = [0, 0, { spread: 0, threshold: 128 }];
  for (const [grey, count] of counts.entries()) {
    [darkCount, darkTotal] = [darkCount + count, darkTotal + count * grey];
    const lightCount = greys.length - darkCount;
    const [darkMean, lightMean] = [darkTotal / darkCount, (total - darkTotal) / lightCount];
    const spread = darkCount * lightCount * (lightMean - darkMean) ** 2;
    if (spread > best.spread) best = { spread, threshold: Math.round((darkMean + lightMean) / 2) };
  }
  return best.threshold;
}

/** A cell is a wall if any ink falls in it, so that a thin wall is not averaged away. */
export function gridOfPicture(
  { columns, rows, greys }: Greys,
  threshold: number,
  pixelM: number,
): OccupancyGrid {
  const step = Math.max(1, Math.floor(CELL_M / pixelM));
  const size = { columns: Math.ceil(columns / step), rows: Math.ceil(rows / step) };
  const cells = new Uint8Array(size.columns * size.rows).fill(CELL.free);
  for (let row = 0; row < rows; row++) {
    const first = Math.floor(row / step) * size.columns;
    for (let column = 0; column < columns; column++) {
      const isInk = (greys[row * columns + column] as number) < threshold;
      if (isInk) cells[first + Math.floor(column / step)] = CELL.occupied;
    }
  }
  return { ...size, cellM: step * pixelM, origin: { x: 0, y: 0, heading: 0 }, cells };
}

/** Turns the walls along a stroke into floor. What was never mapped stays unknown. */
export function erased(grid: OccupancyGrid, from: Point, to: Point, radiusM: number): OccupancyGrid {
  const cells = grid.cells.slice();
  const radius = Math.max(1, radiusM / grid.cellM);
  const dabs = Math.ceil(distanceM(from, to) / grid.cellM / (radius / 2)) || 1;
  for (let dab = 0; dab <= dabs; dab++) {
    const { x, y } = toGrid(grid, pointAlong(from, to, dab / dabs));
    for (let row = Math.max(0, Math.floor(y - radius)); row < Math.min(grid.rows, y + radius); row++) {
      for (
        let column = Math.max(0, Math.floor(x - radius));
        column < Math.min(grid.columns, x + radius);
        column++
      ) {
        const index = row * grid.columns + column;
        const isUnder = Math.hypot(column + 0.5 - x, row + 0.5 - y) <= radius;
        if (isUnder && cells[index] === CELL.occupied) cells[index] = CELL.free;
      }
    }
  }
  return { ...grid, cells };
}
