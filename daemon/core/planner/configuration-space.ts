import { crossingsAtY, edgesOf, type Point, type Polygon } from "../geometry/geometry.ts";
import { fromGrid, type OccupancyGrid, toGrid } from "../world/grid.ts";
import { alongLine, boundsOf } from "../world/walls.ts";
import { AMPLE_CLEARANCE_M, AMPLE_LEVEL, LEAST_CLEARANCE_M, levelOf, tollOf } from "./clearance.ts";
import { GapField, type Runs, runsOf } from "./gap-field.ts";
import { type Regions, regionsOf } from "./regions.ts";

/** Zones and things in the way get this much more clearance than walls: the guard stops short of them. */
const BARRIER_MARGIN_M = 0.1;
/** Clearance is measured up to here. */
const FAR_M = 0.7;
/** How far a line may fall short of the least clearance between two samples. */
const SAG_M = 0.002;
const SAMPLE_M = 0.05;
/** A region smaller than this is the space under a table or inside a shelf, unless there is no larger. */
const ISLAND_M2 = 2;

/** What is on a floor besides its walls, in the floor's frame. */
export interface Barriers {
  zones: Polygon[];
  points: Point[];
}

function markBarriers(grid: OccupancyGrid, { zones, points }: Barriers): Uint8Array {
  const { columns, rows, cellM } = grid;
  const marked = new Uint8Array(columns * rows);
  const inCells = ({ x, y }: Point): Point => ({ x: x / cellM, y: y / cellM });
  const mark = (index: number): void => {
    marked[index] = 1;
  };
  const columnAt = (x: number): number => Math.min(columns, Math.max(0, Math.round(x)));
  for (const outline of zones.map((zone) => zone.map(inCells))) {
    // Half a cell's diagonal takes in every cell that an edge touches.
    for (const edge of edgesOf(outline)) alongLine(grid, edge, Math.SQRT1_2, mark);
    const { least, most } = boundsOf(outline);
    for (let row = Math.max(0, Math.floor(least.y)); row < Math.min(rows, most.y); row++) {
      const xs = crossingsAtY(outline, row + 0.5).sort((a, b) => a - b);
      for (let index = 0; index + 1 < xs.length; index += 2) {
        const [left, right] = xs.slice(index, index + 2).map(columnAt) as [number, number];
        marked.fill(1, row * columns + left, row * columns + right);
      }
    }
  }
  for (const { x, y } of points.map(inCells)) {
    if (x >= 0 && x < columns && y >= 0 && y < rows) mark(Math.floor(y) * columns + Math.floor(x));
  }
  return marked;
}

/** Lowers each cell's level to the clearance that it has `reachM` from the marked cells, which lie between two heights. */
function inflate(
  grid: OccupancyGrid,
  runs: Runs,
  reachM: number,
  levels: Uint8Array,
  [lowestM, highestM] = [0, Infinity],
): Uint8Array {
  const { columns, rows, cellM } = grid;
  const field = new GapField(runs, grid);
  const cap = (reachM + AMPLE_CLEARANCE_M) / cellM;
  const squares = new Float64Array(columns);
  const endRow = Math.min(rows, highestM / cellM + cap + 2);
  for (let row = Math.max(0, Math.floor(lowestM / cellM - cap - 2)); row < endRow; row++) {
    field.squaredGapsOfRow(row, cap, squares);
    for (let column = 0, cell = row * columns; column < columns; column++, cell++) {
      const square = squares[column] as number;
      if (square >= cap * cap) continue;
      levels[cell] = Math.min(levels[cell] as number, levelOf(Math.sqrt(square) * cellM - reachM));
    }
  }
  return levels;
}

/** All that takes time to work out, as plain data that can pass between processes. */
export interface ConfigurationSpaceData {
  barriers: Barriers;
  /** Of the barriers that `under` lacks; on a bare floor, of the walls. */
  runs: Runs;
  levels: Uint8Array;
  regions: Regions;
  under?: ConfigurationSpaceData;
}

/**
 * Where a round robot fits on a floor plan. Points are in the floor's frame: metres from the grid's
 * origin, along its columns and rows.
 */
export class ConfigurationSpace {
  /** The clearance at the centre of each cell. */
  readonly levels: Uint8Array;
  readonly barriers: Barriers;
  /** The same floor without its barriers. */
  readonly bare: ConfigurationSpace;
  private readonly under: ConfigurationSpace | undefined;
  private readonly field: GapField;
  /** From the robot's centre to the field's marked cells, where the clearance is zero. */
  private readonly reachM: number;

  constructor(
    readonly grid: OccupancyGrid,
    readonly radiusM: number,
    readonly data: ConfigurationSpaceData,
    under: ConfigurationSpace | undefined = data.under && new ConfigurationSpace(grid, radiusM, data.under),
  ) {
    this.levels = data.levels;
    this.barriers = data.barriers;
    this.under = under;
    this.bare = under?.bare ?? this;
    this.field = new GapField(data.runs, grid);
    this.reachM = radiusM + (under ? BARRIER_MARGIN_M : 0);
  }

  static of(grid: OccupancyGrid, radiusM: number): ConfigurationSpace {
    const runs = runsOf(grid.cells, grid, true);
    const levels = inflate(grid, runs, radiusM, new Uint8Array(grid.cells.length).fill(AMPLE_LEVEL));
    const barriers = { zones: [], points: [] };
    return new ConfigurationSpace(grid, radiusM, {
      barriers,
      runs,
      levels,
      regions: regionsOf(levels, grid),
    });
  }

