import { z } from "zod";
import type { WheelTravel } from "./encoders.ts";
import type { RobotConfig } from "./robot-config.ts";

/** How a wheel answers power, under the robot's weight. */
export const motorResponseSchema = z.object({
  /** The speed gained for each unit of power above the dead band. */
  gainMps: z.number(),
  /** The share of full power that friction takes. */
  deadBand: z.number(),
  /** The time constant of a change in speed. */
  lagS: z.number(),
});

export type MotorResponse = z.infer<typeof motorResponseSchema>;

/** What the speed control knows. A driver's left and right are the board's outputs. */
export interface MotorReport {
  /** The travel still to come beyond the counts, were a zero sent now. */
  rollOut: WheelTravel;
  /** How far each wheel may have been driven since it last counted, in either direction. */
  unseen: WheelTravel;
  /** It was given all the power that is safe without a count, and its power is cut. */
  stalled: Record<"left" | "right", boolean>;
  /** Each wheel's motor, once both have rolled. */
  learnt: MotorResponse[];
}

/** The robots that the control has been tried on, in simulation. */
export const TRIED = {
  gainMps: [0.35, 1.5],
  deadBand: [0.05, 0.4],
  lagS: [0.05, 0.4],
  /** There and back. */
  linkDelayS: [0, 0.08],
  ticksPerRev: [660, 3436],
} as const;

export function configuredMotor({ motors }: RobotConfig): MotorResponse | undefined {
  return (
    motors && {
      gainMps: motors.full_power_mps / (1 - motors.dead_band),
      deadBand: motors.dead_band,
      lagS: motors.lag_s,
    }
  );
}
