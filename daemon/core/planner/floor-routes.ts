// Routes on a floor plan: from the tables where their way is open, and by a search where it is not.
import type { Leg } from "../contract/permit.ts";
import { distanceM, type Point, pointAlong, quickDistanceM, segmentsOf } from "../geometry/geometry.ts";
import type { Place } from "../world/places.ts";
import type { ConfigurationSpace } from "./configuration-space.ts";
import { detour } from "./detour.ts";
import { directRoute } from "./directness.ts";
import { searchGrid } from "./grid-search.ts";
import { goalBeside, NO_FLOOR, whyApart } from "./no-route.ts";
import { smooth } from "./smoothing.ts";
import { cellFor, isOffFloor, type StartCell, startCellOf } from "./start-cell.ts";
import { type Layout, StopArea } from "./stopping.ts";
import type { Tables } from "./tables.ts";

const STOP_SAMPLE_M = 0.02;

/** Text says why there is no route. */
export type Route = Point[] | string;

/** What goes before a path from the start cell, to be smoothed with it. A way out is left just as it is. */
function leadOf(start: Point, { wayOut }: StartCell): Point[] {
  return wayOut.length > 0 ? [] : [start];
}

/** Begins on the very point that was given, and has no step of no length. */
function onMap(space: ConfigurationSpace, start: Point, points: Point[]): Point[] {
  const route = [start];
  for (const point of points.slice(1).map((onFloor) => space.toMap(onFloor))) {
    if (quickDistanceM(point, route.at(-1) as Point) > 1e-6) route.push(point);
  }
  return route;
}

function regionAt(space: ConfigurationSpace, start: Point): number {
  const startCell = startCellOf(space, start);
  return typeof startCell === "string" ? 0 : space.regionOf(startCell.cell);
}

/** Ends a route where it first comes beside its object, so that it does not pass the object to turn back. */
function endedEarly(points: Point[], area: StopArea, space: ConfigurationSpace, skipped: number): Point[] {
  const { target, furthestStopM } = area;
  for (let index = skipped; index + 1 < points.length; index++) {
    const from = points[index] as Point;
    const to = points[index + 1] as Point;
    const lengthM = quickDistanceM(from, to);
    if (quickDistanceM(from, target) + quickDistanceM(to, target) > lengthM + 2 * furthestStopM) continue;
    const samples = Math.ceil(lengthM / STOP_SAMPLE_M);
    for (let sample = 1; sample < samples; sample++) {
      const point = pointAlong(from, to, sample / samples);
      if (area.accepts(point, space, 0)) return [...points.slice(0, index + 1), point];
    }
  }
  return points;
}

/** The least gap between the body and a wall, rounded down. The permit has the gate's own figures. */
function clearanceOfM({ bare }: ConfigurationSpace, points: Point[]): number {
  return Math.max(0, Math.floor(bare.clearanceAlongM(points) * 1000 - 3) / 1000);
}

export interface Surroundings {
  space: ConfigurationSpace;
  layout: Layout;
  /** For this floor, or for the same one with fewer barriers. */
  tables?: Tables;
}

function pathToStop({ space, tables }: Surroundings, cell: number, id: string, stop: Point): Point[] {
  const known = tables?.pathFrom(cell, id);
  const isOpen =
    known &&
    distanceM(known.at(-1) as Point, stop) < 1e-6 &&
    (space === tables?.space || segmentsOf(known).every(([from, to]) => space.isClear(from, to)));
  if (isOpen) return known;
  const goal = space.cellAt(stop);
  const found = tables && detour(tables, space, known ?? [], [cell, goal]);
  return [...(found ?? (searchGrid(space, cell, goal) as Point[])), stop];
}

function routeToPlace(around: Surroundings, start: Point, place: Place, position: Point): Route {
  const { space, layout } = around;
  const area = new StopArea(space, place, position, layout);
  const startCell = startCellOf(space, start, (region) => area.bestSpot(space, region) !== undefined);
  if (typeof startCell === "string") return startCell;
  if (area.isEmpty) return NO_FLOOR;
  if (startCell.wayOut.length === 0 && area.accepts(start, space, 0.08)) return [start];
  const stop = area.bestSpot(space, space.regionOf(startCell.cell));
  if (!stop) return whyApart(space, { startOn: (on) => regionAt(on, start), goalOn: goalBeside(area) });
  const path = pathToStop(around, startCell.cell, place.id, stop);
  const points = [...startCell.wayOut, ...smooth([...leadOf(start, startCell), ...path], space)];
  return place.isRoom ? points : endedEarly(points, area, space, startCell.wayOut.length);
}

/** Points are in the map's frame. */
export function legOnFloor(around: Surroundings, from: Point, place: Place, position: Point): Leg | string {
  const { space } = around;
  const route = routeToPlace(around, space.fromMap(from), place, position);
  if (typeof route === "string") return route;
  const points = onMap(space, from, route);
  const end = points.at(-1) as Point;
  const facingRad = place.isRoom ? null : Math.atan2(position.y - end.y, position.x - end.x);
  return { stopId: place.id, points, facingRad, clearanceM: clearanceOfM(space, route) };
}

/** Where a route to a point begins and ends, on the floor. */
interface Ends {
  wayOut: Point[];
  cells: [number, number];
  /** A path between the cells, from the start to the very point. */
  whole(path: Point[]): Point[];
}

function endsOf(space: ConfigurationSpace, from: Point, to: Point): Ends | string {
  const [start, end] = [space.fromMap(from), space.fromMap(to)];
  const [goal, bareGoal] = [cellFor(space, end), cellFor(space.bare, end)];
  const isGoalRegion = (region: number): boolean => region === space.regionOf(goal ?? -1);
  const startCell = startCellOf(space, start, isGoalRegion);
  if (typeof startCell === "string") return startCell;
  if (isOffFloor(space, end)) return "that point is in a wall or off the floor plan";
  if (bareGoal === undefined) return "that point is too near a wall for the robot to fit";
  if (goal === undefined || !isGoalRegion(space.regionOf(startCell.cell))) {
    const goalOn = (on: ConfigurationSpace): number => on.regionOf(cellFor(on, end) ?? -1);
    return whyApart(space, { startOn: (on) => regionAt(on, start), goalOn });
  }
  const whole = (path: Point[]): Point[] => [...leadOf(start, startCell), ...path, end];
  return { wayOut: startCell.wayOut, cells: [startCell.cell, goal], whole };
}

/** To show how far a point is. Points are in the map's frame. */
export function routeToPoint(space: ConfigurationSpace, from: Point, to: Point): Route {
  const ends = endsOf(space, from, to);
  if (typeof ends === "string") return ends;
  const pathWith = (caution: number): Point[] =>
    ends.whole(searchGrid(space, ...ends.cells, caution) as Point[]);
  return onMap(space, from, [...ends.wayOut, ...directRoute(pathWith(1), pathWith(0), space)]);
}

/** To be driven, so it keeps as clear of walls as a route to a place does. Points are in the map's frame. */
export function drivenRouteToPoint({ space, tables }: Surroundings, from: Point, to: Point): Route {
  const ends = endsOf(space, from, to);
  if (typeof ends === "string") return ends;
  const usual = tables?.search(tables.space, ...ends.cells);
  const found = tables && space !== tables.space ? detour(tables, space, usual ?? [], ends.cells) : usual;
  const path = found ?? (searchGrid(space, ...ends.cells) as Point[]);
  return onMap(space, from, [...ends.wayOut, ...smooth(ends.whole(path), space)]);
}
