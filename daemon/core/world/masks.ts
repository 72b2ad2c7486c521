import type { Point } from "../geometry/geometry.ts";
import { CELL, fromGrid, type OccupancyGrid, toGrid } from "./grid.ts";
import { MAP_LIMITS, type MaskZone, type SpeedScale, type Zone } from "./map-schema.ts";
import { outlinesOf, type Run } from "./trace.ts";

export const OCCUPANCY = { unknown: -1, none: 0, full: 100 } as const;

/** A ROS map's own values, from -1 to 100, in the order of a grid's cells. */
export interface Mask extends Omit<OccupancyGrid, "cells"> {
  values: Int8Array;
}

/** Whether any floor lies under a cell of the mask, which may have another origin and cell size. */
function floorTest(mask: Mask, floor: OccupancyGrid): (column: number, row: number) => boolean {
  const onFloor = (x: number, y: number): Point => toGrid(floor, fromGrid(mask, { x, y }));
  const [first, right, above] = [onFloor(0.5, 0.5), onFloor(1.5, 0.5), onFloor(0.5, 1.5)];
  const [cos, sin] = [right.x - first.x, first.x - above.x];
  // Just short of the cell's edge, so that aligned cells do not take in their neighbours.
  const reach = (Math.abs(cos) + Math.abs(sin)) / 2 - 1e-6;
  return (column, row) => {
    const [x, y] = [first.x + column * cos - row * sin, first.y + column * sin + row * cos];
    const [lastX, lastY] = [Math.min(floor.columns - 1, x + reach), Math.min(floor.rows - 1, y + reach)];
    for (let atY = Math.max(0, Math.floor(y - reach)); atY <= lastY; atY++) {
      for (let atX = Math.max(0, Math.floor(x - reach)); atX <= lastX; atX++) {
        if (floor.cells[atY * floor.columns + atX] === CELL.free) return true;
      }
    }
    return false;
  };
}

const OFF_FLOOR = -2;

/** Masks are mostly painted over a copy of the floor plan, whose walls would otherwise become zones. */
function valuesOnFloor(mask: Mask, floor: OccupancyGrid): Int8Array {
  const isFloor = floorTest(mask, floor);
  return mask.values.map((value, index) =>
    value <= OCCUPANCY.none || isFloor(index % mask.columns, Math.floor(index / mask.columns))
      ? value
      : OFF_FLOOR,
  );
}

function runsOf(row: Int8Array, value: number): Run[] {
  const runs: Run[] = [];
  for (let start = row.indexOf(value), next = 0; start >= 0; start = row.indexOf(value, next)) {
    let end = start;
    for (next = start; row[next] === value || row[next] === OFF_FLOOR; next++) {
      if (row[next] === value) end = next + 1;
    }
    runs.push({ start, end });
  }
  return runs;
}

interface Patch {
  value: number;
  outline: Point[];
}

/** Undefined where the mask is too intricate. */
function patchesOf(mask: Mask, floor: OccupancyGrid, leastValue: number): Patch[] | undefined {
  const values = valuesOnFloor(mask, floor);
  const rowAt = (row: number): Int8Array => values.subarray(row * mask.columns, (row + 1) * mask.columns);
  const toMicrometre = (metres: number): number => Math.round(metres * 1e6) / 1e6 + 0;
  const patches: Patch[] = [];
  let corners = 0;
  for (let value = leastValue; value <= OCCUPANCY.full; value++) {
    if (!values.includes(value)) continue;
    for (const cells of outlinesOf(mask.rows, (row) => runsOf(rowAt(row), value))) {
      corners += cells.length;
      if (corners > MAP_LIMITS.maskCorners) return undefined;
      const outline = cells.map((cell) => fromGrid(mask, cell));
      patches.push({
        value,
        outline: outline.map(({ x, y }) => ({ x: toMicrometre(x), y: toMicrometre(y) })),
      });
    }
  }
  return patches;
}

/** As in Nav2, only a full cell forbids: a lighter one is a preference, and an unknown one is nothing. */
export function keepOutZonesOf(mask: Mask, floor: OccupancyGrid): MaskZone[] | undefined {
  return patchesOf(mask, floor, OCCUPANCY.full)?.map(({ outline }, index) => ({
    id: `keepout_mask:${index + 1}`,
    outline,
  }));
}

export function speedZonesOf(mask: Mask, floor: OccupancyGrid, scale: SpeedScale): MaskZone[] | undefined {
  return patchesOf(mask, floor, OCCUPANCY.none + 1)?.map(({ value, outline }, index) => ({
    id: `speed_mask:${index + 1}`,
    outline,
    limit: { amount: scale.base + scale.multiplier * value, unit: scale.unit },
  }));
}

export interface SpeedRange {
  min_speed_mps: number;
  max_speed_mps: number;
}

/** A limit too low to turn the wheels becomes the robot's slowest speed. */
export function zoneForRobot({ id, outline, limit }: MaskZone, robot: SpeedRange): Zone {
  if (!limit) return { id, kind: "keepout", outline };
  const limitMps = limit.unit === "mps" ? limit.amount : (limit.amount / 100) * robot.max_speed_mps;
  return { id, kind: "speed", outline, max_speed_mps: Math.max(limitMps, robot.min_speed_mps) };
}
