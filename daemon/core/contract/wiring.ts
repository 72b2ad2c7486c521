import { z } from "zod";
import type { WheelSpeeds } from "./board.ts";
import type { WheelTravel } from "./encoders.ts";
import type { MotorReport } from "./motors.ts";

const fault = z.boolean().optional();

/** The config's `robot.wiring`. Left and right are the robot's own sides, not the board's channels. */
export const wiringSchema = z.strictObject({
  swap_motors: fault.describe("Each motor is on the other's output."),
  reverse_left_motor: fault.describe("The left wheel turns backwards."),
  reverse_right_motor: fault.describe("The right wheel turns backwards."),
  swap_encoders: fault.describe("Each encoder is on the other's input."),
  reverse_left_encoder: fault.describe("The left encoder counts backwards."),
  reverse_right_encoder: fault.describe("The right encoder counts backwards."),
});

export type Wiring = z.infer<typeof wiringSchema>;

/** Subtracts, because negating a zero would give -0. */
function signed(value: number, reversed: boolean | undefined): number {
  return reversed ? 0 - value : value;
}

export function speedsForBoard(wheels: WheelSpeeds, wiring: Wiring = {}): WheelSpeeds {
  const leftMps = signed(wheels.leftMps, wiring.reverse_left_motor);
  const rightMps = signed(wheels.rightMps, wiring.reverse_right_motor);
  return wiring.swap_motors ? { leftMps: rightMps, rightMps: leftMps } : { leftMps, rightMps };
}

/** It corrects travel and not counts, so that a counter's wrap is still known by the board's own numbers. */
export function travelFromBoard(counted: WheelTravel, wiring: Wiring = {}): WheelTravel {
  return {
    leftM: signed(wiring.swap_encoders ? counted.rightM : counted.leftM, wiring.reverse_left_encoder),
    rightM: signed(wiring.swap_encoders ? counted.leftM : counted.rightM, wiring.reverse_right_encoder),
  };
}

/** The counted travel by the output that drove it, and in that output's direction. */
export function travelByOutput(counted: WheelTravel, wiring: Wiring): WheelTravel {
  const { leftM, rightM } = travelFromBoard(counted, wiring);
  const { leftMps, rightMps } = speedsForBoard({ leftMps: leftM, rightMps: rightM }, wiring);
  return { leftM: leftMps, rightM: rightMps };
}

export function motorsFromBoard(
  { rollOut, unseen, stalled, learnt }: MotorReport,
  wiring: Wiring = {},
): MotorReport {
  const [left, right] = wiring.swap_motors ? (["right", "left"] as const) : (["left", "right"] as const);
  return {
    rollOut: {
      leftM: signed(rollOut[`${left}M`], wiring.reverse_left_motor),
      rightM: signed(rollOut[`${right}M`], wiring.reverse_right_motor),
    },
    unseen: { leftM: unseen[`${left}M`], rightM: unseen[`${right}M`] },
    stalled: { left: stalled[left], right: stalled[right] },
    learnt,
  };
}
