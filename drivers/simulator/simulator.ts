import {
  type BoardReport,
  type BoardTraits,
  type EncoderCounts,
  isZero,
  type WheelSpeeds,
  ZERO,
} from "../../daemon/core/contract/board.ts";
import { metresPerCount, motionLimits, TICK_S } from "../../daemon/core/contract/limits.ts";
import type { RobotConfig } from "../../daemon/core/contract/robot-config.ts";
import type { Pose } from "../../daemon/core/geometry/geometry.ts";
import { rolled } from "../../daemon/core/geometry/plane.ts";
import type { Driver } from "../driver.ts";
import { NO_POWER, type Powers, SpeedControl } from "../speed-control/speed-control.ts";
import type { SimulatedBattery } from "./battery.ts";
import type { Dice } from "./dice.ts";
import type { SimulatedDock } from "./dock.ts";
import { type Drivetrain, type Motor, nextSpeedMps, plainDrivetrain } from "./motor.ts";
import type { World } from "./world.ts";

export const SIMULATOR_TRAITS: BoardTraits = { commandTimeoutS: 0.25, replyDelayS: 0.1 };

const LONGEST_STEP_S = 0.0101;
const REPLY_TIMEOUT_S = 0.15;
const ROUNDING_S = 1e-9;

/** On its way to the board. */
interface Frame {
  wheels: WheelSpeeds;
  powers: Powers;
  sentAtS: number;
  wantsCounts: boolean;
}

/** One wheel and its encoder. Set the fields to inject faults. */
export class SimulatedWheel {
  /** True speed at the tyre. */
  speedMps = 0;
  /** The encoder's count, before it wraps. Change it for a leap or a restart. */
  count = 0;
  /** Counts made for each that should be: 0 is a dead encoder, -1 a reversed one. */
  encoderGain = 1;
  /** Ground covered for each metre that the tyre turns: below 1 it slips. */
  grip = 1;
  jammed = false;
  /** A fault in the board: the wheel runs at this many times its command, whatever power it is sent. */
  runaway: number | undefined;
  /** Chance errors of the tyre and the encoder; see `Wear`. */
  noise: { dice: Dice; slipM: number; miscountM: number } | undefined;
}

/** A differential-drive robot and its board, under the speed control of the real drivers. It moves only when it is told the time. */
export class Simulator implements Driver {
  readonly traits: BoardTraits = SIMULATOR_TRAITS;
  readonly left: SimulatedWheel = new SimulatedWheel();
  readonly right: SimulatedWheel = new SimulatedWheel();
  /** Where the robot really is. Set it to carry the robot away. */
  truePose: Pose;
  /** `silent` obeys and says nothing; `unplugged` neither hears nor speaks. */
  cable: "connected" | "silent" | "unplugged" = "connected";
  /** The board takes a zero for "carry on". */
  ignoresZero = false;
  counterBits: 16 | 32 = 32;
  /** The true distance between the tyres, for each metre in the config. */
  trackGain = 1;
  drivetrain: Drivetrain;
  /** Without one, the floor is open and empty. */
  world: World | undefined;
  /** Without one, the board reports no voltage. */
  battery: SimulatedBattery | undefined;
  dock: SimulatedDock | undefined;
  /** Hears the speeds behind every command, as that reaches the board. */
  onCommand: ((wheels: WheelSpeeds, atS: number) => void) | null = null;

  private readonly robot: RobotConfig;
  private readonly metresPerCount: number;
  private readonly control: SpeedControl;
  private readonly frames: Frame[] = [];
  private reply: { counts: EncoderCounts; dueAtS: number } | null = null;
  /** Like a real driver, it sends nothing but a zero until its last request is answered. */
  private askedAtS = Number.NEGATIVE_INFINITY;
  private isDriving = false;
  private command: Pick<Frame, "wheels" | "powers"> = { wheels: ZERO, powers: NO_POWER };
  private commandAtS = Number.NEGATIVE_INFINITY;
  private simulatedToS: number | null = null;
  private report: BoardReport = { connection: 0, problem: null, counts: null };

  constructor(robot: RobotConfig, start: Pose) {
    this.robot = robot;
    this.metresPerCount = metresPerCount(robot);
    this.truePose = start;
    this.drivetrain = plainDrivetrain(robot.max_speed_mps);
    this.control = new SpeedControl(motionLimits(robot, SIMULATOR_TRAITS));
  }

  /** Puts other motors in a robot at rest. What the speed control had learnt goes with the old ones. */
  refit(drivetrain: Drivetrain): void {
    this.drivetrain = drivetrain;
    this.forgetMotors();
  }

  /** Lets the world run, as it does whether or not anything polls the board. */
  advanceTo(nowS: number): void {
    for (let frame = this.frames[0]; frame; frame = this.frames[0]) {
      const heardAtS = frame.sentAtS + this.drivetrain.outDelayS;
      if (heardAtS > nowS + ROUNDING_S) break;
      this.runTo(heardAtS);
      this.frames.shift();
      if (this.cable !== "unplugged") this.obey(frame, heardAtS);
    }
    this.runTo(nowS);
  }

