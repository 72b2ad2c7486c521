import { z } from "zod";

/** No manoeuvre is faster, whatever its permit says. */
export const MANOEUVRE_TOP_MPS: number = 0.2;
/** The furthest that a wheel goes in one manoeuvre. */
export const MANOEUVRE_REACH_M: number = 1.2;

/** All that a robot with no map can be told to do: each wheel's direction. */
export const MOVES = {
  forward: { left: 1, right: 1 },
  backward: { left: -1, right: -1 },
  "turn-left": { left: -1, right: 1 },
  "turn-right": { left: 1, right: -1 },
  "left-wheel": { left: 1, right: 0 },
  "right-wheel": { left: 0, right: 1 },
} as const;

export type Move = keyof typeof MOVES;

export const manoeuvreSchema = z.object({
  move: z.enum(Object.keys(MOVES) as Move[]),
  durationS: z.number().positive().max(60),
  /** If set, the wheels turn only while a key is held, and this is when it was pressed. */
  heldAtS: z.number().optional(),
});

export type ManoeuvreTerms = z.infer<typeof manoeuvreSchema>;
