import { z } from "zod";
import { wiringSchema } from "./wiring.ts";

/** The `robot` section of the config. The upper bounds catch millimetres given as metres. */
export const robotConfigSchema = z
  .strictObject({
    radius_m: z
      .number()
      .positive()
      .max(1.5)
      .describe("The radius of a circle round the whole body, from midway between the wheels."),
    wheel_radius_m: z.number().min(0.005).max(0.5).describe("Half a tyre's height."),
    track_width_m: z.number().min(0.03).max(2).describe("The distance between the middles of the two tyres."),
    ticks_per_rev: z.number().min(8).max(1_000_000).describe("The encoder's counts for one turn of a wheel."),
    max_speed_mps: z.number().positive().max(1.5).describe("The top speed."),
    min_speed_mps: z
      .number()
      .positive()
      .max(0.2)
      .default(0.05)
      .describe("The slowest wheel speed that is sure to move the robot."),
    max_turn_radps: z.number().min(0.1).max(4).default(1.5).describe("The fastest turn."),
    acceleration_mps2: z
      .number()
      .min(0.1)
      .max(3)
      .default(0.5)
      .describe("How hard it speeds up, and slows when it plans to."),
    braking_mps2: z
      .number()
      .min(0.1)
      .max(10)
      .default(1)
      .describe("How hard it really slows once the board has a zero."),
    motors: z
      .strictObject({
        full_power_mps: z.number().min(0.05).max(5).describe("A wheel's speed at full power."),
        dead_band: z
          .number()
          .min(0)
          .max(0.9)
          .describe("The share of full power under which a wheel does not turn."),
        lag_s: z.number().min(0.01).max(2).describe("How slowly a wheel's speed follows its power."),
      })
      .optional()
      .describe(
        "What `surefoot calibrate-wheels` measured. Without it, the motors are learnt anew after each start.",
      ),
    max_coast_m: z
      .number()
      .min(0.1)
      .max(3)
      .default(0.75)
      .describe(
        "The travel allowed after the host dies. A board with a long time-out gets a lower top speed.",
      ),
    drift_m_per_m: z
      .number()
      .positive()
      .max(0.5)
      .default(0.02)
      .describe(
        "The worst error of odometry after a run of 5 m, divided by 5. Measure it if there is no lidar.",
      ),
    max_travel_without_fix_m: z
      .number()
      .positive()
      .max(1000)
      .default(15)
      .describe("After this far with no position fix, it stops and asks for a position."),
    tray: z
      .boolean()
      .optional()
      .describe("Whether people can load it, so that carrying is a trip. By default they cannot."),
    wiring: wiringSchema
      .optional()
      .describe(
        "Corrects swapped or reversed motors and encoders. Left and right are the robot's own sides.",
      ),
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
