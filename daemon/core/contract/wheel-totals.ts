import { z } from "zod";
import { isZero, type WheelSpeeds } from "./board.ts";
import type { WheelTravel } from "./encoders.ts";

export const wheelTotalsSchema = z.object({
  /** Each wheel's counted travel since motion started. */
  leftM: z.number(),
  rightM: z.number(),
  /** Forward travel since the wheels were last driven. */
  rolledOutM: z.number(),
});

/** What the wheel calibration measures. */
export type WheelTotals = z.infer<typeof wheelTotalsSchema>;

export const NO_WHEEL_TOTALS: WheelTotals = { leftM: 0, rightM: 0, rolledOutM: 0 };

export function addedToTotals(totals: WheelTotals, travel: WheelTravel, command: WheelSpeeds): WheelTotals {
  return {
    leftM: totals.leftM + travel.leftM,
    rightM: totals.rightM + travel.rightM,
    rolledOutM: isZero(command) ? totals.rolledOutM + (travel.leftM + travel.rightM) / 2 : 0,
  };
}
