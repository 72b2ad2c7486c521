import { z } from "zod";
import type { Driver } from "../../drivers/driver.ts";
import { type WheelSpeeds, ZERO } from "../core/contract/board.ts";
import { type Input, type InputsConfig, type LidarReading, obstacleTerms } from "../core/contract/inputs.ts";
import { type MotionLimits, motionLimits, parkedTickS, TICK_S } from "../core/contract/limits.ts";
import type { Permit } from "../core/contract/permit.ts";
import { firstThen, remedyOf, remedyWith } from "../core/contract/remedy.ts";
import type { RobotConfig } from "../core/contract/robot-config.ts";
import type { Stop } from "../core/contract/stop.ts";
import { speedsForBoard } from "../core/contract/wiring.ts";
import { CONTROL, type Control } from "../core/control/control.ts";
import type { WheelSample } from "../core/control/estimate/odometry.ts";
import { StateEstimator } from "../core/control/estimate/state-estimator.ts";
import { DockRun } from "../core/control/follow/dock-run.ts";
import { Manoeuvre } from "../core/control/follow/manoeuvre.ts";
import { PermitRun } from "../core/control/follow/permit-run.ts";
import { OPEN_WAY } from "../core/control/follow/way-ahead.ts";
import type { Finding } from "../core/control/guard/guard.ts";
import { isZeroOverdue } from "../core/control/guard/guard-checks.ts";
import type { TripFacts } from "../core/control/guard/guard-facts.ts";
import { Latch, type Refusal } from "../core/control/guard/latch.ts";
import type { Pose } from "../core/geometry/geometry.ts";
import type { MotionListener } from "./link.ts";
import { envelopeSchema, type MotionCommand, type MotionEvent, type MotionStatus } from "./protocol.ts";
import { isNews, statusOf } from "./status.ts";

/** A status is the heartbeat. In a trip, the supervisor answers each one with a lease. */
const MOVING_STATUS_TICKS = 3;
/** With no trip, news goes out at once. This keeps the report fresh enough for the gate. */
const PARKED_STATUS_S = 0.19;

/** The stops for wheels that did not do as their power says. */
const DISOBEDIENCE: readonly string[] = ["overspeed", "standstill"];

export interface MotionParts {
  driver: Driver;
  robot: RobotConfig;
  inputs: InputsConfig;
  emit: MotionListener;
  /** Only a simulated robot knows where it starts. */
  knownPose?: Pose | undefined;
  bringUp?: boolean | undefined;
  /** The robot has a lidar, and this hears the first reading of the encoders and each that shows movement. */
  tellLidar?: ((sample: WheelSample) => void) | undefined;
  /** The real one by default. */
  control?: Control | undefined;
}

const armAttemptSchema = z.object({ command: z.object({ armId: z.string() }) });
const driveAttemptSchema = z.object({ command: z.object({ permit: z.object({ id: z.string() }) }) });

/** All of motion's logic. It has no clock, timer or socket: its host brings those. */
export class Motion {
  private readonly parts: MotionParts;
  private readonly control: Control;
  private readonly limits: MotionLimits;
  private readonly parkedTickS: number;
  private readonly estimator: StateEstimator;
  private readonly latch = new Latch();
  private trip: PermitRun | null = null;
  private command: WheelSpeeds = ZERO;
  private tickedAtS: number;
  private ticksSinceStatus = 0;
  private lastStatus: MotionStatus | null = null;
  private lastSample: WheelSample | undefined;
  private leasedAtS = Number.NEGATIVE_INFINITY;
  private stopUnconfirmed = false;

  constructor(parts: MotionParts, nowS: number) {
    this.parts = parts;
    this.control = parts.control ?? CONTROL;
    this.limits = motionLimits(parts.robot, parts.driver.traits);
    this.parkedTickS = parts.bringUp ? TICK_S : parkedTickS(parts.inputs);
    this.estimator = new StateEstimator(this.limits, parts.inputs, parts.tellLidar !== undefined);
    this.tickedAtS = nowS - TICK_S;
    if (parts.knownPose) this.estimator.place(parts.knownPose, nowS);
  }

