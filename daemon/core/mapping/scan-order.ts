import { distanceM } from "../geometry/geometry.ts";
import { wrapRad } from "../geometry/plane.ts";
import type { Sighting } from "../localize/tracker.ts";

export type Stamp = Pick<Sighting, "atS" | "wheelPose">;

/** A scan may come this many places late, or any number early. */
const WAITING = 32;

/**
 * Puts scans in the order in which they were taken. Where their times and their order disagree, either may be
 * wrong, since clocks are set back too. The one that gives the wheels the shorter path is believed.
 */
export class ScanOrder<Scan extends Stamp> {
  private readonly waiting: Scan[] = [];
  private last: Stamp | undefined;

  /** Gives the scan that is due, once enough are waiting. */
  add(scan: Scan): Scan | undefined {
    return this.waiting.push(scan) > WAITING ? this.next() : undefined;
  }

  /** Gives those that are left. */
  drain(): Scan[] {
    return Array.from({ length: this.waiting.length }, () => this.next());
  }

  private next(): Scan {
    const { waiting } = this;
    const byTime = waiting.toSorted((one, other) => one.atS - other.atS);
    const isHeadDue = byTime[0] === waiting[0] || this.wheelPath(waiting) < this.wheelPath(byTime);
    const [due] = waiting.splice(isHeadDue ? 0 : waiting.indexOf(byTime[0] as Scan), 1) as [Scan];
    this.last = due;
    return due;
  }

  /** A radian counts as a metre. */
  private wheelPath(scans: Stamp[]): number {
    return scans.reduce((total, { wheelPose: to }, index) => {
      const from = (scans[index - 1] ?? this.last)?.wheelPose ?? to;
      return total + distanceM(from, to) + Math.abs(wrapRad(to.heading - from.heading));
    }, 0);
  }
}
