import { isZero, type WheelSpeeds } from "../../../daemon/core/contract/board.ts";
import type { RobotConfig } from "../../../daemon/core/contract/robot-config.ts";
import type { WaveshareConfig } from "../../config.ts";
import type { Conversation, Dialect, Heard, Reading } from "../../serial/dialect.ts";
import { LineSplitter } from "../../serial/line-splitter.ts";
import type { Powers } from "../../speed-control/speed-control.ts";
import {
  decodeReply,
  ECHO_AND_ANSWER,
  encodePowers,
  READ_FEEDBACK,
  SHORTEN_HEARTBEAT,
  type WaveshareReply,
  waveshareTraits,
  ZERO_COMMAND,
} from "./codec.ts";
import { Gyro } from "./gyro.ts";

/** More feedback than this in a row, unasked, is the stream that the board starts with. */
const MOST_UNASKED = 3;
const FLASH = "Flash the current ugv_base_ros.";
const FLASH_ONLY_IF =
  "Flash ugv_base_ros only if the board was sold with it. Any other board has another IMU, and would hang.";
const REFUSALS = {
  "no-odometry": `reports no odometry, as the firmware ugv_base_general does. ${FLASH_ONLY_IF}`,
  "old-units": `runs an early ugv_base_ros, whose odometry is not in centimetres. ${FLASH}`,
  gyro: "has a gyro that disagrees with the wheels. Put the robot on the floor, or turn driver.gyro off.",
};

type Feedback = Extract<WaveshareReply, { kind: "feedback" }>;

export function waveshareScale(config: WaveshareConfig, robot: RobotConfig): number {
  return robot.wheel_radius_m / (config.firmware_wheel_radius_m ?? robot.wheel_radius_m);
}

export function waveshareDialect(config: WaveshareConfig, robot: RobotConfig): Dialect {
  const scale = waveshareScale(config, robot);
  const radPerCm = (0.01 * scale) / robot.track_width_m;
  return {
    name: "Waveshare UGV board",
    traits: waveshareTraits(scale),
    longestBootS: 30,
    zeroFrame: Buffer.from(ZERO_COMMAND),
    begin: () => new WaveshareConversation(scale, config.gyro ? new Gyro() : null, radPerCm),
  };
}

class WaveshareConversation implements Conversation {
  refusal: string | null = null;

  private readonly scale: number;
  private readonly gyro: Gyro | null;
  private readonly radPerCm: number;
  private readonly lines = new LineSplitter();
  private greeted = false;
  private heartbeatEchoed = false;
  private powersEchoed = false;
  private requestEchoed = false;
  private unasked = 0;
  private driven = false;
  private last: Feedback | null = null;

  constructor(scale: number, gyro: Gyro | null, radPerCm: number) {
    this.scale = scale;
    this.gyro = gyro;
    this.radPerCm = radPerCm;
  }

  greeting(): Uint8Array {
    return Buffer.from(ECHO_AND_ANSWER + SHORTEN_HEARTBEAT + READ_FEEDBACK);
  }

  /** The heartbeat cannot be read back and a restart lengthens it, so it goes with every command. */
  request(powers: Powers, wheels: WheelSpeeds): Uint8Array {
    this.powersEchoed = false;
    this.driven = !isZero(wheels);
    return Buffer.from(SHORTEN_HEARTBEAT + encodePowers(powers) + READ_FEEDBACK);
  }

  reminder(): Uint8Array {
    this.lines.spoilUnfinished();
    this.powersEchoed = true;
    return Buffer.from(READ_FEEDBACK);
  }

  hear(bytes: Uint8Array, nowS: number): Heard[] {
    return this.lines.push(bytes).flatMap((line) => this.hearReply(decodeReply(line), nowS));
  }

  private hearReply(reply: WaveshareReply, nowS: number): Heard[] {
    if (reply.kind === "other") return [];
    if (reply.kind === "echo") {
      if (reply.of === "heartbeat") this.heartbeatEchoed = true;
      if (reply.of === "powers") this.powersEchoed = true;
      this.requestEchoed = reply.of === "request";
      return [];
    }
    const wasAsked = this.requestEchoed;
    this.requestEchoed = false;
    if (reply.kind !== "feedback") {
      if (!this.greeted && reply.kind !== "garbled") this.refusal = REFUSALS[reply.kind];
      return [{ kind: "garbled", wasAnswer: wasAsked }];
    }
    if (!this.greeted) {
      this.refusal = null;
      this.greeted = wasAsked && this.heartbeatEchoed;
      return this.greeted ? [{ kind: "greeted" }] : [];
    }
    this.unasked = wasAsked ? 0 : this.unasked + 1;
    if (this.unasked > MOST_UNASKED) return [{ kind: "restarted" }];
    // With no echo, the board dropped the command, or this answers an earlier request.
    if (!(wasAsked && this.powersEchoed)) return [{ kind: "garbled", wasAnswer: false }];
    return [{ kind: "reading", reading: this.read(reply, nowS) }];
  }

  private read(feedback: Feedback, atS: number): Reading {
    const { leftCm, rightCm, batteryV, turnRadps } = feedback;
    const speeds = {
      leftMps: this.scale * feedback.speeds.leftMps,
      rightMps: this.scale * feedback.speeds.rightMps,
    };
    const reading = { left: leftCm, right: rightCm, speeds, batteryV };
    if (!this.gyro) return reading;
    const last = this.last ?? feedback;
    this.last = feedback;
    this.gyro.take({
      // A board that sends no rate fails the gyro's trial, as a dead gyro does.
      turnRadps: turnRadps ?? 0,
      wheelHeadingRad: (rightCm - leftCm) * this.radPerCm,
      moving: this.driven || leftCm !== last.leftCm || rightCm !== last.rightCm,
      atS,
    });
    this.refusal = this.gyro.disagrees ? REFUSALS.gyro : null;
    return this.gyro.disagrees ? reading : { ...reading, gyroHeadingRad: this.gyro.headingRad };
  }
}
