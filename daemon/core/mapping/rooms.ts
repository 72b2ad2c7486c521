// Cuts a floor plan into rooms at its doors. It imports no zod, so that a web page can bundle it.
import type { Point } from "../geometry/geometry.ts";
import { CELL, fromGrid, type OccupancyGrid, toGrid } from "../world/grid.ts";
import { boundaryOf, simplified } from "./room-outline.ts";

/** A larger plan is taken in coarser cells. */
const MOST_CELLS = 400_000;
/** What stands free is furniture if it is small, or stout. A piece of wall between two doors is neither. */
const FURNITURE = { smallM: 0.7, mostM: 3, leastWidthM: 0.35, leastFill: 0.45 };
/** A narrowing is a door if it is no wider than this, and the floor on both sides widens by that factor. */
const DOOR = { mostWidthM: 1.4, widening: 1.25 };
const ROOM = { leastWidthM: 1, leastM2: 1.5 };
const OUTLINE = { slackM: 0.2, mostCorners: 64 };

/** Each cell has the number of its room, or zero. */
export interface RoomPlan {
  grid: OccupancyGrid;
  labels: Int32Array;
}

export interface SuggestedRoom {
  label: number;
  outline: Point[];
  /** Its most open spot. */
  position: Point;
  areaM2: number;
}

/** With a rim of wall, so that every cell of floor has all its neighbours. */
function coarse(grid: OccupancyGrid): OccupancyGrid {
  const stride = Math.ceil(Math.sqrt(grid.cells.length / MOST_CELLS));
  const [columns, rows] = [Math.floor(grid.columns / stride) + 2, Math.floor(grid.rows / stride) + 2];
  const cells = new Uint8Array(columns * rows).fill(CELL.occupied);
  for (let row = 1; row < rows - 1; row++) cells.fill(CELL.free, row * columns + 1, (row + 1) * columns - 1);
  for (let cell = 0; cell < grid.cells.length; cell++) {
    const [x, y] = [Math.floor((cell % grid.columns) / stride), Math.floor(cell / grid.columns / stride)];
    if (grid.cells[cell] !== CELL.free) cells[(y + 1) * columns + x + 1] = CELL.occupied;
  }
  const origin = { ...grid.origin, ...fromGrid(grid, { x: -stride, y: -stride }) };
  return { columns, rows, cells, origin, cellM: stride * grid.cellM };
}

/** Clears the cells that it gives from `left`. */
function pieceAt(first: number, left: Uint8Array, steps: number[]): number[] {
  const piece = [first];
  left[first] = 0;
  for (const cell of piece)
    for (const step of steps) {
      if (left[cell + step]) piece.push(cell + step);
      left[cell + step] = 0;
    }
  return piece;
}

function withoutFurniture({ cells, columns, cellM }: OccupancyGrid): Uint8Array {
  const [bare, left] = [cells.slice(), cells.slice()];
  const steps = [-1, 1].flatMap((side) => [side, side * columns - 1, side * columns, side * columns + 1]);
  for (let first = left.indexOf(CELL.occupied); first >= 0; first = left.indexOf(CELL.occupied, first)) {
    const piece = pieceAt(first, left, steps);
    const spanM = (along: (cell: number) => number): number =>
      cellM *
      (1 +
        piece.reduce((most, cell) => Math.max(most, along(cell)), 0) -
        piece.reduce((least, cell) => Math.min(least, along(cell)), Infinity));
    const sidesM = [spanM((cell) => cell % columns), spanM((cell) => Math.floor(cell / columns))];
    const [widthM, lengthM] = [Math.min(...sidesM), Math.max(...sidesM)];
    const isStout =
      widthM >= FURNITURE.leastWidthM && piece.length * cellM ** 2 >= FURNITURE.leastFill * widthM * lengthM;
    if (first > 0 && lengthM <= (isStout ? FURNITURE.mostM : FURNITURE.smallM))
      for (const cell of piece) bare[cell] = CELL.free;
  }
  return bare;
}

/** Twice the distance from each cell to a wall. */
function widthsM(cells: Uint8Array, { columns, cellM }: OccupancyGrid): Float32Array {
  const widths = Float32Array.from(cells, (kind) => (kind === CELL.free ? Infinity : 0));
  const relax = (cell: number, way: 1 | -1): void => {
    const from = (step: number, length: number): number =>
      (widths[cell - way * step] as number) + 2 * cellM * length;
    if (widths[cell])
      widths[cell] = Math.min(
        widths[cell],
        from(1, 1),
        from(columns, 1),
        from(columns - 1, Math.SQRT2),
        from(columns + 1, Math.SQRT2),
      );
  };
  for (let cell = 0; cell < widths.length; cell++) relax(cell, 1);
  for (let cell = widths.length - 1; cell >= 0; cell--) relax(cell, -1);
  return widths;
}