  get armed(): boolean {
    return this.latch.armId !== null;
  }

  /** How long the host may wait before the next tick. A message can shorten it. */
  get periodS(): number {
    return this.trip || !this.estimator.isQuiet ? TICK_S : this.parkedTickS;
  }

  /** Sense, steer, judge, drive. */
  tick(nowS: number): void {
    const { driver } = this.parts;
    const gapS = nowS - this.tickedAtS;
    this.tickedAtS = nowS;
    this.estimator.readBoard(driver.poll(nowS), this.command, gapS, nowS);
    if (this.armed) this.steerAndJudge(gapS, nowS);
    driver.drive(speedsForBoard(this.command, this.limits.robot.wiring), nowS);
    this.latch.wasSwitchPressed ||= this.estimator.isSwitchPressed;
    this.estimator.endTick();
    this.shareWheels();
    this.finishLeg(nowS);
    this.watchForStandstill(nowS);
    this.ticksSinceStatus += 1;
    if (this.isStatusDue(nowS)) this.announce(nowS);
  }

  /** Takes a message from the supervisor. One that cannot be read is a fault. */
  receive(message: unknown, nowS: number): void {
    const parsed = envelopeSchema.safeParse(message);
    if (!parsed.success) {
      this.rejectMessage(message, z.prettifyError(parsed.error), nowS);
      return;
    }
    const sentAtS = Math.min(parsed.data.sentAtS, nowS);
    this.leasedAtS = Math.max(this.leasedAtS, sentAtS);
    this.obey(parsed.data.command, sentAtS, nowS);
  }

  /** Takes a reading from a sensor that the host itself owns. It renews no lease. */
  sense(input: Input, nowS: number): void {
    this.estimator.readInput(input, nowS);
  }

  senseLidar(reading: LidarReading, nowS: number): void {
    this.estimator.readLidar(reading, nowS, this.trip !== null);
  }

  /** The zero goes first; the bookkeeping can wait. */
  stop(stop: Stop, nowS: number, checks: Finding[] = []): void {
    this.cutPower(nowS);
    this.estimator.rollOut.begin(this.estimator.motors?.rollOut);
    this.latch.disarm(stop, nowS);
    const permitId = this.trip?.permit.id ?? null;
    this.trip = null;
    this.announce(nowS, { type: "stopped", stop, permitId, pose: this.pose, checks });
    if (permitId !== null) this.parts.emit({ type: "trip-ended", permitId, outcome: "stopped" });
  }

  private get pose(): Pose {
    return this.estimator.odometry.pose;
  }

  private cutPower(nowS: number): void {
    this.parts.driver.zero(nowS);
    this.command = ZERO;
  }

  private shareWheels(): void {
    const { tellLidar } = this.parts;
    const [last, sample] = [this.lastSample, this.estimator.odometry.newestSample];
    if (!tellLidar || !sample || sample === last) return;
    this.lastSample = sample;
    const { x, y, heading } = sample.pose;
    if (last?.pose.x !== x || last.pose.y !== y || last.pose.heading !== heading) tellLidar(sample);
  }

  private obey(command: MotionCommand, sentAtS: number, nowS: number): void {
    switch (command.type) {
      case "arm":
        this.arm(command.armId, command.pose, sentAtS, nowS);
        break;
      case "drive":
        this.beginTrip(command.permit, nowS);
        break;
      case "restrict":
        if (this.trip?.permit.id === command.permitId) this.trip.restrict(command);
        break;
      case "key-held":
        if (this.trip instanceof Manoeuvre && this.trip.permit.id === command.permitId)
          this.trip.noteKeyHeld(sentAtS);
        break;
      case "cancel":
        if (!this.trip) break;
        this.trip.cancelled = true;
        if (command.atOnce) this.cutPower(nowS);
        break;
      case "stop":
        this.stop(command.stop, nowS);
        break;
      case "input":
        this.sense(command.input, nowS);
        break;
      case "lease":
        break;
    }
  }

