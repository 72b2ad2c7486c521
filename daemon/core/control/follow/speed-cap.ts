import type { MotionLimits } from "../../contract/limits.ts";
import type { Permit } from "../../contract/permit.ts";
import type { Point } from "../../geometry/geometry.ts";
import { distanceToZoneM } from "../../geometry/plane.ts";

/** The speed at which a robot may leave a keep-out zone that it started in. */
const LEAVING_MPS = 0.1;

/** What a trip may do. A reload can only tighten it. */
export type Bounds = Pick<Permit, "maxSpeedMps" | "keepOut" | "slowZones">;

/** The highest speed here that keeps to every zone's limit by the time the body reaches it. */
export function zoneCapMps(bounds: Bounds, position: Point, limits: MotionLimits): number {
  const { robot, reactionS, slowing, topSpeedMps } = limits;
  const reachM = robot.radius_m + (2 * reactionS + slowing.lagS) * topSpeedMps;
  let capMps = Math.min(bounds.maxSpeedMps, topSpeedMps);
  for (const zone of bounds.slowZones) {
    const roomM = Math.max(0, distanceToZoneM(position, zone.outline) - reachM);
    capMps = Math.min(capMps, Math.sqrt(zone.maxSpeedMps ** 2 + 2 * slowing.mps2 * roomM));
  }
  if (!bounds.keepOut.some((zone) => zone.leaving)) return capMps;
  return Math.min(capMps, Math.max(LEAVING_MPS, limits.crawlSpeedMps));
}
