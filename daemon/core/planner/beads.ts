import type { Point } from "../geometry/geometry.ts";
import { AMPLE_CLEARANCE_M, LEAST_CLEARANCE_M } from "./clearance.ts";

/** A line may stray from a bead by these shares of its clearance: of all that is to spare, and of what is over ample. */
const STRAY_SHARES = { spare: 0.02, overAmple: 0.1 };

/** Where each of a bead's numbers is, from its first. An object for each bead would take most of a route's time. */
export const BEAD = {
  X: 0,
  Y: 1,
  /** Where it is ample, it may be less than the true clearance. */
  CLEARANCE: 2,
  TOLL: 3,
  /** The toll's slope across the band, NaN until it is measured, and the slope of that. */
  SLOPE: 4,
  CURVE: 5,
  /** How far the bead may move to the left and to the right. */
  LEFT: 6,
  RIGHT: 7,
  /** The unit vector to the left, and the move along it. */
  ACROSS_X: 8,
  ACROSS_Y: 9,
  MOVE: 10,
  /** How much of the next bead's move this one adds to its own. */
  FOLLOWS: 11,
  STRIDE: 12,
} as const;

const { X, Y, CLEARANCE, TOLL, SLOPE, CURVE, LEFT, RIGHT, MOVE, FOLLOWS, STRIDE } = BEAD;

/** Points along a path, close enough that the clearance at each says that the robot fits between them. */
export class Beads {
  /** Adding a bead may replace it. */
  values: Float64Array = new Float64Array(256 * STRIDE);
  /** The index after the last bead's numbers. */
  end = 0;

  /** Gives the new bead's first index. */
  add(x: number, y: number): number {
    const at = this.end;
    if (at === this.values.length) this.grow();
    const { values } = this;
    values[at + X] = x;
    values[at + Y] = y;
    values[at + MOVE] = values[at + FOLLOWS] = 0;
    this.end = at + STRIDE;
    return at;
  }

  /** Adds another string's bead, with all that was measured of it. */
  addCopy(old: Float64Array, from: number): number {
    const at = this.add(old[from + X] as number, old[from + Y] as number);
    const { values } = this;
    values[at + CLEARANCE] = old[from + CLEARANCE] as number;
    values[at + TOLL] = old[from + TOLL] as number;
    values[at + SLOPE] = old[from + SLOPE] as number;
    values[at + CURVE] = old[from + CURVE] as number;
    values[at + LEFT] = old[from + LEFT] as number;
    values[at + RIGHT] = old[from + RIGHT] as number;
    return at;
  }

  /** Whether the robot fits at every bead. */
  isClear(): boolean {
    for (let at = 0; at < this.end; at += STRIDE) {
      if (!((this.values[at + CLEARANCE] as number) >= LEAST_CLEARANCE_M - 1e-7)) return false;
    }
    return true;
  }

  /** The ends, and few beads between them, whose lines pass close by all the rest. */
  corners(): Point[] {
    const kept = [this.pointAt(0)];
    for (let from = 0; from + STRIDE < this.end; kept.push(this.pointAt(from)))
      from = this.furthestInLine(from);
    return kept;
  }

  private grow(): void {
    const values = new Float64Array(2 * this.end);
    values.set(this.values);
    this.values = values;
  }

  private pointAt(at: number): Point {
    return { x: this.values[at + X] as number, y: this.values[at + Y] as number };
  }

  private furthestInLine(from: number): number {
    const { values, end } = this;
    const { x, y } = this.pointAt(from);
    const alongX = (values[from + STRIDE + X] as number) - x;
    const alongY = (values[from + STRIDE + Y] as number) - y;
    const stepM = Math.sqrt(alongX * alongX + alongY * alongY);
    // The slopes, against the first step, of the lines that pass close by every bead so far.
    let least = -Infinity;
    let most = Infinity;
    for (let at = from + STRIDE; at < end; at += STRIDE) {
      const dx = (values[at + X] as number) - x;
      const dy = (values[at + Y] as number) - y;
      const aheadM = (dx * alongX + dy * alongY) / stepM;
      const slope = (dy * alongX - dx * alongY) / stepM / aheadM;
      if (!(aheadM > 0 && slope >= least && slope <= most)) return Math.max(from + STRIDE, at - STRIDE);
      const clearanceM = values[at + CLEARANCE] as number;
      const strayM =
        STRAY_SHARES.spare * (clearanceM - LEAST_CLEARANCE_M) +
        STRAY_SHARES.overAmple * Math.max(0, clearanceM - AMPLE_CLEARANCE_M);
      least = Math.max(least, slope - strayM / aheadM);
      most = Math.min(most, slope + strayM / aheadM);
    }
    return end - STRIDE;
  }
}