  private rejectMessage(message: unknown, problem: string, nowS: number): void {
    const reason = `The supervisor sent a message that cannot be read: ${problem}`;
    const remedy = firstThen("This is a defect. Report it with the journal", "arm");
    this.stop({ cause: "bad-message", detail: reason, ...remedy }, nowS);
    const armId = armAttemptSchema.safeParse(message).data?.command.armId;
    if (armId) this.parts.emit({ type: "arm-refused", armId, reason, ...remedy });
    const permitId = driveAttemptSchema.safeParse(message).data?.command.permit.id;
    if (permitId !== undefined) this.parts.emit({ type: "permit-refused", permitId, reason, ...remedy });
  }

  private arm(armId: string, pose: Pose | undefined, sentAtS: number, nowS: number): void {
    const refusal = this.prepareToArm(pose, sentAtS, nowS);
    if (refusal) {
      this.parts.emit({ type: "arm-refused", armId, ...refusal });
      return;
    }
    if (DISOBEDIENCE.includes(this.latch.stop?.cause ?? "")) this.parts.driver.forgetMotors();
    this.latch.arm(armId);
    this.announce(nowS, { type: "armed", armId, pose: this.pose });
  }

  private prepareToArm(pose: Pose | undefined, sentAtS: number, nowS: number): Refusal | null {
    if (this.trip) {
      return { reason: "The robot is on a trip.", remedy: "Let it finish, or cancel it." };
    }
    if (this.latch.wasStoppedAfter(sentAtS)) {
      return {
        reason: "A stop came after this request.",
        ...remedyWith("arm", "", (command) => `Run ${command} again.`),
      };
    }
    if (pose) this.estimator.place(pose, nowS);
    this.estimator.wheels.forgive();
    const verdict = this.control.guard(this.estimator.facts(null, nowS));
    if (verdict.action === "stop") {
      return { reason: verdict.stop.detail, ...remedyOf(verdict.stop) };
    }
    if (this.estimator.poseTrust === "trusted") return null;
    return {
      reason: "The robot does not know where it is.",
      ...remedyWith("arm-at", "", (command) => `Run ${command}, in metres and radians on the map.`),
    };
  }

  private beginTrip(permit: Permit, nowS: number): void {
    const admitted =
      this.unfit(permit) ?? this.latch.admit(permit, this.pose, this.limits.crawlSpeedMps, nowS);
    if ("reason" in admitted) {
      this.parts.emit({ type: "permit-refused", permitId: permit.id, ...admitted });
      return;
    }
    const { manoeuvre, docking } = permit;
    if (manoeuvre) this.trip = new Manoeuvre(permit, manoeuvre, admitted, this.limits, nowS);
    else if (docking)
      this.trip = new DockRun(permit, docking, admitted, this.limits, this.estimator.odometry);
    else this.trip = new PermitRun(permit, admitted, this.limits);
    this.announce(nowS, { type: "trip-started", permitId: permit.id });
  }

  /** A manoeuvre of bring-up heeds no map, and there the pose is not on one. So neither kind may cross over. */
  private unfit(permit: Permit): Refusal | null {
    if (this.trip) return { reason: "Another trip is under way.", remedy: "Let it finish, or cancel it." };
    const isOnMap = !permit.manoeuvre || (permit.byHand === true && permit.manoeuvre.heldAtS !== undefined);
    if (isOnMap !== Boolean(this.parts.bringUp)) return null;
    return { reason: "The permit is of the wrong kind.", remedy: "This is a defect. Report it." };
  }

