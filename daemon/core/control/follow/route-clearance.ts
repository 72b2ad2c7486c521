import { CLEARANCE_STEP_M, type Leg } from "../../contract/permit.ts";
import type { Point } from "../../geometry/geometry.ts";
import { placeOnRoute } from "../../geometry/plane.ts";

export interface RouteClearance {
  /** From the robot to its route. */
  strayM: number;
  /** The least gap between a wall and a body on the route, from here to `aheadM` on. Infinite on open floor. */
  clearanceM: number;
}

export function clearanceOn(
  { points, clearanceM, clearancesM }: Leg,
  position: Point,
  aheadM: number,
): RouteClearance {
  const { offM, alongM } = placeOnRoute(position, points);
  if (!clearancesM?.length) return { strayM: offM, clearanceM: clearanceM ?? Number.POSITIVE_INFINITY };
  const stepAt = (atM: number): number =>
    Math.min(clearancesM.length - 1, Math.floor(atM / CLEARANCE_STEP_M));
  return {
    strayM: offM,
    clearanceM: Math.min(...clearancesM.slice(stepAt(alongM), stepAt(alongM + aheadM) + 1)),
  };
}
