import { signal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Point } from "../../core/geometry/geometry.ts";
import { CELL, fromGrid, type OccupancyGrid } from "../../core/world/grid.ts";
import { toScreen, type View } from "./view.ts";

/** Phones refuse a larger canvas. */
const MOST_SIDE_PX = 4096;

const darkQuery = matchMedia("(prefers-color-scheme: dark)");
const isDark = signal(darkQuery.matches);
darkQuery.addEventListener("change", () => {
  isDark.value = darkQuery.matches;
});

function cellsPerPixel({ columns, rows }: OccupancyGrid): number {
  return Math.ceil(Math.max(columns, rows) / MOST_SIDE_PX);
}

/** A colour of the style sheet, written there as #rrggbb, as one pixel of image data. */
function pixelOf(canvas: HTMLCanvasElement, property: string): number {
  const rgb = Number.parseInt(getComputedStyle(canvas).getPropertyValue(property).trim().slice(1), 16);
  return new Uint32Array(Uint8Array.of(rgb >> 16, rgb >> 8, rgb, 255).buffer)[0] as number;
}

function paint(canvas: HTMLCanvasElement, grid: OccupancyGrid): void {
  const step = cellsPerPixel(grid);
  [canvas.width, canvas.height] = [Math.ceil(grid.columns / step), Math.ceil(grid.rows / step)];
  const image = new ImageData(canvas.width, canvas.height);
  const pixels = new Uint32Array(image.data.buffer);
  const [floor, wall] = [pixelOf(canvas, "--floor"), pixelOf(canvas, "--wall")];
  for (let row = 0; row < grid.rows; row++) {
    const first = Math.floor(row / step) * canvas.width;
    for (let column = 0; column < grid.columns; column++) {
      const [cell, index] = [grid.cells[row * grid.columns + column], first + Math.floor(column / step)];
      if (cell === CELL.occupied) pixels[index] = wall;
      else if (cell === CELL.free && pixels[index] === 0) pixels[index] = floor;
    }
  }
  canvas.getContext("2d")?.putImageData(image, 0, 0);
}

export function GridPicture({ grid, view }: { grid: OccupancyGrid; view: View }): VNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    if (canvas.current) paint(canvas.current, grid);
  }, [grid, isDark.value]);
  const step = cellsPerPixel(grid);
  const at = (x: number, y: number): Point => toScreen(view, fromGrid(grid, { x, y }));
  const [origin, along, up] = [at(0, 0), at(step, 0), at(0, step)];
  const matrix = [along, up].flatMap(({ x, y }) => [x - origin.x, y - origin.y]).concat(origin.x, origin.y);
  // Unsmoothed, a wall thinner than a screen pixel could vanish.
  const imageRendering = view.pxPerM * grid.cellM * step > 2 ? "pixelated" : "auto";
  return <canvas ref={canvas} class="grid" style={{ transform: `matrix(${matrix})`, imageRendering }} />;
}
