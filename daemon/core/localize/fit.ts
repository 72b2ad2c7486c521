import type { Point, Pose } from "../geometry/geometry.ts";
import { CELL } from "../world/grid.ts";
import { type Outline, placed } from "./outline.ts";
import type { WallField } from "./wall-field.ts";

/** What a beam that ends far from any wall costs. People and moved furniture do that at the true pose. */
export const STRAY_COST: number = 0.5;
/** A beam that crosses a wall is worse, unless it ends on another: railings and glass let some through. */
const THROUGH_COST = { stray: 1, onWall: 0.15 };

/** A return this far from a wall is not on it. Far returns also carry the error in the heading. */
export function toleranceM(field: WallField, rangeM: number): number {
  return 0.1 + field.grid.cellM + 0.01 * rangeM;
}

/** From 0, where every beam ends on the first wall in its way, to 1, where every beam goes through one to nothing. */
export function misfitAt(field: WallField, { sensor, returns }: Outline, pose: Pose): number {
  const from = placed(pose, sensor);
  let total = 0;
  for (const point of returns) {
    const to = placed(pose, point);
    const withinM = toleranceM(field, point.rangeM);
    const stray = Math.min(1, (field.distanceM(to.x, to.y) / withinM) ** 2);
    total += passesThroughWall(field, from, to, withinM)
      ? stray * THROUGH_COST.stray + (1 - stray) * THROUGH_COST.onWall
      : stray * STRAY_COST;
  }
  return returns.length === 0 ? 1 : total / returns.length;
}

/** A beam that enters a wall and stays near it has only grazed it. */
export function passesThroughWall(field: WallField, from: Point, to: Point, withinM: number): boolean {
  const { cellM } = field.grid;
  const lengthM = Math.sqrt((to.x - from.x) ** 2 + (to.y - from.y) ** 2);
  const alongX = (to.x - from.x) / lengthM;
  const alongY = (to.y - from.y) / lengthM;
  let entered = false;
  for (let goneM = 0; goneM < lengthM; ) {
    const x = from.x + alongX * goneM;
    const y = from.y + alongY * goneM;
    const clearM = field.distanceM(x, y);
    if (entered && clearM > withinM) return true;
    entered ||= clearM === 0;
    goneM += Math.max(0.7 * cellM, clearM - cellM);
  }
  return false;
}

/** In the map's frame, the returns that end on open floor. */
export function clutterAt(field: WallField, { returns }: Outline, pose: Pose): Point[] {
  return returns.flatMap((point) => {
    const { x, y } = placed(pose, point);
    const isClutter =
      field.cellAt(x, y) === CELL.free && field.distanceM(x, y) > toleranceM(field, point.rangeM);
    return isClutter ? [{ x, y }] : [];
  });
}
