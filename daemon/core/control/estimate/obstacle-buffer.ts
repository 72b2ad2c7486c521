import type { ObstacleRange } from "../../contract/inputs.ts";
import type { Point, Pose } from "../../geometry/geometry.ts";
import { movedLike, pointOnBearing } from "../../geometry/plane.ts";

/** Side clearance that counts as in the way. */
const SIDE_MARGIN_M = 0.03;
const REPORTED = { withinM: 3, spacingM: 0.05, most: 500 };

/** What the sensors last saw. It is kept in the wheels' frame, and so stays put between readings. */
export class ObstacleBuffer {
  private readonly bySensor: Record<"input" | "lidar", Point[]> = { input: [], lidar: [] };
  /** Each reading makes a new list. */
  points: readonly Point[] = [];

  constructor(private readonly bodyM: number) {}

  read(sensor: "input" | "lidar", ranges: ObstacleRange[], from: Pose): void {
    this.bySensor[sensor] = ranges.map(({ bearingRad, rangeM }) =>
      pointOnBearing(from, from.heading + bearingRad, rangeM),
    );
    this.points = this.bySensor.input.concat(this.bySensor.lidar);
  }

  only(isKept: (point: Point) => boolean): ObstacleBuffer {
    return Object.assign(new ObstacleBuffer(this.bodyM), { points: this.points.filter(isKept) });
  }

  /** How far the body could follow `way` before something came within its side clearance; infinite if nothing does. */
  freeAlongM(from: Point, way: readonly Point[]): number {
    let start = from;
    let doneM = 0;
    for (const end of way) {
      const lengthM = Math.sqrt((end.x - start.x) ** 2 + (end.y - start.y) ** 2);
      const freeM = this.freeM(
        start,
        (end.x - start.x) / lengthM,
        (end.y - start.y) / lengthM,
        SIDE_MARGIN_M,
      );
      if (freeM <= lengthM) return doneM + freeM;
      doneM += lengthM;
      start = end;
    }
    return Number.POSITIVE_INFINITY;
  }

  /** How far the bare body could go straight on. */
  freeStraightM(from: Pose): number {
    return this.freeM(from, Math.cos(from.heading), Math.sin(from.heading), 0);
  }

  /** The gap between the body and the nearest thing that it has not yet passed. */
  nearestM(from: Pose): number {
    const [east, north] = [Math.cos(from.heading), Math.sin(from.heading)];
    let leastSquared = Number.POSITIVE_INFINITY;
    for (const point of this.points) {
      const dx = point.x - from.x;
      const dy = point.y - from.y;
      if (dx * east + dy * north > 0) leastSquared = Math.min(leastSquared, dx * dx + dy * dy);
    }
    return Math.sqrt(leastSquared) - this.bodyM;
  }

  /** What is near, thinned out, on the map of a robot that stands at `pose`. */
  onMap(wheelPose: Pose, pose: Pose): Point[] {
    const { withinM, spacingM, most } = REPORTED;
    const offM = ({ x, y }: Point): number => Math.sqrt((x - wheelPose.x) ** 2 + (y - wheelPose.y) ** 2);
    const byCell = new Map<string, Point>();
    for (const point of this.points
      .filter((each) => offM(each) <= withinM)
      .sort((a, b) => offM(a) - offM(b))) {
      const cell = `${Math.round(point.x / spacingM)},${Math.round(point.y / spacingM)}`;
      if (byCell.size < most && !byCell.has(cell)) byCell.set(cell, point);
    }
    return [...byCell.values()].map((point) => {
      const { x, y } = movedLike(pose, wheelPose, { x: point.x, y: point.y, heading: 0 });
      return { x, y };
    });
  }

  /** What the body is already drawing away from is not in its way, however near. */
  private freeM(from: Point, east: number, north: number, marginM: number): number {
    const reachM = this.bodyM + marginM;
    let freeM = Number.POSITIVE_INFINITY;
    for (const point of this.points) {
      const dx = point.x - from.x;
      const dy = point.y - from.y;
      const asideM = dy * east - dx * north;
      const aheadM = dx * east + dy * north;
      if (aheadM > 0 && Math.abs(asideM) < reachM)
        freeM = Math.min(freeM, aheadM - Math.sqrt(reachM * reachM - asideM * asideM));
    }
    return freeM;
  }
}
