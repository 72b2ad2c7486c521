import { z } from "zod";

const rosArduinoBridgeSchema = z.strictObject({
  kind: z.literal("ros-arduino-bridge"),
  port: z.string().min(1),
  baud: z.int().positive().default(57_600),
});

const simulatorSchema = z.strictObject({
  kind: z.literal("simulator"),
  start: z
    .strictObject({ x: z.number(), y: z.number(), heading: z.number().default(0) })
    .default({ x: 0, y: 0, heading: 0 }),
});

/** The `driver` section of the config. `kind` has no default: the simulator is always a choice. */
export const driverConfigSchema = z.discriminatedUnion("kind", [rosArduinoBridgeSchema, simulatorSchema]);

export type DriverConfig = z.infer<typeof driverConfigSchema>;
