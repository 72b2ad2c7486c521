// Where an exploring robot goes next, and what it must leave out.
import {
  distanceM,
  encloses,
  type Point,
  type Polygon,
  pointAlong,
  segmentsOf,
} from "../geometry/geometry.ts";
import { distanceToZoneM } from "../geometry/plane.ts";
import type { LeftOut } from "../messages/mapping.ts";
import { LEVEL_M } from "../planner/clearance.ts";
import { ConfigurationSpace } from "../planner/configuration-space.ts";
import { drivenRouteToPoint } from "../planner/floor-routes.ts";
import { startCellOf } from "../planner/start-cell.ts";
import { CELL, type OccupancyGrid } from "../world/grid.ts";
import { Gain } from "./gain.ts";
import { centreOf } from "./overlay.ts";

export interface Territory {
  radiusM: number;
  /** Where the exploration began, and how far from there the robot may go. */
  centre: Point;
  withinM: number;
  keepOut: Polygon[];
  /** What its lidar has just found in its way. */
  obstacles: Point[];
}

/** Walls are drawn less truly while the map grows, so routes keep this much further from them. */
const MARGIN_M = 0.03;
const VIEWPOINTS = { spacingM: 0.2, clearanceM: 0.08, apartM: 0.4 };
const GAIN_M2 = { least: 0.12, most: 4 };
/** A spot's worth falls by a factor of e over this much way. */
const DISCOUNT_M = 4;
/** The last goal keeps the lead over a spot that is only a little better, or the robot would dither. */
const LOYALTY = { withinM: 1, factor: 1.6 };
/** After so much way it stops, so that it drives by a fresh map. */
const LONGEST_LEG_M = 6;
const LEFT_OUT = { apartM: 2, most: 20, besideM: 0.6, leastCells: 6 };

/** The first `lengthM` of a route. */
function cutTo(route: Point[], lengthM: number): Point[] {
  let leftM = lengthM;
  for (const [index, [from, to]] of segmentsOf(route).entries()) {
    const stepM = distanceM(from, to);
    if (stepM > leftM) return [...route.slice(0, index + 1), pointAlong(from, to, leftM / stepM)];
    leftM -= stepM;
  }
  return route;
}

function fenced(grid: OccupancyGrid, { centre, withinM, keepOut }: Territory): OccupancyGrid {
  const cells = grid.cells.map((kind, cell) => {
    const point = centreOf(grid, cell);
    const isOut = distanceM(point, centre) > withinM || keepOut.some((zone) => encloses(zone, point));
    return isOut ? CELL.occupied : kind;
  });
  return { ...grid, cells };
}

/** On one drawing of the growing map. Unknown floor counts as wall, so it drives only on what it has seen. */
export class Explorer {
  private readonly space: ConfigurationSpace;

  constructor(
    private readonly grid: OccupancyGrid,
    private readonly territory: Territory,
    private readonly robot: Point,
  ) {
    const { radiusM, keepOut, obstacles } = territory;
    this.space = ConfigurationSpace.of(fenced(grid, territory), radiusM + MARGIN_M).with(keepOut, obstacles);
  }

  /** The reachable spot that shows most for the way to it. */
  nextGoal(visited: Point[], lastGoal: Point | undefined): Point | undefined {
    const gain = new Gain(this.space.grid, visited);
    let best: { goal?: Point; worth: number } = { worth: 0 };
    for (const { spot, wayM } of this.viewpoints()) {
      const discount = Math.exp(-wayM / DISCOUNT_M);
      if (LOYALTY.factor * Math.sqrt(GAIN_M2.most) * discount < best.worth) break;
      const gainM2 = Math.min(GAIN_M2.most, gain.fromM2(spot));
      const loyalty = lastGoal && distanceM(spot, lastGoal) < LOYALTY.withinM ? LOYALTY.factor : 1;
      const worth = loyalty * Math.sqrt(gainM2) * discount;
      const isNew = (): boolean => visited.every((old) => distanceM(old, spot) > VIEWPOINTS.apartM);
      if (gainM2 >= GAIN_M2.least && worth > best.worth && isNew()) best = { goal: spot, worth };
    }
    return best.goal;
  }

