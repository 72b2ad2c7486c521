// A path as a string of beads, which its length pulls taut and the tolls push off the walls.
import type { Point } from "../geometry/geometry.ts";
import { BEAD, Beads } from "./beads.ts";
import { AMPLE_CLEARANCE_M, LEAST_CLEARANCE_M, tollOf } from "./clearance.ts";
import type { ConfigurationSpace } from "./configuration-space.ts";

const { X, Y, CLEARANCE, TOLL, SLOPE, CURVE, LEFT, RIGHT, ACROSS_X, ACROSS_Y, MOVE, FOLLOWS, STRIDE } = BEAD;

const MOST_ROUNDS = 12;
/** The next four are shares of a bead's clearance. This is how far it is from the next, near a wall. */
const SPACING_SHARE = 0.45;
/** How far to each side the toll is measured. A wide span rounds off the crease down the middle of a door. */
const PROBE_SHARE = 0.3;
/** A round in which no bead moves further than this is the last. */
const SETTLED_SHARE = 0.08;
/** A bead that would move less than this stays, and needs no measuring again. */
const STILL_SHARE = 0.005;
/** In one round, a bead gives up at most this share of its clearance to spare. */
const MOVE_SHARE = 0.5;
const LEAST_SPACING_M = 0.08;
const MOST_PROBE_M = 0.04;
/** A bead is added where a gap is this many spacings long, and dropped where it is this few. */
const SPACINGS = { most: 1.4, least: 0.35 };
/** With more clearance than this, the toll is zero on both sides. */
const UNTOLLED_M = AMPLE_CLEARANCE_M + MOST_PROBE_M;
/** In the open, the next bead may have this much clearance and no less. */
const NEXT_CLEARANCE_M = AMPLE_CLEARANCE_M - 0.15;

/** Working space, which one band after another uses. */
const STRINGS: [Beads, Beads] = [new Beads(), new Beads()];

class ElasticBand {
  beads = STRINGS[0];
  private spare = STRINGS[1];

  constructor(
    private readonly space: ConfigurationSpace,
    private readonly caution: number,
    path: Point[],
  ) {
    this.beads.end = 0;
    for (const { x, y } of path) this.measure(this.beads.add(x, y));
    this.rethread();
  }

  /** Makes the moves, and adds and drops beads to keep their spacing. True if every move was slight. */
  rethread(): boolean {
    const { values: old, end } = this.beads;
    const beads = this.spare;
    this.spare = this.beads;
    this.beads = beads;
    beads.end = 0;
    beads.addCopy(old, 0);
    let isSettled = true;
    for (let from = STRIDE; from < end; from += STRIDE) {
      const clearanceM = old[from + CLEARANCE] as number;
      const moveM = old[from + MOVE] as number;
      const offM = Math.abs(moveM);
      const isStill = moveM === 0 || offM < STILL_SHARE * Math.min(clearanceM, UNTOLLED_M);
      const isSlight = isStill || offM < SETTLED_SHARE * clearanceM;
      isSettled &&= isSlight;
      if (!isStill) {
        (old[from + X] as number) += moveM * (old[from + ACROSS_X] as number);
        (old[from + Y] as number) += moveM * (old[from + ACROSS_Y] as number);
      }
      if (!this.bridgeTo(old, from, from + STRIDE < end)) continue;
      const at = beads.addCopy(old, from);
      if (isStill) continue;
      if (isSlight && clearanceM - offM > UNTOLLED_M) beads.values[at + CLEARANCE] = clearanceM - offM;
      else this.measure(at);
    }
    return isSettled;
  }

  /** Sets each bead's move, by one step of Newton's method. Each is tied only to its neighbours, so two sweeps solve it. */
  solve(): void {
    const { values, end } = this.beads;
    for (let at = STRIDE; at + STRIDE < end; at += STRIDE) this.eliminate(at);
    for (let at = end - 2 * STRIDE; at > 0; at -= STRIDE) {
      const moveM =
        (values[at + MOVE] as number) +
        (values[at + FOLLOWS] as number) * (values[at + STRIDE + MOVE] as number);
      values[at + MOVE] = Math.max(
        -(values[at + RIGHT] as number),
        Math.min(values[at + LEFT] as number, moveM),
      );
    }
  }

