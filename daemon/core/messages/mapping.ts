// What callers are shown of a map that the robot is making.

import { z } from "zod";
import { pointSchema } from "../geometry/schemas.ts";
import { nameSchema } from "../world/map-schema.ts";

export const markSchema = z.object({
  name: nameSchema,
  kind: z.enum(["place", "keepout"]),
  points: z.array(pointSchema).describe("A place's position, or a zone's corners."),
});

export const leftOutSchema = z.object({
  at: pointSchema.describe("On the edge of the floor that it has seen."),
  why: z.enum(["bound", "keep-out", "blocked", "unseen"]),
});

export const explorationSchema = z.object({
  id: z.string(),
  by: z.string(),
  outcome: z.enum(["under-way", "completed", "cut-short"]),
  text: z.string().describe("What it is doing, or how it ended."),
  leftOut: z.array(leftOutSchema).describe("Where floor may go on that it could not reach."),
});

export const changesSchema = z.object({
  newFloorM2: z.number().describe("Floor that the saved plan lacks."),
  appeared: z.array(pointSchema).describe("Things that stand where the saved plan has floor."),
  gone: z.array(pointSchema).describe("Floor where the saved plan has things."),
});

export const mappingStatusSchema = z.object({
  isRecording: z.boolean().describe("A stop ends the recording, and the next move begins another."),
  exploration: explorationSchema.nullable().describe("The newest."),
});

export type Mark = z.infer<typeof markSchema>;
export type LeftOut = z.infer<typeof leftOutSchema>;
export type ExplorationView = z.infer<typeof explorationSchema>;
export type PlanChanges = z.infer<typeof changesSchema>;
export type MappingStatus = z.infer<typeof mappingStatusSchema>;