  private steerAndJudge(gapS: number, nowS: number): void {
    const { trip } = this;
    const proposed = trip && this.steer(trip, gapS, nowS);
    const verdict = this.control.guard(this.estimator.facts(proposed, nowS));
    if (verdict.action === "stop") {
      if (verdict.pose) this.estimator.doubtPose(verdict.pose);
      this.stop(verdict.stop, nowS, verdict.findings);
      return;
    }
    if (!trip || !proposed) return;
    const wasHolding = trip.holding;
    trip.noteBlocked(verdict.action === "hold", nowS);
    this.command = trip.holding ? ZERO : proposed.command;
    if (trip.holding === wasHolding) return;
    const permitId = trip.permit.id;
    this.announce(
      nowS,
      verdict.action === "hold"
        ? { type: "hold", permitId, detail: verdict.detail }
        : { type: "hold-ended", permitId },
    );
  }

  private steer(trip: PermitRun, tickGapS: number, nowS: number): TripFacts {
    const { inputs, tellLidar } = this.parts;
    const sensor = obstacleTerms(inputs, tellLidar !== undefined);
    if (trip instanceof Manoeuvre) trip.noteTime(nowS);
    const way = sensor ? trip.look(this.estimator, this.command, sensor) : OPEN_WAY;
    const command = this.control.steer(
      trip,
      this.estimator.forecast(this.command, nowS),
      this.estimator.driftM,
      this.command,
      way,
    );
    return {
      command,
      leg: trip.leg,
      bounds: trip.bounds,
      expiresInS: trip.permit.expiresAtS - nowS,
      tickGapS,
      leaseAgeS: nowS - this.leasedAtS,
      freeAheadM: way.freeM,
      obstacleCapMps: way.holdCapMps,
    };
  }

  /** An arrival is reported once the encoders agree that the robot is standing. */
  private finishLeg(nowS: number): void {
    const { trip } = this;
    if (!trip?.isDone(this.command) || this.estimator.wheels.unconfirmedZeroS !== null) return;
    const permitId = trip.permit.id;
    if (!trip.cancelled) {
      const { legIndex, leg } = trip;
      const { stopId } = leg;
      this.announce(nowS, { type: "arrived", permitId, legIndex, stopId, pose: this.pose });
      if (trip.beginNextLeg()) return;
    }
    this.trip = null;
    const outcome = trip.cancelled ? "cancelled" : "completed";
    this.announce(nowS, { type: "trip-ended", permitId, outcome });
  }

  private watchForStandstill(nowS: number): void {
    const wasUnconfirmed = this.stopUnconfirmed;
    this.stopUnconfirmed = isZeroOverdue(this.estimator.wheels, this.limits);
    if (wasUnconfirmed || !this.stopUnconfirmed) return;
    const detail = "Stop not confirmed: the wheels may still be turning. Cut the motors' power.";
    this.announce(nowS, { type: "stop-unconfirmed", detail });
  }

  private isStatusDue(nowS: number): boolean {
    if (this.trip) return this.ticksSinceStatus >= MOVING_STATUS_TICKS;
    if (this.lastStatus === null || nowS - this.lastStatus.atS >= PARKED_STATUS_S) return true;
    return isNews(this.status(nowS), this.lastStatus);
  }

  private status(nowS: number): MotionStatus {
    const facts = this.estimator.facts(null, nowS);
    const status = statusOf(facts, this.estimator, this.latch, this.trip, this.tickedAtS);
    const { totals, wheels, motors, replyS } = this.estimator;
    if (this.parts.bringUp)
      status.bringUp = { totals, standing: wheels.unconfirmedZeroS === null, motors: motors?.learnt, replyS };
    return status;
  }

  /** Sends a status, and then the event that it already reflects. */
  private announce(nowS: number, event?: MotionEvent): void {
    this.lastStatus = this.status(nowS);
    this.ticksSinceStatus = 0;
    this.parts.emit({ type: "status", status: this.lastStatus });
    if (event) this.parts.emit(event);
  }
}
