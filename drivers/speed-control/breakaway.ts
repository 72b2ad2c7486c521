import type { MotorResponse } from "../../daemon/core/contract/motors.ts";
import { powerFor, settledMps } from "./motor-model.ts";
import type { Burst } from "./wheel-loop.ts";

/** A motor that has never turned is given only what the liveliest could take. */
const LIVELIEST: MotorResponse = { gainMps: 1.5, deadBand: 0.04, lagS: 0.05 };
const FASTEST_START_MPS = 0.05;
/** Of the power that keeps a wheel rolling. */
const LEAST_STICTION = 1.15;
/** The extra power grows by a factor of e in `s` and `periods`, so it is gentle at first and soon strong. */
const GROWTH = { first: 0.03, firstOfDeadBand: 0.15, s: 0.1, periods: 1.5 };
/** How far the climb may take a wheel whose encoder is dead. */
const BLIND_CLIMB_M = 0.05;
/** A wheel that was moving is soon owed a verdict. On a slow line, seeing it stop and start again uses up that time. */
const RESTART = { s: 0.34, periods: 2 };
const CLIMBED_ALREADY_M = 0.015;
/** A short, hard push tries much power for little travel. It would jolt a tray, so it comes last. */
const PUSH = { mps: 0.42, s: 0.1, ofDeadBand: 1.75, ofLastStart: 1.15 };
/** With no motor to judge the travel by, the climb and the push are bounded in power. */
const UNKNOWN = { climbTo: 0.55, push: 0.72 };
/** That push lasts until the weakest motor would have made a count, or shown a speed. */
const WEAKEST = { mps2: 0.2, longestS: 0.2 };
/** From a wheel's start to its first count. */
const FIRST_COUNT_S = 0.04;

/** What is known of this wheel, whatever its motor is thought to be. */
export interface StartHistory {
  /** The power under which it has just come to rest. */
  stuckUnder: number;
  /** The power that it has lately needed to start. */
  startedUnder: number;
  /** How far it may have rolled since it last counted. A new start gives no new ration. */
  unseenM: number;
}

type Stage = "climb" | "push" | "wait";

function powerToStart(motor: MotorResponse, wantedMps: number): number {
  return Math.max(powerFor(motor, Math.min(wantedMps, FASTEST_START_MPS)), LEAST_STICTION * motor.deadBand);
}

/**
 * Raises the power on a wheel at rest until it counts. A stuck wheel looks just like a dead encoder, so
 * the power that it gets is rationed: a climb, one push, and then a wait for the answer to that.
 */
export class Breakaway {
  hasFailed = false;
  climbedTo = 0;

  private motor: MotorResponse | null = null;
  private stage: Stage = "climb";
  /** What has been sent in this stage. */
  private bursts: Burst[] = [];
  private gainDoubt = 1;
  private extra = 0;
  private isGoingBackwards = false;

  constructor(
    readonly direction: number,
    private readonly history: StartHistory,
    private readonly countM: number,
  ) {}

  get hasPushed(): boolean {
    return this.stage !== "climb";
  }

  assume(motor: MotorResponse, gainDoubt: number): void {
    // It goes on from where it was, as the other wheel's start means that it is near its own.
    if (this.motor === null) {
      const reached = Math.abs(this.bursts.at(-1)?.power ?? this.history.stuckUnder);
      this.extra = Math.max(0, reached - powerToStart(motor, FASTEST_START_MPS));
      if (this.stage !== "climb") this.begin("climb");
    }
    this.motor = motor;
    this.gainDoubt = gainDoubt;
  }

  ran(burst: Burst): void {
    if (!this.hasFailed) this.bursts.push(burst);
  }

  /** `shownM` is the travel that a reading showed, which came before the last `laterS` of power. */
  measured(shownM: number, laterS: number): void {
    this.isGoingBackwards = shownM < 0;
    this.hasFailed ||= this.stage === "wait" && this.stageS >= laterS + FIRST_COUNT_S;
  }

  power(wantedMps: number, periodS: number): number {
    const { motor } = this;
    const climbed = powerToStart(motor ?? LIVELIEST, wantedMps) + this.extra;
    if (this.stage === "climb" && this.isClimbOver(climbed, periodS)) this.begin("push");
    else if (this.stage === "push" && this.stageS + periodS / 2 >= this.pushS) this.begin("wait");
    // A wheel that has only just started must not be dropped, and this power takes none further.
    if (this.stage === "wait") return motor?.deadBand ?? 0;
    if (this.stage === "push") return Math.min(1, this.pushPower);
    const first = Math.max(GROWTH.first, GROWTH.firstOfDeadBand * (motor?.deadBand ?? 0));
    const growth = Math.expm1(periodS / (GROWTH.s + GROWTH.periods * periodS));
    if (!this.isGoingBackwards) this.extra += (first + this.extra) * growth;
    this.climbedTo = Math.min(1, climbed);
    return this.climbedTo;
  }

  /** What friction is likely to be, for a wheel that was first seen to move under `power`. */
  deadBandAt(power: number): { deadBand: number; doubt: number } {
    if (this.motor === null) return { deadBand: 0.7 * power, doubt: 0.2 * power + 0.01 };
    const unexplained = Math.max(0, power - 1.2 * powerFor(this.motor, FASTEST_START_MPS));
    return { deadBand: this.motor.deadBand + unexplained / 2, doubt: 0.02 + unexplained / 2 };
  }

  private get pushPower(): number {
    if (this.motor === null) return UNKNOWN.push;
    return Math.max(
      powerFor(this.motor, PUSH.mps),
      PUSH.ofDeadBand * this.motor.deadBand,
      PUSH.ofLastStart * this.history.startedUnder,
    );
  }

  private get pushS(): number {
    return this.motor ? PUSH.s : Math.min(WEAKEST.longestS, Math.sqrt((2 * this.countM) / WEAKEST.mps2));
  }

  private get stageS(): number {
    return this.bursts.reduce((sumS, { spanS }) => sumS + spanS, 0);
  }

  private begin(stage: Stage): void {
    this.stage = stage;
    this.bursts = [];
  }

  private isClimbOver(nextPower: number, periodS: number): boolean {
    const { motor } = this;
    if (motor === null) return nextPower >= UNKNOWN.climbTo;
    if (this.history.unseenM > CLIMBED_ALREADY_M) return true;
    if (this.history.stuckUnder > 0 && this.stageS + RESTART.periods * periodS > RESTART.s) return true;
    let blindM = this.history.unseenM;
    for (const { power, spanS } of [...this.bursts, { power: nextPower, spanS: periodS / 2 }])
      blindM += Math.max(0, settledMps(motor, Math.abs(power))) * spanS;
    return this.gainDoubt * blindM > BLIND_CLIMB_M;
  }
}
