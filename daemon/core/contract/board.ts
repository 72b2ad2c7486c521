import { z } from "zod";
import type { MotorReport } from "./motors.ts";

/** Metres a second at each tyre; forwards is positive. */
export interface WheelSpeeds {
  readonly leftMps: number;
  readonly rightMps: number;
}

export const ZERO: WheelSpeeds = { leftMps: 0, rightMps: 0 };

export function isZero(wheels: WheelSpeeds): boolean {
  return wheels.leftMps === 0 && wheels.rightMps === 0;
}

/** NaN if either speed is, so a test of the form `fastest <= limit` fails closed. */
export function fastestWheelMps(wheels: WheelSpeeds): number {
  return Math.max(Math.abs(wheels.leftMps), Math.abs(wheels.rightMps));
}

/** The fixed facts about a kind of board that the speed limits depend on. */
export interface BoardTraits {
  /** How long the board keeps its last command when no other comes. */
  commandTimeoutS: number;
  /** The longest that a healthy board takes over a command and a reading. */
  replyDelayS: number;
  /** Set where the firmware counts in a unit of its own, not in the encoder's ticks. */
  metresPerCount?: number;
}

export interface EncoderCounts {
  left: number;
  right: number;
  /** When they were asked for, not when they were read: a reply that waited is old. */
  atS: number;
}

/** What only some boards report. It is as old as the counts that came with it. */
export interface BoardExtras {
  batteryV?: number;
  /** Whether the charger is connected, where an input is wired for it. */
  pluggedIn?: boolean;
  /** The switches that are wired to the board. */
  pressed?: { emergency_stop?: boolean; bumper?: boolean };
  /** From an arbitrary start, and never wrapped. It is withdrawn when the gyro proves false. */
  gyroHeadingRad?: number;
}

export interface BoardReport extends BoardExtras {
  /** Changes each time the port is opened again or the board restarts. Counts do not carry over. */
  connection: number;
  /** Why the board cannot be used now; null when it can. */
  problem: string | null;
  /** The newest good reading of this connection. */
  counts: EncoderCounts | null;
  /** The quickest that a command has been answered, in whole ticks. */
  replyS?: number;
  /** Absent where the board holds its own speeds. */
  motors?: MotorReport;
}

export const boardStatusSchema = z.object({
  ready: z.boolean(),
  detail: z.string(),
  batteryV: z.number().optional(),
  pluggedIn: z.boolean().optional(),
});