  /** Gives a bead's move in terms of the next one's, from that of the one before. */
  private eliminate(at: number): void {
    const { values } = this.beads;
    const before = at - STRIDE;
    const after = at + STRIDE;
    const inX = (values[at + X] as number) - (values[before + X] as number);
    const inY = (values[at + Y] as number) - (values[before + Y] as number);
    const outX = (values[after + X] as number) - (values[at + X] as number);
    const outY = (values[after + Y] as number) - (values[at + Y] as number);
    const inM = Math.sqrt(inX * inX + inY * inY) + 1e-9;
    const outM = Math.sqrt(outX * outX + outY * outY) + 1e-9;
    const alongX = inX * outM + outX * inM;
    const alongY = inY * outM + outY * inM;
    const scale = 1 / (Math.sqrt(alongX * alongX + alongY * alongY) + 1e-12);
    values[at + ACROSS_X] = -alongY * scale;
    values[at + ACROSS_Y] = alongX * scale;
    if (Number.isNaN(values[at + SLOPE])) this.measureSides(at);
    const toll = values[at + TOLL] as number;
    const inPull = (1 + ((values[before + TOLL] as number) + toll) / 2) / inM;
    const outPull = (1 + ((values[after + TOLL] as number) + toll) / 2) / outM;
    const ownM = (inM + outM) / 2;
    const bend =
      scale * (alongX * (inPull * inY - outPull * outY) - alongY * (inPull * inX - outPull * outX));
    const slope = bend + ownM * (values[at + SLOPE] as number);
    const pivot =
      inPull * (1 - (values[before + FOLLOWS] as number)) + outPull + ownM * (values[at + CURVE] as number);
    values[at + FOLLOWS] = outPull / pivot;
    values[at + MOVE] = (inPull * (values[before + MOVE] as number) - slope) / pivot;
  }

  private measure(at: number): void {
    const { values } = this.beads;
    const clearanceM = this.space.probeM(values[at + X] as number, values[at + Y] as number);
    values[at + CLEARANCE] = clearanceM;
    values[at + TOLL] = this.caution * tollOf(clearanceM);
    values[at + SLOPE] = Number.NaN;
  }

  private measureSides(at: number): void {
    const { space, caution } = this;
    const { values } = this.beads;
    const clearanceM = values[at + CLEARANCE] as number;
    values[at + LEFT] = values[at + RIGHT] = MOVE_SHARE * Math.max(0, clearanceM - LEAST_CLEARANCE_M);
    values[at + SLOPE] = values[at + CURVE] = 0;
    if (clearanceM > UNTOLLED_M) return;
    const probeM = Math.min(MOST_PROBE_M, PROBE_SHARE * Math.max(LEAST_CLEARANCE_M, clearanceM));
    const dx = probeM * (values[at + ACROSS_X] as number);
    const dy = probeM * (values[at + ACROSS_Y] as number);
    const leftM = space.probeM(
      (values[at + X] as number) + dx,
      (values[at + Y] as number) + dy,
      AMPLE_CLEARANCE_M,
    );
    const rightM = space.probeM(
      (values[at + X] as number) - dx,
      (values[at + Y] as number) - dy,
      AMPLE_CLEARANCE_M,
    );
    const left = caution * tollOf(leftM);
    const right = caution * tollOf(rightM);
    values[at + SLOPE] = (left - right) / (2 * probeM);
    values[at + CURVE] = Math.max(0, left + right - 2 * (values[at + TOLL] as number)) / (probeM * probeM);
    if (leftM > clearanceM) (values[at + LEFT] as number) += probeM;
    if (rightM > clearanceM) (values[at + RIGHT] as number) += probeM;
  }

  /** Adds the beads that are needed on the way to an old one. False if that one is too near, and may be dropped. */
  private bridgeTo(old: Float64Array, to: number, mayDrop: boolean): boolean {
    for (let isFirst = true; ; isFirst = false) {
      const { values, end } = this.beads;
      const x = values[end - STRIDE + X] as number;
      const y = values[end - STRIDE + Y] as number;
      const clearanceM = values[end - STRIDE + CLEARANCE] as number;
      const dx = (old[to + X] as number) - x;
      const dy = (old[to + Y] as number) - y;
      const leftM = Math.sqrt(dx * dx + dy * dy);
      const wantedM = Math.max(LEAST_SPACING_M, SPACING_SHARE * clearanceM, clearanceM - NEXT_CLEARANCE_M);
      const mostM = Math.min(SPACINGS.most * wantedM, this.space.safeStepM(clearanceM));
      // Inside a sharp bend, beads move past each other.
      const aheadM = old[to + MOVE]
        ? dx * (old[to + ACROSS_Y] as number) - dy * (old[to + ACROSS_X] as number)
        : leftM;
      if (isFirst && mayDrop && aheadM < SPACINGS.least * Math.min(wantedM, mostM)) return false;
      if (leftM <= mostM) return true;
      const share = Math.min(0.5, mostM / SPACINGS.most / leftM);
      this.measure(this.beads.add(x + share * dx, y + share * dy));
    }
  }
}

/** The corners of the band that a path settles into, or the path if no band from it is clear. Its ends stay where they are. */
export function relax(path: Point[], space: ConfigurationSpace, caution: number): Point[] {
  const band = new ElasticBand(space, caution, path);
  for (let round = 0; round < MOST_ROUNDS; round++) {
    band.solve();
    if (band.rethread() && band.beads.isClear()) break;
  }
  return band.beads.isClear() ? band.beads.corners() : path;
}
