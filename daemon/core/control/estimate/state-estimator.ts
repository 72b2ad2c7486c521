import type { BoardReport, EncoderCounts, WheelSpeeds } from "../../contract/board.ts";
import { travelBetween, type WheelTravel } from "../../contract/encoders.ts";
import type { Input, InputSource, InputsConfig, LidarReading } from "../../contract/inputs.ts";
import type { MotionLimits } from "../../contract/limits.ts";
import type { MotorReport } from "../../contract/motors.ts";
import { addedToTotals, NO_WHEEL_TOTALS, type WheelTotals } from "../../contract/wheel-totals.ts";
import { motorsFromBoard, travelFromBoard } from "../../contract/wiring.ts";
import type { Pose } from "../../geometry/geometry.ts";
import { rolled } from "../../geometry/plane.ts";
import type { Forecast } from "../follow/follower.ts";
import type { GuardFacts, TripFacts } from "../guard/guard-facts.ts";
import { Freshness, type SourceHealth } from "./freshness.ts";
import { LidarWatch } from "./lidar-watch.ts";
import { ObstacleBuffer } from "./obstacle-buffer.ts";
import { Odometry } from "./odometry.ts";
import { RollOut } from "./roll-out.ts";
import { WheelWatch } from "./wheel-watch.ts";

/**
 * A `lost` pose is restored by the next fix. A `disputed` one needs the operator, because the
 * position source itself is the suspect.
 */
export type PoseTrust = "trusted" | "lost" | "disputed";

type Switch = "emergency_stop" | "bumper";

/** A little more than its ranges may have, so that the stop for a silent lidar names the lidar. */
const LIDAR_FIX_AGE_S = 0.45;
/** Counts that come after a longer silence give the wheels' travel, but not the path that it took. */
const UNWATCHED = { s: 0.4, m: 0.002 };
/** How long the speed control takes over a change. */
const STEERING_LAG_S = 0.12;

/** All that motion knows of the robot and its surroundings, and how old that knowledge is. */
export class StateEstimator {
  readonly odometry: Odometry;
  readonly wheels: WheelWatch;
  readonly obstacleBuffer: ObstacleBuffer;
  readonly rollOut: RollOut = new RollOut();
  poseTrust: PoseTrust = "lost";
  totals: WheelTotals = NO_WHEEL_TOTALS;
  motors: MotorReport | undefined;

  private readonly limits: MotionLimits;
  private readonly sources = new Map<string, Freshness>();
  private readonly lidar: LidarWatch | undefined;
  private readonly lidarFixes = new Freshness(LIDAR_FIX_AGE_S);
  private readonly held = new Set<Switch>();
  private readonly tapped = new Set<Switch>();
  private board: BoardReport = { connection: 0, problem: "The board is not open.", counts: null };
  // These two, like a tap on a switch, are kept until `endTick` so that the guard sees them.
  private encoderLeap: string | null = null;
  private correction: GuardFacts["correction"] = null;
  private counts: EncoderCounts | null = null;
  private lastFix: Pose | null = null;
  private fixedAtS = Number.NEGATIVE_INFINITY;
  private placedAtS = Number.NEGATIVE_INFINITY;
  /** Some position sources publish only on movement, so a fix does not age until the wheels turn. */
  private movedSinceFixS = 0;

  constructor(limits: MotionLimits, inputs: InputsConfig, hasLidar = false) {
    this.lidar = hasLidar ? new LidarWatch() : undefined;
    this.limits = limits;
    this.odometry = new Odometry(limits.robot.track_width_m);
    this.obstacleBuffer = new ObstacleBuffer(limits.robot.radius_m);
    this.wheels = new WheelWatch(limits);
    for (const [source, config] of Object.entries(inputs)) {
      if (config) this.sources.set(source, new Freshness(config.max_age_s));
    }
  }

  /** How wrong the pose may have become since the last fix. */
  get driftM(): number {
    return this.odometry.drift.boundM(this.limits.robot.drift_m_per_m);
  }

  /** The board answers, the wheels have been seen at rest, and nothing waits for the guard. */
  get isQuiet(): boolean {
    const isAtRest = !this.wheels.turning && this.wheels.unconfirmedZeroS === null;
    return isAtRest && this.board.problem === null && this.tapped.size === 0;
  }

