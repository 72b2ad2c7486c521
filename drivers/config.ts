import { z } from "zod";
import { pointSchema, poseSchema } from "../daemon/core/geometry/schemas.ts";
import { firmataSchema } from "./boards/firmata/config.ts";
import { rosArduinoBridgeSchema } from "./boards/ros-arduino-bridge/config.ts";

const port = z.string().min(1).describe("The board's serial port.");
const baud = z.int().positive().describe("The serial port's speed.");

const roboclawSchema = z.strictObject({
  kind: z.literal("roboclaw"),
  port,
  baud: baud.default(38_400),
  address: z.int().min(128).max(135).default(128).describe("Its address in packet serial mode."),
});

const waveshareSchema = z.strictObject({
  kind: z.literal("waveshare"),
  port,
  baud: baud.default(115_200),
  gyro: z.boolean().default(false).describe("Takes the heading from the gyro, not from the wheels."),
  firmware_wheel_radius_m: z
    .number()
    .min(0.02)
    .max(0.1)
    .optional()
    .describe("The radius that the firmware assumes, where `robot.wheel_radius_m` was measured to differ."),
});

export const simulatorSchema = z.strictObject({
  kind: z.literal("simulator"),
  start: z
    .strictObject({ ...poseSchema.shape, heading: poseSchema.shape.heading.default(0) })
    .default({ x: 0, y: 0, heading: 0 })
    .describe("Where the simulated robot starts, as `x`, `y` and `heading`."),
  world: z
    .string()
    .min(1)
    .optional()
    .describe(
      "A map's file or a ROS map's `.yaml`, whose walls the simulated lidar sees. By default it sees the map's own.",
    ),
  people: z.int().min(0).max(20).optional().describe("How many people walk about. Only a lidar sees them."),
  doors: z
    .array(
      z.strictObject({
        from: pointSchema.describe("One side of the doorway, as `x` and `y`."),
        to: pointSchema.describe("The other side."),
        open_s: z.number().min(0).default(120).describe("How long it stays open."),
        closed_s: z.number().min(0).default(120).describe("How long it then stays closed."),
      }),
    )
    .max(20)
    .optional()
    .describe("Doors that close and open in turn. Only a lidar sees them."),
  battery: z
    .strictObject({
      charge: z.number().min(0).max(1).default(1).describe("What it starts with, from 0 to 1."),
      capacity_wh: z.number().positive().default(90).describe("It draws 6 W at rest, and charges at 40 W."),
    })
    .optional()
    .describe("A battery that drains from 12.6 V to 9.9 V."),
  dock: z
    .strictObject({
      ...poseSchema.shape,
      contacts: z.enum(["front", "behind"]).default("front"),
    })
    .optional()
    .describe(
      "A charger, by the `x`, `y` and `heading` of a robot that stands on it, and its `contacts`: `front` or `behind`. It brings a battery.",
    ),
});

/** The `driver` section of the config. `kind` has no default: the simulator is always a choice. */
export const driverConfigSchema = z.discriminatedUnion("kind", [
  rosArduinoBridgeSchema,
  firmataSchema,
  roboclawSchema,
  waveshareSchema,
  simulatorSchema,
]);

export type DriverConfig = z.infer<typeof driverConfigSchema>;
export type SerialConfig = Exclude<DriverConfig, { kind: "simulator" }>;
export type SimulatorConfig = z.infer<typeof simulatorSchema>;
export type WaveshareConfig = z.infer<typeof waveshareSchema>;