  /** The spot nearest to `point` that it can reach, if there is one within `withinM`. */
  spotNear(point: Point, withinM: number): Point | undefined {
    const { space } = this;
    if (
      this.regionAt(point) === this.regionAt(this.robot) &&
      space.regionOf(space.cellAt(space.fromMap(point)))
    )
      return point;
    const near = [...this.viewpoints()].filter(({ spot }) => distanceM(spot, point) <= withinM);
    return near.sort((one, other) => distanceM(one.spot, point) - distanceM(other.spot, point))[0]?.spot;
  }

  /** It may end short of the goal. */
  legTo(goal: Point): Point[] | undefined {
    const layout = { document: { rooms: [], objects: [] }, places: new Map() };
    const route = drivenRouteToPoint({ space: this.space, layout }, this.robot, goal);
    return typeof route === "string" ? undefined : cutTo(route, LONGEST_LEG_M);
  }

  /** Edges of the seen floor that are wide enough for the robot, widest first. */
  leftOut(): LeftOut[] {
    const { grid } = this;
    const { cells, columns } = grid;
    const hoped = cells.map((kind) => (kind === CELL.occupied ? kind : CELL.free));
    const { levels } = ConfigurationSpace.of({ ...grid, cells: hoped }, this.territory.radiusM);
    const edges: { at: Point; cells: number }[] = [];
    for (let cell = 0; cell < cells.length; cell++) {
      if (cells[cell] !== CELL.free || levels[cell] === 0) continue;
      if (![-1, 1, -columns, columns].some((step) => cells[cell + step] === CELL.unknown)) continue;
      const at = centreOf(grid, cell);
      const edge = edges.find((other) => distanceM(other.at, at) < LEFT_OUT.apartM);
      if (edge) edge.cells += 1;
      else edges.push({ at, cells: 1 });
    }
    const spots = [...this.viewpoints()].map(({ spot }) => spot);
    return edges
      .filter((edge) => edge.cells >= LEFT_OUT.leastCells)
      .sort((one, other) => other.cells - one.cells)
      .slice(0, LEFT_OUT.most)
      .map(({ at }) => ({ at, why: this.whyLeftOut(at, spots) }));
  }

  private whyLeftOut(at: Point, spots: Point[]): LeftOut["why"] {
    const { centre, withinM, keepOut } = this.territory;
    if (distanceM(at, centre) > withinM - LEFT_OUT.besideM) return "bound";
    if (keepOut.some((zone) => distanceToZoneM(at, zone) < LEFT_OUT.besideM)) return "keep-out";
    return spots.some((spot) => distanceM(spot, at) < LEFT_OUT.besideM) ? "unseen" : "blocked";
  }

  private regionAt(point: Point): number {
    const start = startCellOf(this.space, this.space.fromMap(point));
    return typeof start === "string" ? 0 : this.space.regionOf(start.cell);
  }

  /** Spots on a lattice that the robot can reach, nearest first. */
  private *viewpoints(): Generator<{ spot: Point; wayM: number }> {
    const { space } = this;
    const { columns, cellM } = space.grid;
    const start = startCellOf(space, space.fromMap(this.robot));
    if (typeof start === "string") return;
    const stride = Math.round(VIEWPOINTS.spacingM / cellM);
    const open = space.levels.slice();
    for (let ring = [start.cell], wayM = 0; ring.length > 0; wayM += cellM) {
      const next: number[] = [];
      for (const cell of ring) {
        const isOnLattice = (cell % columns) % stride === 0 && Math.floor(cell / columns) % stride === 0;
        if (isOnLattice && (space.levels[cell] as number) * LEVEL_M >= VIEWPOINTS.clearanceM)
          yield { spot: centreOf(space.grid, cell), wayM };
        for (const beside of [cell - 1, cell + 1, cell - columns, cell + columns]) {
          if (open[beside]) next.push(beside);
          open[beside] = 0;
        }
      }
      ring = next;
    }
  }
}
