import { z } from "zod";
import type { Calendar } from "../contract/timing.ts";
import type { Point } from "../geometry/geometry.ts";
import type { Visit } from "../language/readings.ts";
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

/** A trip that a sentence came to. */
export interface Trip {
  /** Object and room ids in visiting order. */
  plan: string[];
  /** To be honoured or refused by whoever drives, never dropped. `avoid` holds place ids, and `enter` private rooms'. */
  constraints: { slow: boolean; avoid: string[]; enter?: string[] | undefined };
  /** The trip waits at each stop for a person to load or unload. */
  carrying?: true | undefined;
  /** One for each stop of the plan, if any asks for more than going there. */
  visits?: Visit[] | undefined;
  urgent?: true | undefined;
}

export interface Round {
  name: string;
  stops: string[];
  wait_s?: number | undefined;
}

/** What only a running robot knows. */
export interface Context {
  /** The speaker's trips: one that waits for their approval, and the last that they approved. */
  earlier?: { proposed?: Trip | undefined; last?: Trip | undefined; isUnderWay?: boolean } | undefined;
  /** Those whom the sentence may name, with their phones' places. */
  people?: { name: string; place: string }[] | undefined;
  rounds?: Round[] | undefined;
}

/** All that a reading is laid on. */
export interface World extends Circumstances, Context {
  /** Absent while the time is not known. */
  calendar?: Calendar | undefined;
  finder: Finder;
  distances: DistanceTable;
  start: Point;
}
