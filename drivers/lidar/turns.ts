import { wrapRad } from "../../daemon/core/geometry/plane.ts";
import type { Beam, Scan } from "../../daemon/core/world/scan.ts";
import type { Mounting } from "./config.ts";
import { isMasked } from "./mask.ts";
import { type Echo, type LidarModel, stepDeg } from "./protocol.ts";

/** A wider stretch with no samples could hide a person, so its turn is dropped. */
const WIDEST_GAP_DEG = 25;
const SLOWEST_TURN_S = 0.5;
const MOST_SAMPLES = 10_000;
const LEAST_SHARE_RETURNED = 0.05;

export interface Turn {
  scan: Scan;
  /** Hardly a return but speckle came from beyond the robot's own body. */
  isBlind: boolean;
}

/** Gathers samples into whole turns, of any number of them, in the robot's frame. */
export class Turns {
  private readonly mounting: Mounting;
  private readonly findFaint: LidarModel["findFaint"];
  /** Until the turn ends, each `ageS` counts from its start, and so is negative. */
  private beams = new Map<Echo, Beam>();
  private samples = 0;
  private sweptDeg = 0;
  private lastDeg = Number.NaN;
  private startedAtS = 0;
  private newest: Turn | null = null;

  constructor(mounting: Mounting, findFaint: LidarModel["findFaint"]) {
    this.mounting = mounting;
    this.findFaint = findFaint;
  }

  add(echo: Echo, atS: number): void {
    const { angleDeg, rangeM } = echo;
    const turnedDeg = stepDeg(this.lastDeg, angleDeg);
    this.lastDeg = angleDeg;
    this.sweptDeg += turnedDeg;
    const isUnbroken = Math.abs(turnedDeg) <= WIDEST_GAP_DEG;
    if (!isUnbroken || atS - this.startedAtS > SLOWEST_TURN_S || this.samples > MOST_SAMPLES) {
      this.begin(0, atS);
    } else if (this.sweptDeg >= 360) {
      this.finish(atS);
      this.begin(this.sweptDeg - 360, atS);
    }
    this.samples += 1;
    if (rangeM === 0) return;
    const { heading_deg, upside_down, mask } = this.mounting;
    const bearingRad = wrapRad(((heading_deg + (upside_down ? angleDeg : -angleDeg)) * Math.PI) / 180);
    const beam = { bearingRad, rangeM, ageS: this.startedAtS - atS };
    if (!isMasked(mask, beam)) this.beams.set(echo, beam);
  }

  /** The next sample begins a new turn. */
  abandon(): void {
    this.lastDeg = Number.NaN;
  }

  /** The newest turn that has ended since the last call. */
  take(): Turn | null {
    const { newest } = this;
    this.newest = null;
    return newest;
  }

  private begin(sweptDeg: number, atS: number): void {
    this.beams = new Map();
    this.samples = 0;
    this.sweptDeg = sweptDeg;
    this.startedAtS = atS;
  }

  private finish(measuredAtS: number): void {
    const { mounting } = this;
    const faint = this.findFaint?.([...this.beams.keys()], this.samples) ?? new Set();
    const beams = [...this.beams].map(([echo, beam]) =>
      faint.has(echo) ? { ...beam, isFaint: true } : beam,
    );
    for (const beam of beams) beam.ageS = Math.max(0, beam.ageS + measuredAtS - this.startedAtS);
    this.newest = {
      scan: { measuredAtS, sensor: { x: mounting.x_m, y: mounting.y_m }, beams },
      isBlind: beams.length - faint.size < LEAST_SHARE_RETURNED * this.samples,
    };
  }
}
