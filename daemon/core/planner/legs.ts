import type { Leg } from "../control/permit.ts";
import type { RobotConfig } from "../control/robot-config.ts";
import { distanceM, type Point, type Pose, pointAlong, segmentsOf } from "../world/geometry.ts";
import type { Place, Places } from "../world/places.ts";
import type { Restrictions } from "../world/zones.ts";
import { Obstacle } from "./obstacle.ts";
import { type Router, ring, routerFor } from "./route.ts";

/** The middle of the 0.4 to 0.7 m that counts as beside an object, which leaves room to miss. */
const STAND_OFF_M = 0.55;
const CLOSE_ENOUGH_M = 0.08;

/** Points at which to stand beside `target`; the first lies on the straight line from the robot. */
function spotsBeside(target: Point, from: Point, radiusM: number): Point[] {
  const standOffM = Math.max(STAND_OFF_M, radiusM + 0.15);
  const spots = ring(target, standOffM, 16, Math.atan2(from.y - target.y, from.x - target.x));
  return Math.abs(distanceM(from, target) - standOffM) <= CLOSE_ENOUGH_M ? [from, ...spots] : spots;
}

function legTo(place: Place, from: Point, places: Places, route: Router, radiusM: number): Leg | string {
  const target = place.position;
  if (!target) return "the map gives it no position";
  const occupied = [...places.values()].some(
    (other) => !other.isRoom && other.position && distanceM(other.position, target) < radiusM + 0.2,
  );
  const points =
    (occupied ? undefined : route(from, [target])) ?? route(from, spotsBeside(target, from, radiusM));
  const end = points?.at(-1);
  if (!points || !end) return "every way there crosses a keep-out zone or a place to avoid";
  const facingRad = place.isRoom ? null : Math.atan2(target.y - end.y, target.x - end.x);
  return { stopId: place.id, points, facingRad, clearanceM: null };
}

export type Routing = { legs: Leg[] } | { unreachable: string; reason: string };

/** A route to each stop in turn, ending on a pose beside it. */
export function planLegs(
  stopIds: string[],
  start: Point,
  site: { places: Places; restrictions: Restrictions; radiusM: number },
): Routing {
  const { places, restrictions, radiusM } = site;
  const route = routerFor(
    restrictions.keepOut.map((zone) => zone.outline),
    radiusM,
  );
  const legs: Leg[] = [];
  let from: Point = { x: start.x, y: start.y };
  for (const id of stopIds) {
    const place = places.get(id);
    const leg = place ? legTo(place, from, places, route, radiusM) : "it is not on the map";
    if (typeof leg === "string") return { unreachable: id, reason: leg };
    legs.push(leg);
    from = leg.points.at(-1) ?? from;
  }
  return { legs };
}

/** Driving, turning, speeding up and slowing down, with nothing in the way. */
export function estimateDurationS(
  trip: { legs: Leg[]; maxSpeedMps: number; start: Pose },
  slowZones: Restrictions["slowZones"],
  robot: RobotConfig,
): number {
  const zones = slowZones.map((zone) => ({ obstacle: new Obstacle(zone.outline), ...zone }));
  const speedAtMps = (point: Point): number =>
    zones
      .filter(({ obstacle }) => obstacle.clearanceM(point) <= robot.radius_m)
      .reduce((slowest, zone) => Math.min(slowest, zone.maxSpeedMps), trip.maxSpeedMps);
  const turnRadps = Math.min(robot.max_turn_radps, (2 * trip.maxSpeedMps) / robot.track_width_m);
  let headingRad = trip.start.heading;
  let totalS = 0;
  const turnTo = (nextRad: number): void => {
    totalS += Math.acos(Math.cos(nextRad - headingRad)) / turnRadps;
    headingRad = nextRad;
  };
  for (const leg of trip.legs) {
    for (const [from, to] of segmentsOf(leg.points)) {
      turnTo(Math.atan2(to.y - from.y, to.x - from.x));
      const samples = 20;
      for (let index = 0; index < samples; index++) {
        const point = pointAlong(from, to, (index + 0.5) / samples);
        totalS += distanceM(from, to) / samples / speedAtMps(point);
      }
      totalS += (2 * trip.maxSpeedMps) / robot.acceleration_mps2;
    }
    turnTo(leg.facingRad ?? headingRad);
  }
  return totalS;
}
