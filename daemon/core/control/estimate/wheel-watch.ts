import { fastestWheelMps, isZero, type WheelSpeeds } from "../../contract/board.ts";
import type { WheelTravel } from "../../contract/encoders.ts";
import { type MotionLimits, TICK_S } from "../../contract/limits.ts";
import { WheelProgress, type WheelRecord } from "./wheel-progress.ts";

/** What the wheels did, beside what they were told. The guard judges it. */
export interface WheelEvidence {
  readonly left: WheelRecord;
  readonly right: WheelRecord;
  /** The speed control bounds how far a wheel that does not count is driven. */
  readonly isPowerBounded: boolean;
  /** The faster wheel's speed, at the least, however late the readings came. */
  readonly provenSpeedMps: number;
  /** The fastest recent command, fading as a wheel that obeyed would slow down. */
  readonly expectedSpeedMps: number;
  /** Time since a zero that no reading has yet confirmed; null when none is awaited. */
  readonly unconfirmedZeroS: number | null;
}

const REST_MPS = 0.006;
const STEADY_MPS = 1e-6;
/** A wheel needs more power to start than to roll, so it may leap to this speed for a moment. */
const BREAKAWAY_MPS = 0.3;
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
  readonly left: WheelProgress;
  readonly right: WheelProgress;
  isPowerBounded = false;
  provenSpeedMps = 0;
  expectedSpeedMps = 0;
  unconfirmedZeroS: number | null = null;
  forwardSpeedMps = 0;
  turning = false;

  private readonly limits: MotionLimits;
  private readonly speedWindow = new Window(WINDOW_S);
  private readonly restWindow: Window;
  private lastFastestMps = 0;
  private drivenUntilS = Number.NEGATIVE_INFINITY;
  private countedAtS = Number.NEGATIVE_INFINITY;

  constructor(limits: MotionLimits) {
    this.limits = limits;
    this.left = new WheelProgress(limits);
    this.right = new WheelProgress(limits);
    this.restWindow = new Window(WINDOW_S + coarseDelayS(limits));
  }

  /** Accounts for a command that has been in force for `elapsedS`, up to now. */
  commanded(wheels: WheelSpeeds, elapsedS: number, nowS: number): void {
    const { mps2, lagS } = this.limits.slowing;
    const fadedMps = this.expectedSpeedMps - (Math.min(mps2, this.expectedSpeedMps / lagS) / 2) * elapsedS;
    const fastestMps = fastestWheelMps(wheels);
    this.expectedSpeedMps = Math.max(fastestMps, fadedMps);
    // The follower's own crawl must count, whatever rounding did to it.
    const crawlMps = 0.98 * this.limits.crawlSpeedMps;
    // A speed limit that keeps both wheels in the dead band excuses neither.
    const isSteady = fastestMps > 0 && Math.abs(fastestMps - this.lastFastestMps) < STEADY_MPS;
    const drivenFromMps = isSteady && fastestMps < crawlMps ? fastestMps / 2 : crawlMps;
    this.lastFastestMps = fastestMps;
    this.left.commanded(wheels.leftMps, Math.abs(wheels.leftMps) >= drivenFromMps, elapsedS);
    this.right.commanded(wheels.rightMps, Math.abs(wheels.rightMps) >= drivenFromMps, elapsedS);
    if (!isZero(wheels)) {
      this.drivenUntilS = nowS;
      this.unconfirmedZeroS = 0;
    } else if (this.unconfirmedZeroS !== null) {
      this.unconfirmedZeroS = nowS - this.drivenUntilS;
    }
  }

  /** Undefined for a board that holds its own speeds. */
  controlled(stalled: Record<"left" | "right", boolean> | undefined): void {
    this.isPowerBounded = stalled !== undefined;
    this.left.isStalled = stalled?.left ?? false;
    this.right.isStalled = stalled?.right ?? false;
  }

  /** `replyS` is the delay that every reading has, and so no part of the time between two. */
  measured(travel: WheelTravel, atS: number, nowS: number, replyS = 0): void {
    const isStarting = !(this.left.isRolling && this.right.isRolling) && this.lastFastestMps > 0;
    this.left.measured(travel.leftM);
    this.right.measured(travel.rightM);
    if (this.unconfirmedZeroS !== null && (travel.leftM || travel.rightM)) this.countedAtS = nowS;
    if (isStarting) this.expectedSpeedMps = Math.max(this.expectedSpeedMps, BREAKAWAY_MPS);
    const recent = this.speedWindow.add(travel, atS);
    // The first count may have been all but complete already.
    if (recent)
      this.provenSpeedMps =
        Math.max(0, recent.farthestM - this.limits.metresPerCount) /
        (nowS - Math.max(0, replyS - TICK_S) - recent.fromS);
    const stretch = this.restWindow.add(travel, atS);
    if (!stretch) return;

    const { leftM, rightM, farthestM, fromS } = stretch;
    this.forwardSpeedMps = (leftM + rightM) / 2 / (atS - fromS);
    this.turning = farthestM / (atS - fromS) > REST_MPS;
    if (!this.turning && fromS >= this.drivenUntilS) this.unconfirmedZeroS = null;
  }

  /** From the first count of a start. A wheel that is driven and still stuck is not. */
  isUnderWay(nowS: number): boolean {
    return this.turning || nowS - this.countedAtS <= WINDOW_S + coarseDelayS(this.limits);
  }

  /** A new arming gives both wheels a new trial. */
  forgive(): void {
    this.left.clear();
    this.right.clear();
  }
}
