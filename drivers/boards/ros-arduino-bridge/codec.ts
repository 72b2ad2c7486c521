import type { BoardTraits, WheelSpeeds } from "../../../daemon/core/contract/board.ts";
import { analogChannel } from "../../serial/battery.ts";
import type { Powers } from "../../speed-control/speed-control.ts";
import type { BridgeConfig } from "./config.ts";

/** The firmware's speed loop runs at this rate, and speeds are whole counts for each of its frames. */
const FRAMES_PER_S = 30;
/** It parses arguments into 16 bits, so a larger one changes sign. */
const LARGEST_ARGUMENT = 32_767;
const FULL_PWM = 255;
/** For its own loop, in shares of full power: for each m/s of speed, and each metre of error. */
const GAINS = { proportional: 1.2, integral: 12 };

export const ZERO_COMMAND: string = "m 0 0\r";
/** The original firmware lacks this command, and says so. */
export const NO_RAW_POWER: string = "o 0 0\r";
export const READ_COUNTS: string = "e\r";
export const READ_BAUD: string = "b\r";

export type BridgeReply =
  | { kind: "ok" | "unknown-command" }
  | { kind: "counts"; left: number; right: number }
  /** The baud rate, or a pin's level. */
  | { kind: "number"; value: number }
  | { kind: "garbled" };

export const BRIDGE_TRAITS: BoardTraits = { commandTimeoutS: 2, replyDelayS: 0.1 };

export function encodePowers({ left, right }: Powers): string {
  const [leftPwm, rightPwm] = [Math.round(left * FULL_PWM), Math.round(right * FULL_PWM)];
  return leftPwm === 0 && rightPwm === 0 ? ZERO_COMMAND : `o ${leftPwm} ${rightPwm}\r`;
}

export function speedStepMps(metresPerCount: number): number {
  return metresPerCount * FRAMES_PER_S;
}

/** Rounded towards zero, so as never to exceed a limit. If either cannot be sent, both are zero. */
export function encodeSpeeds({ leftMps, rightMps }: WheelSpeeds, metresPerCount: number): string {
  const speedsMps = [leftMps, rightMps];
  // The nudge keeps an exact multiple of the step from falling to the one below.
  const steps = speedsMps.map((mps) => Math.trunc((mps / speedStepMps(metresPerCount)) * (1 + 1e-12)));
  const fits = speedsMps.every(Number.isFinite) && steps.every((step) => Math.abs(step) <= LARGEST_ARGUMENT);
  return fits ? `m ${steps.join(" ")}\r` : ZERO_COMMAND;
}

/**
 * The firmware's gains are in counts, so as shipped it starts more slowly the coarser the encoder. Its
 * loop adds up its output, which makes its Kp an integral gain and its Kd a proportional one.
 */
export function encodeGains(metresPerCount: number): string {
  const divisor = 50;
  const scaled = (gain: number): number =>
    Math.min(9999, Math.max(1, Math.round(gain * metresPerCount * FULL_PWM * divisor)));
  return `u ${scaled(GAINS.integral)}:${scaled(GAINS.proportional * FRAMES_PER_S)}:0:${divisor}\r`;
}

/** One command for each input that is wired: the battery first, then the charger. */
export function encodePinReads({ battery, plugged_in_pin }: BridgeConfig): string[] {
  return [
    ...(battery ? [`a ${analogChannel(battery)}\r`] : []),
    ...(plugged_in_pin ? [`d ${plugged_in_pin}\r`] : []),
  ];
}

/** There is no checksum, so only a line of exactly the right shape is believed. */
export function decodeReply(line: string): BridgeReply {
  if (line === "OK") return { kind: "ok" };
  if (line === "Invalid Command") return { kind: "unknown-command" };
  const counts = /^(-?\d{1,10}) (-?\d{1,10})$/.exec(line);
  if (counts) return { kind: "counts", left: Number(counts[1]), right: Number(counts[2]) };
  return /^\d{1,7}$/.test(line) ? { kind: "number", value: Number(line) } : { kind: "garbled" };
}