/** A watershed, from the most open floor down. Two basins join where they meet, unless that is a door. */
export function roomPlanOf(floorPlan: OccupancyGrid): RoomPlan {
  const grid = coarse(floorPlan);
  const widths = widthsM(withoutFurniture(grid), grid);
  const widthAt = (cell: number): number => widths[cell] as number;
  const parents = new Int32Array(widths.length);
  const peakOf = (cell: number): number => {
    let peak = cell;
    while (parents[peak] !== peak) peak = parents[peak] as number;
    parents[cell] = peak;
    return peak;
  };
  const floor = [...widths.keys()].filter(widthAt).sort((one, other) => widthAt(other) - widthAt(one));
  for (const cell of floor) {
    const beside = [-1, 1, -grid.columns, grid.columns]
      .map((step) => cell + step)
      .filter((next) => parents[next]);
    parents[cell] = beside.sort((one, other) => widthAt(other) - widthAt(one))[0] ?? cell;
    for (const next of beside) {
      const [low = 0, high = 0] = [peakOf(cell), peakOf(next)].sort(
        (one, other) => widthAt(one) - widthAt(other),
      );
      const isDoor =
        widthAt(cell) <= DOOR.mostWidthM &&
        widthAt(low) >= Math.max(ROOM.leastWidthM, DOOR.widening * widthAt(cell));
      if (!isDoor) parents[low] = high;
    }
  }
  const isRoom = (cell: number): boolean => parents[cell] !== 0 && widthAt(peakOf(cell)) >= ROOM.leastWidthM;
  return { grid, labels: parents.map((_, cell) => (isRoom(cell) ? peakOf(cell) : 0)) };
}

/** Undefined if a wall is between them. The room keeps the first label. */
export function merged({ grid, labels }: RoomPlan, kept: number, other: number): RoomPlan | undefined {
  const touches = (label: number, cell: number): boolean =>
    label === kept && [-1, 1, -grid.columns, grid.columns].some((step) => labels[cell + step] === other);
  return labels.some(touches)
    ? { grid, labels: labels.map((label) => (label === other ? kept : label)) }
    : undefined;
}

/** Along the whole line through two points. */
export function split({ grid, labels }: RoomPlan, label: number, line: [Point, Point]): RoomPlan {
  const [from, to] = line.map((point) => toGrid(grid, point)) as [Point, Point];
  const added = 1 + labels.reduce((most, one) => Math.max(most, one));
  const isLeft = (cell: number): boolean =>
    (to.x - from.x) * (Math.floor(cell / grid.columns) + 0.5 - from.y) >
    (to.y - from.y) * ((cell % grid.columns) + 0.5 - from.x);
  return { grid, labels: labels.map((one, cell) => (one === label && isLeft(cell) ? added : one)) };
}

function outlineOf({ grid, labels }: RoomPlan, first: number): Point[] {
  const isIn = (x: number, y: number): boolean => labels[y * grid.columns + x] === labels[first];
  const ring = boundaryOf({ x: first % grid.columns, y: Math.floor(first / grid.columns) }, isIn);
  for (let slackM = OUTLINE.slackM; ; slackM *= 1.5) {
    const corners = simplified([...ring, ring[0] as Point], slackM / grid.cellM);
    if (corners.length <= OUTLINE.mostCorners) return corners.map((corner) => fromGrid(grid, corner));
  }
}

/** Largest first. A room that a split left in pieces is its largest piece. */
export function roomsOf(plan: RoomPlan): SuggestedRoom[] {
  const { grid, labels } = plan;
  const widths = widthsM(grid.cells, grid);
  const rooms = [...new Set(labels)].filter(Boolean).flatMap((label) => {
    const left = Uint8Array.from(labels, (one) => Number(one === label));
    let cells: number[] = [];
    for (let first = left.indexOf(1); first >= 0; first = left.indexOf(1, first)) {
      const piece = pieceAt(first, left, [-1, 1, -grid.columns, grid.columns]);
      if (piece.length > cells.length) cells = piece;
    }
    const areaM2 = cells.length * grid.cellM ** 2;
    if (areaM2 < ROOM.leastM2) return [];
    const open = cells.reduce((best, cell) =>
      (widths[cell] as number) > (widths[best] as number) ? cell : best,
    );
    const position = fromGrid(grid, {
      x: (open % grid.columns) + 0.5,
      y: Math.floor(open / grid.columns) + 0.5,
    });
    return { label, outline: outlineOf(plan, cells[0] as number), position, areaM2 };
  });
  return rooms.filter(({ outline }) => outline.length > 2).sort((one, other) => other.areaM2 - one.areaM2);
}