  poll(nowS: number): BoardReport {
    this.advanceTo(nowS);
    const { connection, problem, counts } = this.report;
    if (this.cable === "unplugged") {
      this.control.forgetCounts(nowS);
      this.report = { connection, problem: "The simulated board is unplugged.", counts };
      return this.report;
    }
    const answer = this.cable === "connected" && this.takeAnswer(nowS);
    if (answer) {
      this.askedAtS = Number.NEGATIVE_INFINITY;
      this.control.measured(answer, undefined, true, nowS);
      this.report = {
        connection: problem === null ? connection : connection + 1,
        problem: null,
        counts: answer,
        replyS: Math.min(nowS - answer.atS, this.drivetrain.outDelayS + this.drivetrain.backDelayS + TICK_S),
        ...(this.battery && { batteryV: this.battery.volts, pluggedIn: this.battery.isCharging }),
      };
    }
    return { ...this.report, motors: this.control.report(nowS) };
  }

  drive(wheels: WheelSpeeds, nowS: number): void {
    const sound = Number.isFinite(wheels.leftMps + wheels.rightMps) ? wheels : ZERO;
    const isFree = nowS - this.askedAtS > REPLY_TIMEOUT_S;
    if (isFree) this.askedAtS = nowS;
    if (isFree || (this.isDriving && isZero(sound))) this.send(sound, isFree, nowS);
  }

  zero(nowS: number): void {
    this.send(ZERO, false, nowS);
  }

  forgetMotors(): void {
    this.control.forgetMotors();
  }

  close(): Promise<void> {
    return Promise.resolve();
  }

  private send(wheels: WheelSpeeds, wantsCounts: boolean, nowS: number): void {
    if (this.cable === "unplugged") return;
    this.isDriving = !isZero(wheels);
    this.frames.push({ wheels, powers: this.control.drive(wheels, nowS), sentAtS: nowS, wantsCounts });
    this.advanceTo(nowS);
  }

  private obey(frame: Frame, atS: number): void {
    this.onCommand?.(frame.wheels, atS);
    this.commandAtS = atS;
    if (!(this.ignoresZero && isZero(frame.wheels))) this.command = frame;
    if (frame.wantsCounts && this.cable === "connected")
      this.reply = { counts: this.countsAt(frame.sentAtS), dueAtS: atS + this.drivetrain.backDelayS };
  }

  /** The first poll is answered at once, so that a simulated robot can be armed with no wait. */
  private takeAnswer(nowS: number): EncoderCounts | null {
    const { reply } = this;
    if (this.report.counts === null) return this.countsAt(nowS);
    if (!reply || reply.dueAtS > nowS + ROUNDING_S) return null;
    this.reply = null;
    return reply.counts;
  }

  private countsAt(atS: number): EncoderCounts {
    return { left: this.read(this.left), right: this.read(this.right), atS };
  }

  private runTo(nowS: number): void {
    const fromS = this.simulatedToS ?? nowS;
    const steps = Math.ceil((nowS - fromS) / LONGEST_STEP_S);
    const stepS = (nowS - fromS) / steps;
    for (let step = 0; step < steps; step += 1) {
      if (fromS + step * stepS - this.commandAtS > this.traits.commandTimeoutS)
        this.command = { wheels: ZERO, powers: NO_POWER };
      this.step(stepS, fromS + (step + 1) * stepS);
    }
    this.simulatedToS = Math.max(fromS, nowS);
  }

  private step(stepS: number, untilS: number): void {
    const { left, right, robot, battery, truePose: before } = this;
    const { wheels } = this.command;
    const powers = battery?.charge === 0 ? NO_POWER : this.command.powers;
    const [leftMotor, rightMotor] = this.drivetrain.motors;
    const leftM = this.turn(left, leftMotor, powers.left, wheels.leftMps, stepS);
    const rightM = this.turn(right, rightMotor, powers.right, wheels.rightMps, stepS);
    if (leftM !== 0 || rightM !== 0)
      this.truePose = rolled(before, leftM, rightM, robot.track_width_m * this.trackGain);
    if (battery) battery.isDocked = this.dock?.charges(this.truePose) ?? false;
    battery?.run((Math.abs(left.speedMps) + Math.abs(right.speedMps)) / 2, stepS);
    this.world?.advance(before, this.truePose, robot.radius_m, untilS);
  }

  /** Returns the ground that the wheel covered. */
  private turn(
    wheel: SimulatedWheel,
    motor: Motor,
    power: number,
    commandMps: number,
    stepS: number,
  ): number {
    const { speedMps, runaway, jammed } = wheel;
    const given = runaway
      ? Math.sign(commandMps) * motor.friction + (runaway * commandMps) / motor.freeMps
      : power;
    const freeMps = jammed ? 0 : nextSpeedMps(motor, speedMps, given, stepS);
    wheel.speedMps =
      freeMps !== 0 && Math.sign(freeMps) === this.dock?.blockedSign(this.truePose) ? 0 : freeMps;
    const turnedM = ((speedMps + wheel.speedMps) / 2) * stepS;
    if (turnedM === 0) return 0;
    const { noise } = wheel;
    const rootM = Math.sqrt(Math.abs(turnedM));
    const countedM = turnedM + (noise ? noise.dice.noise(noise.miscountM * rootM) : 0);
    wheel.count += (countedM / this.metresPerCount) * wheel.encoderGain;
    return turnedM * wheel.grip + (noise ? noise.dice.noise(noise.slipM * rootM) : 0);
  }

  private read(wheel: SimulatedWheel): number {
    const spareBits = 32 - this.counterBits;
    return (Math.round(wheel.count) << spareBits) >> spareBits;
  }
}
