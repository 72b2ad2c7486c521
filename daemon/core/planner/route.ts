import { distanceM, type Point, type Polygon } from "../geometry/geometry.ts";
import { Obstacle } from "./obstacle.ts";

/** Clearance between the body and a zone, for drift and steering: the first that gives a route is used. */
const MARGINS_M = [0.35, 0.18];

export function ring(centre: Point, radiusM: number, count: number, firstRad = 0): Point[] {
  return Array.from({ length: count }, (_, index) => {
    const angleRad = firstRad + (2 * Math.PI * index) / count;
    return { x: centre.x + radiusM * Math.cos(angleRad), y: centre.y + radiusM * Math.sin(angleRad) };
  });
}

/** Open floor with keep-out zones, for a robot that needs `neededM` from its centre to any zone. */
class OpenFloor {
  private corners: Point[] | undefined;

  constructor(
    private readonly obstacles: Obstacle[],
    private readonly neededM: number,
  ) {}

  isClear(point: Point): boolean {
    return this.obstacles.every((obstacle) => obstacle.isClearOf(point, this.neededM));
  }

  /** The shortest step to clear floor from inside a zone or its margin. It never cuts through a zone. */
  wayOut(start: Point, radiusM: number): Point | undefined {
    const gaps = this.obstacles.map((obstacle) => ({ obstacle, gapM: obstacle.clearanceM(start) }));
    const allows = (end: Point, { obstacle, gapM }: (typeof gaps)[number]): boolean =>
      obstacle.allowsWayOut({ start, end, gapM, radiusM, neededM: this.neededM });
    return gaps
      .filter(({ gapM }) => gapM < this.neededM)
      .flatMap(({ obstacle }) => obstacle.startCells(start))
      .flatMap((startCell) => ring(startCell, this.neededM + 0.05, 16))
      .sort((a, b) => distanceM(start, a) - distanceM(start, b))
      .find((end) => this.isClear(end) && gaps.every((gap) => allows(end, gap)));
  }

  /** A* over the straight steps between the corners of the inflated zones, to the nearest goal. */
  shortestPath(start: Point, allGoals: Point[]): Point[] | undefined {
    const goals = allGoals.filter((goal) => this.isClear(goal));
    if (goals.length === 0) return undefined;
    const open = [...goals, ...this.turningPoints()].map((point, index) => ({
      point,
      isGoal: index < goals.length,
      leftM: Math.min(...goals.map((goal) => distanceM(point, goal))),
      costM: Infinity,
      path: [] as Point[],
    }));
    let current = { point: start, isGoal: false, leftM: 0, costM: 0, path: [start] };
    while (!current.isGoal) {
      const from = current.point;
      for (const node of open) {
        const costM = current.costM + distanceM(from, node.point);
        if (costM >= node.costM - 1e-9) continue;
        if (this.obstacles.some((obstacle) => obstacle.blocks(from, node.point, this.neededM))) continue;
        node.costM = costM;
        node.path = [...current.path, node.point];
      }
      current = open.reduce((best, node) =>
        node.costM + node.leftM < best.costM + best.leftM ? node : best,
      );
      if (current.costM === Infinity) return undefined;
      open.splice(open.indexOf(current), 1);
    }
    return current.path;
  }

  /** An octagon around each corner, wide enough that its sides keep the needed gap too. */
  private turningPoints(): Point[] {
    const radiusM = this.neededM / Math.cos(Math.PI / 8) + 0.01;
    this.corners ??= this.obstacles
      .flatMap((obstacle) => obstacle.outline.flatMap((corner) => ring(corner, radiusM, 8, Math.PI / 8)))
      .filter((point) => this.isClear(point));
    return this.corners;
  }
}

export type Router = (start: Point, goals: Point[]) => Point[] | undefined;

/** Routes for the robot's centre that keep its whole body out of the zones. */
export function routerFor(keepOut: Polygon[], radiusM: number): Router {
  const obstacles = keepOut.map((outline) => new Obstacle(outline));
  const spaces = MARGINS_M.map((marginM) => new OpenFloor(obstacles, radiusM + marginM));
  return (start, goals) => {
    for (const space of spaces) {
      const from = space.isClear(start) ? start : space.wayOut(start, radiusM);
      const path = from && space.shortestPath(from, goals);
      if (!path) continue;
      const points = [start, ...path];
      return points.filter(
        (point, index) => index === 0 || distanceM(point, points[index - 1] as Point) > 1e-9,
      );
    }
    return undefined;
  };
}
