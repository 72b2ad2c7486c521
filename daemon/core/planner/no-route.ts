// Why there is no route to a place.
import type { Point } from "../geometry/geometry.ts";

export const NO_POSITION: string = "the map gives it no position";
export const NO_FLOOR: string = "there is no floor near it that the robot fits on";
export const WALLED_OFF: string = "walls close it off, or every gap on the way is too narrow for the robot";

export function barredReason(thingsInTheWay: Point[]): string {
  const blocked = thingsInTheWay.length > 0 ? "is blocked, or " : "";
  return `every way there ${blocked}crosses a keep-out zone or a place to avoid`;
}
