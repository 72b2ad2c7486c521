// A battery on an Arduino's analog pin, through a divider.
import { z } from "zod";
import type { BoardExtras } from "../../daemon/core/contract/board.ts";

const HIGHEST_LEVEL = 1023;

export const batterySchema = z.strictObject({
  pin: z
    .string("expected an analog pin, such as A2")
    .regex(/^A[0-7]$/, "expected a pin from A0 to A7")
    .describe("The analog pin, from A0 to A7."),
  divider: z.number().min(1).max(100).describe("The battery's volts for each volt at the pin."),
  reference_v: z
    .number()
    .min(1)
    .max(5.5)
    .default(5)
    .describe("What the board's highest reading stands for, which is its supply."),
});

export type BatteryInput = z.infer<typeof batterySchema>;

export function analogChannel({ pin }: BatteryInput): number {
  return Number(pin.slice(1));
}

/** Nothing for a reading at the top of the scale, where the voltage could be anything higher. */
export function batteryFrom(input: BatteryInput | undefined, level: number): Pick<BoardExtras, "batteryV"> {
  if (input === undefined || !(level < HIGHEST_LEVEL)) return {};
  return { batteryV: Math.round((100 * level * input.reference_v * input.divider) / HIGHEST_LEVEL) / 100 };
}
