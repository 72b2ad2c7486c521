import { z } from "zod";
import { batterySchema } from "../../serial/battery.ts";

export const rosArduinoBridgeSchema = z.strictObject({
  kind: z.literal("ros-arduino-bridge"),
  port: z.string().min(1).describe("The board's serial port."),
  baud: z.int().positive().default(57_600).describe("The serial port's speed."),
  battery: batterySchema.optional().describe("A battery on an analog pin, through a divider."),
  plugged_in_pin: z
    .int()
    .min(2)
    .max(69)
    .optional()
    .describe("A pin that is high while the charger is connected."),
});

export type BridgeConfig = z.infer<typeof rosArduinoBridgeSchema>;