  /** With more barriers, which are given in the map's frame. */
  with(zones: Polygon[], points: Point[] = []): ConfigurationSpace {
    if (zones.length + points.length === 0) return this;
    const onFloor = (outline: Polygon): Point[] => outline.map((point) => this.fromMap(point));
    const added = { zones: zones.map(onFloor), points: onFloor(points) };
    const barriers = {
      zones: [...this.barriers.zones, ...added.zones],
      points: [...this.barriers.points, ...added.points],
    };
    const { grid, radiusM } = this;
    const runs = runsOf(markBarriers(grid, added), grid, false);
    const { least, most } = boundsOf([...added.zones.flat(), ...added.points]);
    const levels = inflate(grid, runs, radiusM + BARRIER_MARGIN_M, this.levels.slice(), [least.y, most.y]);
    const regions = regionsOf(levels, grid);
    return new ConfigurationSpace(grid, radiusM, { barriers, runs, levels, regions, under: this.data }, this);
  }

  fromMap(point: Point): Point {
    return toGrid({ origin: this.grid.origin, cellM: 1 }, point);
  }

  toMap(point: Point): Point {
    return fromGrid({ origin: this.grid.origin, cellM: 1 }, point);
  }

  /** -1 off the grid. */
  cellAt({ x, y }: Point): number {
    const { columns, rows, cellM } = this.grid;
    const [column, row] = [Math.floor(x / cellM), Math.floor(y / cellM)];
    return column >= 0 && column < columns && row >= 0 && row < rows ? row * columns + column : -1;
  }

  centreOf(cell: number): Point {
    const { columns, cellM } = this.grid;
    return { x: ((cell % columns) + 0.5) * cellM, y: (Math.floor(cell / columns) + 0.5) * cellM };
  }

  /** 0 where the robot does not fit. */
  regionOf(cell: number): number {
    return this.data.regions.labels[cell] ?? 0;
  }

  regionSizeOf(cell: number): number {
    return this.data.regions.sizes[this.regionOf(cell)] as number;
  }

  isIsland(cell: number): boolean {
    return (
      this.regionSizeOf(cell) < Math.min(this.data.regions.largestSize, ISLAND_M2 / this.grid.cellM ** 2)
    );
  }

  /** Negative where the body overlaps something. */
  clearanceM(x: number, y: number, mostM = FAR_M): number {
    return this.ownClearanceM(x, y, this.under ? this.under.clearanceM(x, y, mostM) : mostM);
  }

  /** From the barriers that were added last, alone. */
  ownClearanceM(x: number, y: number, mostM: number): number {
    const { cellM } = this.grid;
    return this.field.gapAt(x / cellM, y / cellM, (mostM + this.reachM) / cellM) * cellM - this.reachM;
  }

  /** Whether the robot fits all along a line. */
  isClear(from: Point, to: Point): boolean {
    const [dx, dy] = [to.x - from.x, to.y - from.y];
    const lengthM = Math.sqrt(dx * dx + dy * dy);
    for (let doneM = 0; ; ) {
      const share = doneM >= lengthM ? 1 : doneM / lengthM;
      const clearanceM = this.clearanceM(from.x + share * dx, from.y + share * dy, AMPLE_CLEARANCE_M);
      if (clearanceM < LEAST_CLEARANCE_M - 1e-7) return false;
      if (share === 1) return true;
      doneM += this.safeStepM(clearanceM);
    }
  }

  /**
   * A line's length, plus `caution` times its tolls. Infinite where it has less clearance than `neededM`.
   * Ask for none of a line already found clear, since other samples may find it to sag a little.
   */
  costOf(from: Point, to: Point, caution = 1, neededM = LEAST_CLEARANCE_M): number {
    const [dx, dy] = [to.x - from.x, to.y - from.y];
    const lengthM = Math.sqrt(dx * dx + dy * dy);
    let [doneM, stepM, lastToll, tollsM] = [0, 0, 0, 0];
    for (;;) {
      const share = doneM >= lengthM ? 1 : doneM / lengthM;
      const clearanceM = this.clearanceM(from.x + share * dx, from.y + share * dy);
      if (clearanceM < neededM - 1e-7) return Infinity;
      const toll = tollOf(clearanceM);
      tollsM += (stepM * (toll + lastToll)) / 2;
      if (share === 1) return lengthM + caution * tollsM;
      // The toll changes slowly where there is clearance, and not at all where it is ample.
      const wantedM = Math.max(SAMPLE_M, clearanceM / 2, clearanceM - AMPLE_CLEARANCE_M + 0.15);
      stepM = Math.min(wantedM, this.safeStepM(clearanceM), lengthM - doneM + 1e-12);
      doneM += stepM;
      lastToll = toll;
    }
  }

  /** The narrowest point of a line. The true clearance there is at most 3 mm less. */
  narrowest(from: Point, to: Point): { clearanceM: number; share: number } {
    const [dx, dy] = [to.x - from.x, to.y - from.y];
    const lengthM = Math.sqrt(dx * dx + dy * dy);
    let least = { clearanceM: Infinity, share: 0 };
    for (let doneM = 0; ; ) {
      const share = doneM >= lengthM ? 1 : doneM / lengthM;
      const clearanceM = this.clearanceM(from.x + share * dx, from.y + share * dy);
      if (clearanceM < least.clearanceM) least = { clearanceM, share };
      if (share === 1) return least;
      doneM += Math.max(0.02, clearanceM - least.clearanceM);
    }
  }

  /** Half the chord of the open disc round a sample: up to there, nothing can come too near the line. */
  private safeStepM(clearanceM: number): number {
    const openM = this.radiusM + Math.max(clearanceM, LEAST_CLEARANCE_M);
    return Math.sqrt(openM ** 2 - (this.radiusM + LEAST_CLEARANCE_M - SAG_M) ** 2);
  }
}
