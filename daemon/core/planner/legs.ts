import type { Leg } from "../contract/permit.ts";
import { distanceM, type Point, type Polygon } from "../geometry/geometry.ts";
import type { Place, Places } from "../world/places.ts";
import { boundsOf } from "../world/walls.ts";
import type { Restrictions } from "../world/zones.ts";
import { legOnFloor, type Surroundings } from "./floor-routes.ts";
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
  restrictions: Restrictions;
  radiusM: number;
  /** Where there are walls. The floor already has the zones that `restrictions` begins with. */
  walled?: Surroundings;
  /** Things in the way that are not on the map. */
  obstacles?: Point[];
}

type LegPlanner = (from: Point, place: Place, position: Point) => Leg | string;

function onOpenFloor({ places, restrictions, radiusM, obstacles = [] }: Ground, start: Point): LegPlanner {
  const zones = restrictions.keepOut.map((zone) => zone.outline);
  const route = routerFor([...zones, ...squaresAround(obstacles, start)], radiusM);
  return (from, place, target) => {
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
  return (from, place, position) => legOnFloor(around, from, place, position);
}

export type Routing = { legs: Leg[] } | { unreachable: string; reason: string };

/** A route to each stop in turn, ending on a pose beside it. */
export function planLegs(stopIds: string[], start: Point, ground: Ground): Routing {
  const plan = ground.walled ? betweenWalls(ground, ground.walled) : onOpenFloor(ground, start);
  const legs: Leg[] = [];
  let from: Point = { x: start.x, y: start.y };
  for (const id of stopIds) {
    const place = ground.places.get(id);
    if (!place) return { unreachable: id, reason: "it is not on the map" };
    const leg = place.position ? plan(from, place, place.position) : NO_POSITION;
    if (typeof leg === "string") return { unreachable: id, reason: leg };
    legs.push(leg);
    from = leg.points.at(-1) ?? from;
  }
  return { legs };
}
