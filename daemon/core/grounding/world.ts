import { z } from "zod";
import type { Point } from "../geometry/geometry.ts";
import type { DistanceTable } from "../planner/distance-table.ts";
import { visitingOrderSchema } from "../planner/visiting-order.ts";
import type { Finder } from "./candidates.ts";

/** What the site and the speaker add to a sentence's meaning. */
export const circumstancesSchema = z.object({
  order: visitingOrderSchema.optional(),
  /** With a tray, carrying is a trip. */
  tray: z.boolean().optional(),
  /** The id of the speaker's place, for "here" and "me". */
  here: z.string().optional(),
  /** The id of the robot's home, for "go home". */
  home: z.string().optional(),
});

export type Circumstances = z.infer<typeof circumstancesSchema>;

/** All that a reading is laid on. */
export interface World extends Circumstances {
  finder: Finder;
  distances: DistanceTable;
  start: Point;
}
