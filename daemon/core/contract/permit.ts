import { z } from "zod";
import { pointSchema } from "../geometry/schemas.ts";
import { dockingTermsSchema } from "./dock.ts";
import { manoeuvreSchema } from "./moves.ts";

const outlineSchema = z.array(pointSchema).min(3);

export const keepOutSchema = z.object({
  id: z.string(),
  outline: outlineSchema,
  /** The body starts in this zone. It may crawl out, and may not come back. */
  leaving: z.boolean(),
});

export const slowZoneSchema = z.object({
  outline: outlineSchema,
  maxSpeedMps: z.number().positive(),
});

const legSchema = z.object({
  stopId: z.string().min(1),
  /** The route of the robot's centre, from where the leg begins to where the robot stands. */
  points: z.array(pointSchema).min(1),
  /** The heading to finish on; null keeps the heading of arrival. */
  facingRad: z.number().nullable(),
  /** The least gap between the body and a wall along this leg; null on open floor. */
  clearanceM: z.number().nonnegative().nullable(),
  /** The same for each `CLEARANCE_STEP_M` of the leg in turn. Without it, the least gap holds everywhere. */
  clearancesM: z.array(z.number().nonnegative()).optional(),
});

/**
 * The authority for one trip, and all that motion knows of the world. Only the gate makes one.
 * Times are on the monotonic clock, so a step of the wall clock changes no expiry.
 */
export const permitSchema = z.object({
  /** Motion takes each id once. */
  id: z.string().min(1),
  /** The arming in force when the instruction came in. Any stop since then voids the permit. */
  armId: z.string().min(1),
  legs: z.array(legSchema).min(1),
  /** In bring-up, or `byHand`: a named move is made, and the leg is just what the guard holds it to. */
  manoeuvre: manoeuvreSchema.optional(),
  /** The manoeuvre is on a growing map, under an operator's finger. */
  byHand: z.literal(true).optional(),
  /** The robot follows the dock's lane, and the leg is again what the guard holds it to. */
  docking: dockingTermsSchema.optional(),
  maxSpeedMps: z.number().positive(),
  keepOut: z.array(keepOutSchema),
  slowZones: z.array(slowZoneSchema),
  /** A permit that reaches motion later than this is refused. */
  startByS: z.number(),
  /** A trip that is still under way at this time is stopped. */
  expiresAtS: z.number(),
});

export type KeepOut = z.infer<typeof keepOutSchema>;
export type SlowZone = z.infer<typeof slowZoneSchema>;
export type Leg = z.infer<typeof legSchema>;
export type Permit = z.infer<typeof permitSchema>;

/** How far the robot may stand from a permit's first point, and stray from its route. */
export const ROUTE_TOLERANCE_M: number = 0.15;

export const CLEARANCE_STEP_M: number = 0.1;
