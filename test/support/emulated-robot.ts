// A seeded robot on any board: the real driver, a slow line, the board's emulator and a chassis.
import { boardOn } from "../../drivers/boards/boards.ts";
import { driverConfigSchema } from "../../drivers/config.ts";
import { Dice } from "../../drivers/simulator/dice.ts";
import { drawDrivetrain } from "../../drivers/simulator/motor.ts";
import { RoboclawFirmware } from "../drivers/emulators/roboclaw.ts";
import { SketchModel } from "../drivers/emulators/sketch.ts";
import { SlowLine } from "../drivers/emulators/slow-line.ts";
import { WaveshareFirmware } from "../drivers/emulators/waveshare.ts";
import { BridgeFirmware } from "./bridge-firmware.ts";
import { EMULATED_ROBOT } from "./chassis.ts";

export const BOARDS = {
  "ros-arduino-bridge": () => new BridgeFirmware(),
  firmata: () => new SketchModel(),
  roboclaw: () => new RoboclawFirmware(),
  waveshare: () => new WaveshareFirmware(),
};

/** The wheels and tracks of the RaspRover, the Rover and the Beast. */
const WAVESHARE_CHASSIS = [
  { wheel_radius_m: 0.04, track_width_m: 0.125 },
  { wheel_radius_m: 0.04, track_width_m: 0.172 },
  { wheel_radius_m: 0.026, track_width_m: 0.141 },
];

/** `robot` is its config, with only the keys that have no default. */
export function drawRobot(kind: string, seed: number) {
  const dice = new Dice(seed, kind);
  const ticks_per_rev = Math.round(660 * (3436 / 660) ** dice.between(0, 1));
  const robot = {
    ...EMULATED_ROBOT,
    ticks_per_rev,
    ...(kind === "waveshare" && dice.pick(WAVESHARE_CHASSIS)),
  };
  return { kind, robot, drivetrain: drawDrivetrain(dice), driver: {}, firmware: {} };
}

/** It takes the simulator's place under `VirtualMotion`. */
export class EmulatedRobot {
  readonly firmware;
  readonly traits;
  world;

  private readonly line: SlowLine;
  private readonly board;
  private nowS = 0;

  /** `parsed` is the robot's config with its defaults. */
  constructor({ kind, robot, drivetrain, driver, firmware }, parsed, start = { x: 0, y: 0, heading: 0 }) {
    const config = driverConfigSchema.parse({ kind, port: "tty", ...driver });
    this.firmware = Object.assign(
      BOARDS[kind](),
      { robot, motors: drivetrain.motors, pose: { ...start } },
      firmware,
    );
    this.firmware.runTo(0);
    this.line = new SlowLine(this.firmware, { ...drivetrain, baud: config.baud });
    const wire = {
      name: "tty",
      baud: config.baud,
      connection: 0,
      problem: null,
      read: () => Buffer.from(this.line.take(this.nowS), "latin1"),
      write: (frame) => this.line.send(Buffer.from(frame).toString("latin1"), this.nowS) ?? true,
      reopen() {},
    };
    this.board = boardOn(wire, config, parsed);
    this.traits = this.board.traits;
  }

  get left() {
    return this.firmware.wheels[0];
  }

  get right() {
    return this.firmware.wheels[1];
  }

  get truePose() {
    return { ...this.firmware.pose };
  }

  advanceTo(nowS: number) {
    const before = this.truePose;
    this.nowS = nowS;
    this.line.advanceTo(nowS);
    this.world?.advance(before, this.truePose, this.firmware.robot.radius_m, nowS);
  }

  poll(nowS: number) {
    return this.board.poll(nowS);
  }

  drive(wheels, nowS: number) {
    this.board.drive(wheels, nowS);
  }

  forgetMotors() {
    this.board.forgetMotors();
  }

  zero(nowS: number) {
    this.board.zero(nowS);
  }
}
