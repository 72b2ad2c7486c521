import type { Point, Polygon } from "../geometry/geometry.ts";
import { fromGrid, type OccupancyGrid, toGrid } from "../world/grid.ts";
import { AMPLE_CLEARANCE_M, AMPLE_LEVEL, LEAST_CLEARANCE_M, tollOf } from "./clearance.ts";
import { GapField, type Runs, runsOf } from "./gap-field.ts";
import { type Barriers, inflate, runsOfBarriers } from "./inflation.ts";
import { labelOf, type Regions, regionsOf } from "./regions.ts";

/** Zones and things in the way get this much more clearance than walls: the guard stops short of them. */
const BARRIER_MARGIN_M = 0.1;
/** Clearance is measured up to here. */
const FAR_M = 0.7;
/** How far a line may fall short of the least clearance between two samples. */
const SAG_M = 0.002;
const SAMPLE_M = 0.05;
/** Of a longer step, all but the end has ample clearance. */
const LONGEST_TOLLED_STEP_M = 0.5;
/** A region smaller than this is the space under a table or inside a shelf, unless there is no larger. */
const ISLAND_M2 = 2;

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
    this.field = new GapField(data.runs);
    this.reachM = radiusM + (under ? BARRIER_MARGIN_M : 0);
  }

  static of(grid: OccupancyGrid, radiusM: number): ConfigurationSpace {
    const { columns, rows } = grid;
    const runs = runsOf(grid.cells, { column: 0, row: 0, columns, rows, margin: 0 }, grid.cellM);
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
    const reachM = radiusM + BARRIER_MARGIN_M;
    const runs = runsOfBarriers(grid, added, reachM + FAR_M);
    const levels = inflate(grid, runs, reachM, this.levels.slice());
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
    const column = Math.floor(x / cellM);
    const row = Math.floor(y / cellM);
    return column >= 0 && column < columns && row >= 0 && row < rows ? row * columns + column : -1;
  }

  centreOf(cell: number): Point {
    const { columns, cellM } = this.grid;
    return { x: ((cell % columns) + 0.5) * cellM, y: (Math.floor(cell / columns) + 0.5) * cellM };
  }

  /** 0 where the robot does not fit. */
  regionOf(cell: number): number {
    return this.levels[cell] ? labelOf(this.data.regions, cell, (cell / this.grid.columns) | 0) : 0;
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
    return Math.min(mostM, this.probeM(x, y, mostM));
  }

  /** The clearance, where that is under `mostM`. Elsewhere it is from `mostM` up to the clearance. */
  probeM(x: number, y: number, mostM = FAR_M): number {
    const { cellM } = this.grid;
    const column = x / cellM;
    const row = y / cellM;
    let leastM = Infinity;
    for (let layer: ConfigurationSpace | undefined = this; layer; layer = layer.under) {
      const { field, reachM } = layer;
      let ownM = field.leastGapAt(column, row) * cellM - reachM;
      if (ownM < mostM) ownM = field.gapAt(column, row, (mostM + reachM) / cellM) * cellM - reachM;
      if (ownM < leastM) leastM = ownM;
    }
    return leastM;
  }

  /** No more than the clearance from the barriers that were added last. */
  leastOwnClearanceM(x: number, y: number): number {
    const { cellM } = this.grid;
    return this.field.leastGapAt(x / cellM, y / cellM) * cellM - this.reachM;
  }

  /** Whether the robot fits all along a line. */
  isClear(from: Point, to: Point): boolean {
    const dx = to.x - from.x;
    const dy = to.y - from.y;
    const lengthM = Math.sqrt(dx * dx + dy * dy);
    for (let doneM = 0; ; ) {
      const share = doneM >= lengthM ? 1 : doneM / lengthM;
      const clearanceM = this.probeM(from.x + share * dx, from.y + share * dy, AMPLE_CLEARANCE_M);
      if (clearanceM < LEAST_CLEARANCE_M - 1e-7) return false;
      if (share === 1) return true;
      doneM += this.safeStepM(clearanceM);
    }
  }

  /**
   * A line's length, plus `caution` times its tolls. Infinite where it has less clearance than `neededM`, or costs over `mostM`.
   * Ask for none of a line already found clear, since other samples may find it to sag a little.
   */
  costOf(from: Point, to: Point, caution = 1, neededM = LEAST_CLEARANCE_M, mostM = Infinity): number {
    const dx = to.x - from.x;
    const dy = to.y - from.y;
    const lengthM = Math.sqrt(dx * dx + dy * dy);
    let costM = lengthM;
    for (let doneM = 0, stepM = 0, lastToll = 0; ; ) {
      const share = doneM >= lengthM ? 1 : doneM / lengthM;
      const clearanceM = this.probeM(from.x + share * dx, from.y + share * dy);
      const toll = tollOf(clearanceM);
      costM += (caution * Math.min(stepM, LONGEST_TOLLED_STEP_M) * (toll + lastToll)) / 2;
      if (clearanceM < neededM - 1e-7 || costM > mostM) return Infinity;
      if (share === 1) return costM;
      // The toll changes slowly where there is clearance, and not at all where it is ample.
      const wantedM = Math.max(SAMPLE_M, clearanceM / 2, clearanceM - AMPLE_CLEARANCE_M + 0.15);
      stepM = Math.min(wantedM, this.safeStepM(clearanceM), lengthM - doneM + 1e-12);
      doneM += stepM;
      lastToll = toll;
    }
  }

  /** The least clearance along a path, up to `mostM`. The true clearance is at most 3 mm less. */
  clearanceAlongM(path: Point[], mostM = FAR_M): number {
    let leastM = mostM;
    for (let index = 0; index < path.length; index++) {
      const from = path[Math.max(0, index - 1)] as Point;
      const to = path[index] as Point;
      const lengthM = Math.sqrt((to.x - from.x) ** 2 + (to.y - from.y) ** 2);
      // From its end, up to the point before, which has been measured.
      for (let leftM = 0; leftM === 0 || leftM < lengthM; ) {
        const share = leftM && leftM / lengthM;
        const clearanceM = this.probeM(to.x + share * (from.x - to.x), to.y + share * (from.y - to.y));
        leastM = Math.min(leastM, clearanceM);
        leftM += Math.max(0.01, this.safeStepM(clearanceM, leastM));
      }
    }
    return leastM;
  }

  /** Half the chord of the open disc round a sample: up to there, nothing can come too near the line. */
  safeStepM(clearanceM: number, neededM = LEAST_CLEARANCE_M): number {
    const openM = this.radiusM + Math.max(clearanceM, neededM);
    return Math.sqrt(openM ** 2 - Math.max(0, this.radiusM + neededM - SAG_M) ** 2);
  }
}
