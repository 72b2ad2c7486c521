import { distanceM, type Point, type Pose } from "../../geometry/geometry.ts";
import { bearingRad, pointOnBearing, seenFrom, wrapRad } from "../../geometry/plane.ts";

/** A sharper bend is taken by stopping and turning on the spot, so that no corner is cut. */
const SHARP_BEND_RAD = 0.5;
const SAME_POINT_M = 0.001;

interface Segment {
  /** Its first point, heading along it. */
  start: Pose;
  /** Distances from the beginning of the stretch. */
  fromM: number;
  toM: number;
  /** How far the route turns where this segment begins. */
  bendRad: number;
}

/** A part of a route that is driven without stopping, and the robot's progress along it. */
export class Stretch {
  private readonly ahead: Segment[] = [];
  private current: Segment;
  private lengthM: number;
  private doneM = 0;

  private constructor(start: Pose, lengthM: number) {
    this.current = { start, fromM: 0, toM: lengthM, bendRad: 0 };
    this.lengthM = lengthM;
  }

  static split(route: readonly Point[]): Stretch[] {
    const stretches: Stretch[] = [];
    let from: Point | undefined;
    let previousRad = 0;
    for (const to of route) {
      from ??= to;
      const lengthM = distanceM(from, to);
      if (lengthM < SAME_POINT_M) continue;
      const start = { x: from.x, y: from.y, heading: bearingRad(from, to) };
      const last = stretches.at(-1);
      const bendRad = Math.abs(wrapRad(start.heading - previousRad));
      if (last && bendRad <= SHARP_BEND_RAD) {
        last.ahead.push({ start, fromM: last.lengthM, toM: last.lengthM + lengthM, bendRad });
        last.lengthM += lengthM;
      } else {
        stretches.push(new Stretch(start, lengthM));
      }
      from = to;
      previousRad = start.heading;
    }
    return stretches;
  }

  get remainingM(): number {
    return this.lengthM - this.doneM;
  }

  /** Segments are passed in order, so a route that crosses itself is not cut short. */
  track(position: Point): void {
    for (;;) {
      this.doneM = this.current.fromM + seenFrom(this.current.start, position).x;
      const next = this.doneM >= this.current.toM ? this.ahead.shift() : undefined;
      if (!next) return;
      this.current = next;
    }
  }

  /** The last bend and those up to `horizonM` ahead, each with how far off it is. */
  bendsWithin(horizonM: number): { offM: number; bendRad: number }[] {
    const bends = [{ offM: this.doneM - this.current.fromM, bendRad: this.current.bendRad }];
    for (const { fromM, bendRad } of this.ahead) {
      if (fromM - this.doneM > horizonM) break;
      bends.push({ offM: fromM - this.doneM, bendRad });
    }
    return bends;
  }

  /** Past its end the stretch goes straight on, which keeps the steering calm on arrival. */
  pointAhead(lookAheadM: number): Point {
    const wantedM = this.doneM + lookAheadM;
    let segment = this.current;
    for (const next of this.ahead) {
      if (next.fromM > wantedM) break;
      segment = next;
    }
    return pointOnBearing(segment.start, segment.start.heading, wantedM - segment.fromM);
  }
}
