// Real floor plans with seeded places on them, and measures that share no code with the planner or the gate.
import { existsSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { distanceM, type Point, pointAlong, segmentsOf } from "../../../daemon/core/geometry/geometry.ts";
import type { ConfigurationSpace } from "../../../daemon/core/planner/configuration-space.ts";
import { CELL, type OccupancyGrid, toGrid } from "../../../daemon/core/world/grid.ts";
import { packageFile } from "../../../daemon/platform/package-root.ts";
import { type LoadedMap, prepareMap, withFloorPlan } from "../../../daemon/site/map-file.ts";
import { configurationSpaceOf } from "../../../daemon/site/tables/floors.ts";

const DATA = packageFile("../shared/data");
export const NEEDS_DATA = { skip: !existsSync(`${DATA}/ros-maps`) && "../shared/data is not here" };

const nav2 = (name: string): string => `${DATA}/ros-maps/nav2/${name}.yaml`;
export const ROS_MAPS = {
  "small house": { floor_plan: `${DATA}/ros-maps/aws-small-house/map.yaml` },
  sandbox: { floor_plan: nav2("tb3_sandbox") },
  depot: { floor_plan: nav2("depot") },
  "depot with masks": {
    floor_plan: nav2("depot"),
    keepout_mask: nav2("depot_keepout"),
    speed_mask: nav2("depot_speed"),
  },
  warehouse: { floor_plan: nav2("warehouse") },
  "warehouse with its mask": { floor_plan: nav2("warehouse"), keepout_mask: nav2("warehouse_keepout") },
};

/** Mulberry32. */
export function seeded(seed: number): () => number {
  let state = seed;
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), 1 | state);
    mixed = (mixed + Math.imul(mixed ^ (mixed >>> 7), 61 | mixed)) ^ mixed;
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

/** Somewhere on the largest part of the floor, in the map's frame. */
export function spotOn(space: ConfigurationSpace, random: () => number): Point {
  const { columns, rows, cellM } = space.grid;
  for (;;) {
    const spot = { x: random() * columns * cellM, y: random() * rows * cellM };
    const isOnFloor = space.regionSizeOf(space.cellAt(spot)) === space.data.regions.largestSize;
    if (isOnFloor && space.isClear(spot, spot)) return space.toMap(spot);
  }
}

/** Objects lie up to half a metre off the floor that the robot fits on, so some are in walls and shelves. */
export function furnished(layers: { floor_plan: string }, count: number, radiusM: number, seed = 1) {
  const folder = dirname(layers.floor_plan);
  const space = configurationSpaceOf(prepareMap({ ...layers, rooms: [], objects: [] }, "", folder), {
    radiusM,
  }) as ConfigurationSpace;
  const random = seeded(seed);
  const objects = Array.from({ length: count }, (_, index) => {
    const { x, y } = spotOn(space, random);
    return { id: `box_${index}`, type: "box", position: { x: x + random() - 0.5, y: y + random() - 0.5 } };
  });
  const value = { ...layers, rooms: [], objects };
  return { value, map: prepareMap(value, "", folder) };
}

/** The least distance from a route to a cell that is not free, up to `mostM`, by looking at every centimetre. */
export function leastGapM(grid: OccupancyGrid, route: Point[], mostM: number): number {
  let least = mostM / grid.cellM;
  for (const [from, to] of segmentsOf([route[0] as Point, ...route])) {
    const samples = Math.ceil(distanceM(from, to) / 0.01) || 1;
    for (let sample = 0; sample <= samples; sample++) {
      const { x, y } = toGrid(grid, pointAlong(from, to, sample / samples));
      for (let row = Math.floor(y - least); row <= y + least; row++) {
        for (let column = Math.floor(x - least); column <= x + least; column++) {
          const isOnGrid = column >= 0 && column < grid.columns && row >= 0 && row < grid.rows;
          if (isOnGrid && grid.cells[row * grid.columns + column] === CELL.free) continue;
          const [dx, dy] = [Math.max(0, column - x, x - column - 1), Math.max(0, row - y, y - row - 1)];
          least = Math.min(least, Math.hypot(dx, dy));
        }
      }
    }
  }
  return least * grid.cellM;
}

/** How far a route turns at each of its inner points. */
export function bendsRad(route: Point[]): number[] {
  const headings = segmentsOf(route).map(([from, to]) => Math.atan2(to.y - from.y, to.x - from.x));
  return headings
    .slice(1)
    .map((heading, index) => Math.acos(Math.cos(heading - (headings[index] as number))));
}

export interface Scenario {
  from: Point;
  to: Point;
  optimumM: number;
}

/** Its rows stay in the file's order, which mirrors the map and changes no length. */
export function movingAi(cellM: number): { map: LoadedMap; grid: OccupancyGrid; scenarios: Scenario[] } {
  const linesOf = (name: string): string[] =>
    readFileSync(`${DATA}/moving-ai/${name}`, "utf8").trim().split(/\r?\n/);
  const rows = linesOf("32room_000.map").slice(4);
  const cells = Uint8Array.from(rows.join(""), (mark) => (mark === "." ? CELL.free : CELL.occupied));
  const grid = {
    columns: cells.length / rows.length,
    rows: rows.length,
    cellM,
    origin: { x: 0, y: 0, heading: 0 },
    cells,
  };
  const scenarios = linesOf("32room_000.map.scen")
    .slice(1)
    .map((line) => {
      const [fromX, fromY, toX, toY, optimum] = line.split("\t").slice(4).map(Number);
      const centre = (x: number, y: number): Point => ({ x: (x + 0.5) * cellM, y: (y + 0.5) * cellM });
      return { from: centre(fromX, fromY), to: centre(toX, toY), optimumM: optimum * cellM };
    });
  return { map: withFloorPlan({ rooms: [], objects: [] }, grid), grid, scenarios };
}
