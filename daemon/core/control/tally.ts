import { z } from "zod";
import { isZero, type WheelSpeeds } from "./board.ts";
import type { WheelTravel } from "./encoders.ts";

export const tallySchema = z.object({
  /** Each wheel's counted travel since motion started. */
  leftM: z.number(),
  rightM: z.number(),
  /** Forward travel since the wheels were last driven. */
  rolledOutM: z.number(),
});

/** What the wheel calibration measures. */
export type Tally = z.infer<typeof tallySchema>;

export const EMPTY_TALLY: Tally = { leftM: 0, rightM: 0, rolledOutM: 0 };

export function tallied(tally: Tally, travel: WheelTravel, command: WheelSpeeds): Tally {
  return {
    leftM: tally.leftM + travel.leftM,
    rightM: tally.rightM + travel.rightM,
    rolledOutM: isZero(command) ? tally.rolledOutM + (travel.leftM + travel.rightM) / 2 : 0,
  };
}
