// Routes for commands that need one or two, and so are quicker without tables.

import type { Point } from "../../core/geometry/geometry.ts";
import { ConfigurationSpace } from "../../core/planner/configuration-space.ts";
import { type Route, routeToPoint } from "../../core/planner/floor-routes.ts";
import { planLegs } from "../../core/planner/legs.ts";
import { barredReason, goalBeside, NO_FLOOR, NO_POSITION, whyApart } from "../../core/planner/no-route.ts";
import { routerFor } from "../../core/planner/route.ts";
import { startCellOf } from "../../core/planner/start-cell.ts";
import { StopArea } from "../../core/planner/stopping.ts";
import type { Zone } from "../../core/world/map-schema.ts";
import type { Area } from "../../core/world/zones.ts";
import type { LoadedMap } from "../map-file.ts";

/** For commands that are given a map and no robot: a robot vacuum's size. */
export const DEFAULT_RADIUS_M: number = 0.17;

/** What the floor of a map depends on, besides the map. */
export interface Fit {
  radiusM: number;
  /** A policy's. */
  zones?: Zone[];
}

function keepOutOf({ document, maskZones }: LoadedMap, zones: Zone[] = []): Area[] {
  const drawn = [...(document.zones ?? []), ...zones].filter((zone) => zone.kind === "keepout");
  return [...drawn, ...maskZones.filter((zone) => !zone.limit)];
}

/** Undefined for open floor. */
export function configurationSpaceOf(
  map: LoadedMap,
  { radiusM, zones }: Fit,
): ConfigurationSpace | undefined {
  return (
    map.grid &&
    ConfigurationSpace.of(map.grid, radiusM).with(keepOutOf(map, zones).map((zone) => zone.outline))
  );
}

/** To a point, or to the stop beside the place with that id. */
export function routeOn(map: LoadedMap, fit: Fit, from: Point, to: Point | string): Route {
  const [space, keepOut] = [configurationSpaceOf(map, fit), keepOutOf(map, fit.zones)];
  if (typeof to === "string") {
    const restrictions = { keepOut, slowZones: [] };
    const walled = space && { space, layout: map };
    const routing = planLegs([to], from, { places: map.places, restrictions, radiusM: fit.radiusM, walled });
    return "legs" in routing ? routing.legs.flatMap((leg) => leg.points) : routing.reason;
  }
  if (space) return routeToPoint(space, from, to);
  const outlines = keepOut.map((zone) => zone.outline);
  return routerFor(outlines, fit.radiusM)(from, [to]) ?? barredReason([]);
}

export interface Unreachable {
  id: string;
  reason: string;
}

function commonest(values: number[]): number | undefined {
  const counts = new Map<number, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0];
}

/** From `start`, or else from the part of the floor that most places are on. Open floor has no walls to ask about. */
export function unreachablePlaces(map: LoadedMap, fit: Fit, start?: Point): Unreachable[] {
  const space = configurationSpaceOf(map, fit);
  if (!space) return [];
  const areas = [...map.places.values()].map((place) => ({
    id: place.id,
    area: place.position && new StopArea(space, place, place.position, map),
  }));
  const regionOn = (on: ConfigurationSpace): number => {
    const startCell = start && startCellOf(on, on.fromMap(start));
    if (typeof startCell === "object") return on.regionOf(startCell.cell);
    const stops = areas.flatMap(({ area }) => area?.bestSpot(on) ?? []);
    return commonest(stops.map((stop) => on.regionOf(on.cellAt(stop)))) ?? -1;
  };
  const [region, bareRegion] = [regionOn(space), regionOn(space.bare)];
  const startOn = (on: ConfigurationSpace): number => Math.max(0, on === space ? region : bareRegion);
  return areas.flatMap(({ id, area }) => {
    if (!area) return { id, reason: NO_POSITION };
    if (area.isEmpty) return { id, reason: NO_FLOOR };
    if (area.bestSpot(space, region)) return [];
    return { id, reason: whyApart(space, { startOn, goalOn: goalBeside(area) }) };
  });
}
