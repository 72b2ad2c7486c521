// What a picture of a map shows, in pixels. `sketch-formats.ts` turns it into a file.
import type { Point } from "../../core/geometry/geometry.ts";
import { CELL, GREYS, knownCorners, type OccupancyGrid, toGrid } from "../../core/world/grid.ts";
import type { SemanticMap } from "../../core/world/map-schema.ts";
import { placesOf } from "../../core/world/places.ts";
import { type Bounds, boundsOf, pointsOn } from "../../core/world/walls.ts";

const SIDE_PX = { least: 1000, most: 3000 };
const MARGIN_M = 1;
const LEAST_RULE_SPACING_PX = 60;

const COLOURS = {
  keepout: "#d62728",
  speed: "#e69f00",
  room: "#7b52ab",
  object: "#007a5e",
  route: "#0057d9",
  rule: "#607080",
};

export interface Shape {
  form: "area" | "line";
  points: Point[];
  colour: string;
  opacity: number;
  widthPx: number;
}

export interface Label {
  at: Point;
  colour: string;
  text: string;
  /** What a format with no lettering shows instead. */
  figure: string;
}

export interface Sketch {
  columns: number;
  rows: number;
  /** The floor plan, with the top row first and the map's +y up. */
  greys: Buffer;
  shapes: Shape[];
  labels: Label[];
  /** The place that each figure stands for, from 1. */
  placeIds: string[];
}

function greyAt(grid: OccupancyGrid | undefined, point: Point): number {
  if (!grid) return GREYS[CELL.free];
  const { x, y } = toGrid(grid, point);
  if (!(x >= 0 && y >= 0 && x < grid.columns && y < grid.rows)) return GREYS[CELL.unknown];
  return GREYS[grid.cells[Math.floor(y) * grid.columns + Math.floor(x)] as keyof typeof GREYS];
}

/** Lines at round coordinates, from which a person can read off an X,Y. */
function rules(
  { least, most }: Bounds,
  pxPerM: number,
  toPx: (point: Point) => Point,
): Pick<Sketch, "shapes" | "labels"> {
  const leastM = Math.max(1, LEAST_RULE_SPACING_PX / pxPerM);
  const decade = 10 ** Math.floor(Math.log10(leastM));
  const stepM = decade * ([1, 2, 5].find((factor) => factor * decade >= leastM) ?? 10);
  const lines = (["x", "y"] as const).flatMap((axis) => {
    const first = Math.floor(least[axis] / stepM) + 1;
    return Array.from({ length: Math.ceil(most[axis] / stepM) - first }, (_, index) => {
      const value = (first + index) * stepM;
      return { text: String(value), ends: [least, most].map((end) => toPx({ ...end, [axis]: value })) };
    });
  });
  const colour = COLOURS.rule;
  return {
    shapes: lines.map(({ ends }) => ({ form: "line", points: ends, colour, opacity: 0.2, widthPx: 1 })),
    labels: lines.map(({ text, ends }) => ({ at: ends[0] as Point, colour, text, figure: text })),
  };
}

export function sketchOf(map: SemanticMap, grid: OccupancyGrid | undefined, route: Point[]): Sketch {
  const points = [...(grid ? knownCorners(grid) : []), ...pointsOn(map), ...route];
  const inner = boundsOf(points.length > 0 ? points : [{ x: 0, y: 0 }]);
  const least = { x: inner.least.x - MARGIN_M, y: inner.least.y - MARGIN_M };
  const most = { x: inner.most.x + MARGIN_M, y: inner.most.y + MARGIN_M };
  const sideM = Math.max(most.x - least.x, most.y - least.y);
  const pxPerM = Math.min(Math.max(SIDE_PX.least / sideM, grid ? 1 / grid.cellM : 0), SIDE_PX.most / sideM);
  const toPx = ({ x, y }: Point): Point => ({ x: (x - least.x) * pxPerM, y: (most.y - y) * pxPerM });
  const [columns, rows] = [Math.ceil((most.x - least.x) * pxPerM), Math.ceil((most.y - least.y) * pxPerM)];
  const greys = Buffer.alloc(columns * rows);
  for (let index = 0; index < greys.length; index++) {
    const [column, row] = [(index % columns) + 0.5, Math.floor(index / columns) + 0.5];
    greys[index] = greyAt(grid, { x: least.x + column / pxPerM, y: most.y - row / pxPerM });
  }
  const { shapes, labels } = rules({ least, most }, pxPerM, toPx);
  const line = (along: Point[], colour: string, widthPx: number): void =>
    void shapes.push({ form: "line", points: along.map(toPx), colour, opacity: 1, widthPx });
  const keepOutLast = (map.zones ?? []).toSorted(
    (a, b) => Number(a.kind === "keepout") - Number(b.kind === "keepout"),
  );
  for (const { kind, outline } of keepOutLast) {
    shapes.push({
      form: "area",
      points: outline.map(toPx),
      colour: COLOURS[kind],
      opacity: 0.35,
      widthPx: 0,
    });
  }
  for (const { outline } of map.rooms)
    if (outline) line([...outline, ...outline.slice(0, 1)], COLOURS.room, 1.5);
  const [start] = route;
  if (start) {
    line(route, COLOURS.route, 3);
    line([start, start], COLOURS.route, 12);
  }
  const placeIds: string[] = [];
  for (const { id, type, isRoom, position } of placesOf(map).values()) {
    if (!position) continue;
    const colour = isRoom ? COLOURS.room : COLOURS.object;
    line([position, position], colour, isRoom ? 5 : 8);
    labels.push({ at: toPx(position), colour, text: type, figure: String(placeIds.push(id)) });
  }
  return { columns, rows, greys, shapes, labels, placeIds };
}