  /** Only what this board reports. */
  get power(): Pick<BoardReport, "batteryV" | "pluggedIn"> {
    const { batteryV, pluggedIn } = this.board;
    return { ...(batteryV !== undefined && { batteryV }), ...(pluggedIn !== undefined && { pluggedIn }) };
  }

  get replyS(): number | undefined {
    return this.board.replyS;
  }

  /** Where the robot is by now and where it would come to rest, with `command` in force. */
  forecast(command: WheelSpeeds, nowS: number): Forecast {
    const { robot, braking } = this.limits;
    const { pose } = this.odometry;
    const after = ({ leftM, rightM }: WheelTravel): Pose => rolled(pose, leftM, rightM, robot.track_width_m);
    const over = (spanS: number): WheelTravel => ({
      leftM: command.leftMps * spanS,
      rightM: command.rightMps * spanS,
    });
    const ageS = Math.min(UNWATCHED.s, nowS - (this.counts?.atS ?? nowS));
    return {
      counted: pose,
      steered: after(over(ageS + STEERING_LAG_S)),
      atRest: after(this.motors?.rollOut ?? over(ageS + braking.lagS / 2)),
    };
  }

  /** `command` is the one that has been in force for the last `elapsedS`. */
  readBoard(report: BoardReport, command: WheelSpeeds, elapsedS: number, nowS: number): void {
    if (report.connection !== this.board.connection && this.counts !== null) {
      this.counts = null;
      this.doubtPose("lost");
    }
    const gyroTurnRad = (report.gyroHeadingRad ?? Number.NaN) - (this.board.gyroHeadingRad ?? Number.NaN);
    if (this.board.gyroHeadingRad !== undefined && report.gyroHeadingRad === undefined)
      this.doubtPose("lost");
    this.board = report;
    this.wheels.commanded(command, elapsedS, nowS);
    this.motors = report.motors && motorsFromBoard(report.motors, this.limits.robot.wiring);
    this.wheels.controlled(this.motors?.stalled);
    if (this.wheels.isUnderWay(nowS)) this.movedSinceFixS += elapsedS;

    const before = this.counts;
    const after = report.counts;
    if (after === null || after === before) return;
    this.counts = after;
    for (const name of Object.keys(report.pressed ?? {})) this.sources.get(name)?.admit(after.atS, nowS);
    if (before === null) return;
    const counted = travelBetween(before, after, nowS, this.limits);
    if ("leap" in counted) {
      this.encoderLeap = counted.leap;
      this.doubtPose("lost");
      return;
    }
    const travel = travelFromBoard(counted, this.limits.robot.wiring);
    this.totals = addedToTotals(this.totals, travel, command);
    this.odometry.roll(travel, after.atS, Number.isFinite(gyroTurnRad) ? gyroTurnRad : null);
    const wasUnderWay = this.wheels.isUnderWay(nowS);
    this.wheels.measured(travel, after.atS, nowS, report.replyS);
    // The wheels have been turning for as long as these counts were on their way.
    if (!wasUnderWay && this.wheels.isUnderWay(nowS))
      this.movedSinceFixS = Math.min(this.movedSinceFixS + nowS - after.atS, nowS - this.fixedAtS);
    this.rollOut.measured(travel, command);
    const rolledM = Math.max(Math.abs(travel.leftM), Math.abs(travel.rightM));
    if (after.atS - before.atS > UNWATCHED.s && rolledM > UNWATCHED.m) this.doubtPose("lost");
    if (
      this.wheels.unconfirmedZeroS === null &&
      this.rollOut.endsInDoubt(this.limits.metresPerCount, this.wheels, this.motors?.unseen)
    )
      this.doubtPose("lost");
  }

  readInput(input: Input, nowS: number): void {
    const isNews = this.sources.get(input.source)?.admit(input.measuredAtS, nowS);
    if (input.source === "position") {
      if (isNews) this.readFix(input.pose, input.measuredAtS, nowS);
    } else if (input.source === "obstacles") {
      if (isNews)
        this.obstacleBuffer.read("input", input.ranges, this.odometry.wheelPoseAt(input.measuredAtS));
    } else if (input.pressed) {
      // A press is obeyed whatever its date, and whether or not the config lists the switch.
      this.held.add(input.source);
      this.tapped.add(input.source);
    } else if (isNews !== false) {
      this.held.delete(input.source);
    }
  }

