import type { Leg } from "../contract/permit.ts";
import { distanceM, encloses, type Point, type Polygon, type Pose } from "../geometry/geometry.ts";
import type { BarredRoom } from "../world/barred-rooms.ts";
import type { Place, Places } from "../world/places.ts";
import { boundsOf } from "../world/walls.ts";
import type { Restrictions } from "../world/zones.ts";
import { drivenRouteToPoint, legOnFloor, type Surroundings } from "./floor-routes.ts";
import { roomsCrossed, toTheDoor } from "./manners.ts";
import { barredReason, NO_POSITION } from "./no-route.ts";
import { ring, routerFor } from "./route.ts";
import { standOffM } from "./stopping.ts";

const CLOSE_ENOUGH_M = 0.08;
/** What a sensor sees this near a wall is that wall. */
const ON_WALL_M = 0.12;
/** On open floor, things in the way become squares of this size. The search's cost limits their number. */
const THING_SQUARES = { sideM: 0.3, most: 12 };

/** Points at which to stand beside `target`; the first lies on the straight line from the robot. */
function spotsBeside(target: Point, from: Point, radiusM: number): Point[] {
  const rangeM = standOffM(radiusM);
  const spots = ring(target, rangeM, 16, Math.atan2(from.y - target.y, from.x - target.x));
  return Math.abs(distanceM(from, target) - rangeM) <= CLOSE_ENOUGH_M ? [from, ...spots] : spots;
}

/** The nearest squares that hold a point, each shrunk to its points. */
function squaresAround(points: Point[], start: Point): Polygon[] {
  const squares = new Map<string, Point[]>();
  for (const point of points.toSorted((a, b) => distanceM(start, a) - distanceM(start, b))) {
    const key = [point.x, point.y].map((metres) => Math.floor(metres / THING_SQUARES.sideM)).join();
    if (!squares.get(key)?.push(point)) squares.set(key, [point]);
  }
  return [...squares.values()].slice(0, THING_SQUARES.most).map((held) => {
    const { least, most } = boundsOf(held);
    return [least, { x: most.x, y: least.y }, most, { x: least.x, y: most.y }];
  });
}

export interface Ground {
  places: Places;
  /** The stops that are poses, and not places. */
  poses?: { id: string; pose: Pose }[] | undefined;
  restrictions: Restrictions;
  radiusM: number;
  /** Where there are walls. The floor already has the zones that `restrictions` begins with. */
  walled?: Surroundings;
  /** Things in the way that are not on the map. */
  obstacles?: Point[];
  barred?: BarredRoom[];
  /** Whether the robot may go into the private room that holds this stop. */
  isAskedIn?(stopId: string, roomId: string): boolean;
}

/** Text says why there is no route. */
interface LegPlanner {
  toPlace(from: Point, place: Place, position: Point): Leg | string;
  toPoint(from: Point, to: Point): Point[] | string;
}

function onOpenFloor({ places, restrictions, radiusM, obstacles = [] }: Ground, start: Point): LegPlanner {
  const zones = restrictions.keepOut.map((zone) => zone.outline);
  const route = routerFor([...zones, ...squaresAround(obstacles, start)], radiusM);
  const toPlace: LegPlanner["toPlace"] = (from, place, target) => {
    const occupied = [...places.values()].some(
      (other) => !other.isRoom && other.position && distanceM(other.position, target) < radiusM + 0.2,
    );
    const points =
      (occupied ? undefined : route(from, [target])) ?? route(from, spotsBeside(target, from, radiusM));
    const end = points?.at(-1);
    if (!points || !end) return barredReason(obstacles);
    const facingRad = place.isRoom ? null : Math.atan2(target.y - end.y, target.x - end.x);
    return { stopId: place.id, points, facingRad, clearanceM: null };
  };
  return { toPlace, toPoint: (from, to) => route(from, [to]) ?? barredReason(obstacles) };
}

function betweenWalls({ restrictions, obstacles = [] }: Ground, walled: Surroundings): LegPlanner {
  const { bare, barriers } = walled.space;
  const zones = restrictions.keepOut.slice(barriers.zones.length).map((zone) => zone.outline);
  const things = obstacles.filter((point) => {
    const { x, y } = bare.fromMap(point);
    return bare.clearanceM(x, y) + bare.radiusM > ON_WALL_M;
  });
  const space = walled.tables?.floorWith(zones, things) ?? walled.space.with(zones, things);
  const around = { ...walled, space };
  return {
    toPlace: (from, place, position) => legOnFloor(around, from, place, position),
    toPoint: (from, to) => drivenRouteToPoint(around, from, to),
  };
}

export type Routing = { legs: Leg[] } | { unreachable: string; reason: string };

function legTo(stopId: string, from: Point, { places, poses }: Ground, plan: LegPlanner): Leg | string {
  const pose = poses?.find(({ id }) => id === stopId)?.pose ?? places.get(stopId)?.stop_pose;
  if (pose) {
    const points = plan.toPoint(from, { x: pose.x, y: pose.y });
    return typeof points === "string"
      ? points
      : { stopId, points, facingRad: pose.heading, clearanceM: null };
  }
  const place = places.get(stopId);
  if (!place) return "it is not on the map";
  return place.position ? plan.toPlace(from, place, place.position) : NO_POSITION;
}

function plannerOn(ground: Ground, start: Point): LegPlanner {
  return ground.walled ? betweenWalls(ground, ground.walled) : onOpenFloor(ground, start);
}

/** The usual way is tried first, since the tables know no barred rooms and most routes cross none. */
function mannerlyLegTo(stopId: string, from: Point, ground: Ground, usual: LegPlanner): Leg | string {
  const { places, poses, barred = [], restrictions, radiusM, isAskedIn } = ground;
  const pose = poses?.find(({ id }) => id === stopId)?.pose;
  const outside = barred.filter(
    ({ outline }) => !encloses(outline, from) && !(pose && encloses(outline, pose)),
  );
  const own = outside.find(({ id }) => id === places.get(stopId)?.roomId);
  const shunned: BarredRoom[] = [];
  for (let plan = usual; ; ) {
    const whole = legTo(stopId, from, ground, plan);
    if (typeof whole === "string")
      return shunned[0] ? `the only way is through "${shunned[0].name}", which is ${shunned[0].why}` : whole;
    const leg =
      own?.why === "private" && !isAskedIn?.(stopId, own.id) ? toTheDoor(whole, own, radiusM) : whole;
    const crossed = roomsCrossed(
      leg.points,
      outside.filter((room) => room !== own && !shunned.includes(room)),
    );
    if (crossed.length === 0) return leg;
    shunned.push(...crossed);
    const keepOut = [...restrictions.keepOut, ...shunned];
    plan = plannerOn({ ...ground, restrictions: { ...restrictions, keepOut } }, from);
  }
}

/** A route to each stop in turn, ending beside a place or on a pose. */
export function planLegs(stopIds: string[], start: Point, ground: Ground): Routing {
  const plan = plannerOn(ground, start);
  const legs: Leg[] = [];
  let from: Point = { x: start.x, y: start.y };
  for (const id of stopIds) {
    const leg = mannerlyLegTo(id, from, ground, plan);
    if (typeof leg === "string") return { unreachable: id, reason: leg };
    legs.push(leg);
    from = leg.points.at(-1) ?? from;
  }
  return { legs };
}
