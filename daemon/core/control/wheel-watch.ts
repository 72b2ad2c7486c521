import { fastestWheelMps, isZero, type WheelSpeeds } from "./board.ts";
import type { WheelTravel } from "./encoders.ts";
import type { MotionLimits } from "./limits.ts";

/** One wheel's record since it last went the way that it was told. */
export interface WheelProgress {
  /** Time spent under a command above the dead band. */
  drivenS: number;
  /** All the time since, with the dead band and short pauses in it. */
  waitedS: number;
  /** Counted travel in the commanded direction; negative is backwards. */
  gainedM: number;
}

/** What the wheels did, beside what they were told. The guard judges it. */
export interface WheelEvidence {
  readonly left: WheelProgress;
  readonly right: WheelProgress;
  /** The faster wheel's speed, at the least, however late the readings came. */
  readonly provenSpeedMps: number;
  /** The fastest recent command, fading as a wheel that obeyed would slow down. */
  readonly expectedSpeedMps: number;
  /** Time since a zero that no reading has yet confirmed; null when none is awaited. */
  readonly unconfirmedZeroS: number | null;
}

/** More than a count that flickers on an edge. */
const PROGRESS_M = 0.002;
const REST_MPS = 0.015;
const STEADY_MPS = 1e-6;
/** Longer than the pause between two legs. */
const PARKED_S = 0.4;
const WINDOW_S = 0.09;

/** Sums travel over one stretch of time after another. */
class Window {
  private readonly lengthS: number;
  private open: (WheelTravel & { fromS: number }) | null = null;

  constructor(lengthS: number) {
    this.lengthS = lengthS;
  }

  /** Returns the stretch that this reading completes, if it does. */
  add(travel: WheelTravel, atS: number): (WheelTravel & { fromS: number; farthestM: number }) | null {
    const { open } = this;
    if (open) {
      open.leftM += travel.leftM;
      open.rightM += travel.rightM;
      if (atS - open.fromS < this.lengthS) return null;
    }
    this.open = { leftM: 0, rightM: 0, fromS: atS };
    return open && { ...open, farthestM: Math.max(Math.abs(open.leftM), Math.abs(open.rightM)) };
  }
}

/** How much longer coarse encoders need to tell a crawl from rest. */
export function coarseDelayS(limits: MotionLimits): number {
  return Math.max(0, (2 * limits.metresPerCount) / limits.crawlSpeedMps - WINDOW_S);
}

export class WheelWatch implements WheelEvidence {
  readonly left: WheelProgress = { drivenS: 0, waitedS: 0, gainedM: 0 };
  readonly right: WheelProgress = { drivenS: 0, waitedS: 0, gainedM: 0 };
  provenSpeedMps = 0;
  expectedSpeedMps = 0;
  unconfirmedZeroS: number | null = null;
  forwardSpeedMps = 0;
  turning = false;

  private readonly limits: MotionLimits;
  private readonly speedWindow = new Window(WINDOW_S);
  private readonly restWindow: Window;
  private drivenFromMps: number;
  private lastFastestMps = 0;
  private drivenUntilS = Number.NEGATIVE_INFINITY;

  constructor(limits: MotionLimits) {
    this.limits = limits;
    this.drivenFromMps = limits.crawlSpeedMps;
    this.restWindow = new Window(WINDOW_S + coarseDelayS(limits));
  }

  /** Accounts for a command that has been in force for `elapsedS`, up to now. */
  commanded(wheels: WheelSpeeds, elapsedS: number, nowS: number): void {
    const fadedMps = this.expectedSpeedMps - (this.limits.slowingMps2 / 2) * elapsedS;
    const fastestMps = fastestWheelMps(wheels);
    this.expectedSpeedMps = Math.max(fastestMps, fadedMps);
    // The follower's own crawl must count, whatever rounding did to it.
    const crawlMps = 0.98 * this.limits.crawlSpeedMps;
    // A speed limit that keeps both wheels in the dead band excuses neither: on a dead encoder, a
    // board's speed loop climbs to full power however little is asked of it.
    const isSteady = fastestMps > 0 && Math.abs(fastestMps - this.lastFastestMps) < STEADY_MPS;
    this.drivenFromMps = isSteady && fastestMps < crawlMps ? fastestMps / 2 : crawlMps;
    this.lastFastestMps = fastestMps;
    if (this.isDriven(wheels.leftMps)) this.left.drivenS += elapsedS;
    if (this.isDriven(wheels.rightMps)) this.right.drivenS += elapsedS;
    if (!isZero(wheels)) {
      this.drivenUntilS = nowS;
      this.unconfirmedZeroS = 0;
    } else if (this.unconfirmedZeroS !== null) {
      this.unconfirmedZeroS = nowS - this.drivenUntilS;
    }
    const isParked = nowS - this.drivenUntilS > PARKED_S;
    for (const progress of [this.left, this.right])
      progress.waitedS = isParked ? 0 : progress.waitedS + elapsedS;
  }

  measured(travel: WheelTravel, wheels: WheelSpeeds, atS: number, nowS: number): void {
    this.credit(this.left, travel.leftM, wheels.leftMps);
    this.credit(this.right, travel.rightM, wheels.rightMps);
    const recent = this.speedWindow.add(travel, atS);
    // The first count may have been all but complete already.
    if (recent)
      this.provenSpeedMps =
        Math.max(0, recent.farthestM - this.limits.metresPerCount) / (nowS - recent.fromS);
    const stretch = this.restWindow.add(travel, atS);
    if (!stretch) return;

    const { leftM, rightM, farthestM, fromS } = stretch;
    this.forwardSpeedMps = (leftM + rightM) / 2 / (atS - fromS);
    this.turning = farthestM / (atS - fromS) > REST_MPS;
    if (!this.turning && fromS >= this.drivenUntilS) this.unconfirmedZeroS = null;
  }

  /** A new arming gives both wheels a new trial. */
  forgive(): void {
    clear(this.left);
    clear(this.right);
  }

  private isDriven(commandMps: number): boolean {
    return Math.abs(commandMps) >= this.drivenFromMps;
  }

  private credit(progress: WheelProgress, travelM: number, commandMps: number): void {
    if (!this.isDriven(commandMps)) return;
    progress.gainedM += travelM * Math.sign(commandMps);
    if (progress.gainedM > Math.max(PROGRESS_M, this.limits.metresPerCount)) clear(progress);
  }
}

function clear(progress: WheelProgress): void {
  progress.drivenS = 0;
  progress.waitedS = 0;
  progress.gainedM = 0;
}