  /** A jump of the map is believed only if there is no permit, whose route it would leave behind. */
  readLidar(reading: LidarReading, nowS: number, hasPermit = false): void {
    const { lidar } = this;
    const { measuredAtS } = reading;
    if (!lidar) return;
    if (reading.source === "position") {
      // A listed position input is the only one, or the lidar's fixes would hide its silence.
      if (this.sources.has("position")) return;
      const { correction } = this;
      if (this.lidarFixes.admit(measuredAtS, nowS)) this.readFix(reading.pose, measuredAtS, nowS);
      if (reading.isRebased && !hasPermit) this.correction = correction;
    } else if (reading.source === "obstacles") {
      if (lidar.ranges.admit(measuredAtS, nowS))
        this.obstacleBuffer.read("lidar", reading.ranges, this.odometry.wheelPoseAt(measuredAtS));
    } else if (reading.problem?.kind !== "lost") {
      lidar.read(reading);
    } else if (measuredAtS > this.placedAtS) {
      // An older "lost" is from before the search that the arming answers.
      lidar.read(reading);
      this.doubtPose("lost");
    }
  }

  /** The operator's word on where the robot stands. */
  place(pose: Pose, nowS: number): void {
    this.odometry.fix(pose, Number.POSITIVE_INFINITY);
    this.poseTrust = "trusted";
    this.placedAtS = nowS;
    this.lidar?.placed();
    this.movedSinceFixS = 0;
    this.correction = null;
  }

  doubtPose(doubt: "lost" | "disputed"): void {
    if (this.poseTrust !== "disputed") this.poseTrust = doubt;
  }

  facts(trip: TripFacts | null, nowS: number): GuardFacts {
    const position =
      this.health("position", nowS) ?? (this.lidar?.locates ? this.lidarFixes.health(nowS) : undefined);
    return {
      limits: this.limits,
      boardProblem: this.board.problem,
      countsAgeS: nowS - (this.counts?.atS ?? Number.NEGATIVE_INFINITY),
      encoderLeap: this.encoderLeap,
      wheels: this.wheels,
      inputs: {
        position: position && { ...position, ageS: this.movedSinceFixS },
        obstacles: this.health("obstacles", nowS),
        emergency_stop: this.health("emergency_stop", nowS),
        bumper: this.health("bumper", nowS),
      },
      lidar: this.lidar?.evidence(nowS),
      emergencyStopPressed: this.isPressed("emergency_stop"),
      bumperPressed: this.isPressed("bumper"),
      pose: this.odometry.pose,
      travelSinceFixM: this.odometry.drift.travelM,
      driftM: this.driftM,
      correction: this.correction,
      trip,
    };
  }

  get isSwitchPressed(): boolean {
    return this.isPressed("emergency_stop") || this.isPressed("bumper");
  }

  endTick(): void {
    this.encoderLeap = null;
    this.correction = null;
    this.lidar?.endTick();
    if (this.tapped.size > 0) this.tapped.clear();
  }

  private isPressed(name: Switch): boolean {
    return this.held.has(name) || this.tapped.has(name) || this.board.pressed?.[name] === true;
  }

  private health(source: InputSource, nowS: number): SourceHealth | undefined {
    return this.sources.get(source)?.health(nowS);
  }

  private readFix(pose: Pose, measuredAtS: number, nowS: number): void {
    const last = this.lastFix;
    // A frozen localiser may go on stamping its last answer.
    const isRepeat = last?.x === pose.x && last.y === pose.y && last.heading === pose.heading;
    if (isRepeat || measuredAtS < this.placedAtS) return;
    this.lastFix = pose;
    this.fixedAtS = measuredAtS;
    this.movedSinceFixS = Math.max(0, Math.min(this.movedSinceFixS, nowS - measuredAtS));
    const { driftM } = this;
    const { shiftM, turnRad } = this.odometry.fix(pose, measuredAtS);
    if (this.poseTrust === "lost") {
      this.poseTrust = "trusted";
      return;
    }
    // Several fixes in one tick add up, so that a second cannot hide the first one's jump.
    const earlier = this.correction ?? { shiftM: 0, turnRad: 0, driftM };
    this.correction = {
      shiftM: earlier.shiftM + shiftM,
      turnRad: earlier.turnRad + turnRad,
      driftM: earlier.driftM,
    };
  }
}
