import type { MotionLimits } from "../../contract/limits.ts";

/** One wheel's record since it last went the way that it was told. */
export interface WheelRecord {
  /** Time spent under a command above the dead band. */
  readonly drivenS: number;
  /** Counted travel in the commanded direction; negative is backwards. */
  readonly gainedM: number;
  /** It is under way, and not still leaving rest. */
  readonly isRolling: boolean;
  /** The speed control has given it up. */
  readonly isStalled: boolean;
}

/** More than a count that flickers on an edge. */
const PROGRESS_M = 0.002;
/** Below this speed, a bump in the floor can bring a healthy wheel to rest for a moment. */
const ROLLING = { mps: 0.09, forM: 0.04 };

export class WheelProgress implements WheelRecord {
  drivenS = 0;
  gainedM = 0;
  isStalled = false;

  /** 1 or -1 while it is driven. */
  private direction = 0;
  private isFast = false;
  private wasSlow = false;
  private rolledFastM = 0;
  /** The speed of the slowest wheel that obeyed. */
  private laggingMps = 0;

  constructor(private readonly limits: MotionLimits) {}

  get isRolling(): boolean {
    return this.rolledFastM >= ROLLING.forM;
  }

  commanded(commandMps: number, isDriven: boolean, elapsedS: number): void {
    const { braking, reactionS } = this.limits;
    this.laggingMps += (commandMps - this.laggingMps) * Math.min(1, elapsedS / (braking.lagS + reactionS));
    this.direction = isDriven ? Math.sign(commandMps) : 0;
    this.isFast = Math.abs(commandMps) >= ROLLING.mps;
    if (!this.isFast) this.rolledFastM = 0;
    if (isDriven) this.drivenS += elapsedS;
  }

  measured(travelM: number): void {
    const alongM = travelM * this.direction;
    const isCoastingBack = alongM < 0 && this.laggingMps * this.direction < 0;
    if (isCoastingBack) return;
    this.gainedM += alongM;
    if (this.gainedM < Math.max(PROGRESS_M, 0.99 * this.limits.metresPerCount)) return;
    // One slow step is no slow wheel: it may be the one in which the encoder died.
    const isSlow = this.gainedM < ROLLING.mps * this.drivenS;
    if (isSlow && this.wasSlow) this.rolledFastM = 0;
    else if (this.isFast && !isSlow) this.rolledFastM += this.gainedM;
    this.wasSlow = isSlow;
    this.clear();
  }

  clear(): void {
    this.drivenS = 0;
    this.gainedM = 0;
  }
}
