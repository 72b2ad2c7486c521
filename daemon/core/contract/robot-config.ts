import { z } from "zod";
import { wiringSchema } from "./wiring.ts";

/** The `robot` section of the config. The upper bounds catch millimetres given as metres. */
export const robotConfigSchema = z
  .strictObject({
    radius_m: z.number().positive().max(1.5),
    wheel_radius_m: z.number().min(0.005).max(0.5),
    track_width_m: z.number().min(0.03).max(2),
    ticks_per_rev: z.number().min(8).max(1_000_000),
    max_speed_mps: z.number().positive().max(1.5),
    /** The slowest wheel speed that is sure to move the robot: the edge of the dead band. */
    min_speed_mps: z.number().positive().max(0.2).default(0.05),
    max_turn_radps: z.number().min(0.1).max(4).default(1.5),
    acceleration_mps2: z.number().min(0.1).max(3).default(0.5),
    /** How hard the robot really slows once the board has a zero. */
    braking_mps2: z.number().min(0.1).max(10).default(1),
    /** What `calibrate-wheels` measured. Without it, the motors are learnt anew after each start. */
    motors: z
      .strictObject({
        full_power_mps: z.number().min(0.05).max(5),
        dead_band: z.number().min(0).max(0.9),
        lag_s: z.number().min(0.01).max(2),
      })
      .optional(),
    /** Travel allowed on the board's own time-out, after the whole host has died. */
    max_coast_m: z.number().min(0.1).max(3).default(0.75),
    /** The position error that odometry may gain for each metre driven. */
    drift_m_per_m: z.number().positive().max(0.5).default(0.02),
    max_travel_without_fix_m: z.number().positive().max(1000).default(15),
    /** People can put things on it, so carrying is a trip. */
    tray: z.boolean().optional(),
    wiring: wiringSchema.optional(),
  })
  .refine((robot) => robot.min_speed_mps < robot.max_speed_mps, {
    path: ["max_speed_mps"],
    message: "must be above min_speed_mps",
  })
  .refine((robot) => robot.track_width_m <= 2 * robot.radius_m, {
    path: ["radius_m"],
    message: "must be at least half of track_width_m, or the wheels lie outside the footprint",
  });

export type RobotConfig = z.infer<typeof robotConfigSchema>;
