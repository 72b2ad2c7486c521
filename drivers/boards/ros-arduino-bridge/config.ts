import { z } from "zod";
import { batterySchema } from "../../serial/battery.ts";

export const rosArduinoBridgeSchema = z.strictObject({
  kind: z.literal("ros-arduino-bridge"),
  port: z.string().min(1),
  baud: z.int().positive().default(57_600),
  battery: batterySchema.optional(),
  /** High while the charger is connected. */
  plugged_in_pin: z.int().min(2).max(69).optional(),
});

export type BridgeConfig = z.infer<typeof rosArduinoBridgeSchema>;
