import { z } from "zod";
import { simulatorSchema } from "../../drivers/config.ts";
import { lidarConfigSchema } from "../../drivers/lidar/config.ts";
import { remedySchema } from "../core/contract/remedy.ts";
import { poseSchema } from "../core/geometry/schemas.ts";

/** What a lidar process is started with. It does not change while the process lives. */
export const lidarSettingsSchema = z.object({
  lidar: lidarConfigSchema,
  socketPath: z.string().min(1),
  /** For a simulated lidar: what is round the robot, and its radius. */
  rehearsal: z.object({ scene: simulatorSchema, bodyM: z.number() }).optional(),
});

const gridSchema = z.object({
  columns: z.int().positive(),
  rows: z.int().positive(),
  cellM: z.number().positive(),
  origin: poseSchema,
  cells: z.custom<Uint8Array>((cells) => cells instanceof Uint8Array),
});

const somePose = poseSchema.optional();
const pointsSchema = z.array(poseSchema.omit({ heading: true }));

export const lidarCommandSchema = z.discriminatedUnion("type", [
  // Always the first command. `world` is what a simulated lidar sees, where that is not the floor plan.
  z.object({ type: z.literal("floor-plan"), floorPlan: gridSchema.nullable(), world: gridSchema.optional() }),
  z.object({
    type: z.literal("locate"),
    id: z.int(),
    request: z.object({ at: somePose, last: somePose, home: somePose }),
  }),
  z.object({ type: z.literal("start-mapping"), file: z.string(), pose: poseSchema }),
  z.object({ type: z.literal("correct-mapping"), tracked: poseSchema, mapped: poseSchema }),
  z.object({ type: z.literal("end-mapping") }),
]);

export const lidarMessageSchema = z.discriminatedUnion("type", [
  // Also the heartbeat.
  z.object({
    type: z.literal("view"),
    view: z.object({
      state: z.enum(["blind", "unplaced", "lost", "tracking", "watching", "mapping"]),
      detail: z.string(),
      measuredAtS: z.number().nullable(),
      fit: z.number().nullable(),
      points: pointsSchema,
      pose: poseSchema.nullable(),
      clutter: pointsSchema,
    }),
  }),
  z.object({
    type: z.literal("located"),
    id: z.int(),
    located: z.discriminatedUnion("found", [
      z.object({
        found: z.literal(true),
        pose: poseSchema,
        by: z.enum(["tracking", "given", "last", "home", "search"]),
      }),
      z.object({
        found: z.literal(false),
        candidates: z.array(poseSchema),
        reason: z.string(),
        ...remedySchema.shape,
      }),
    ]),
  }),
  z.object({ type: z.literal("floor-plan-read") }),
  // Why it is about to exit.
  z.object({ type: z.literal("failed"), detail: z.string() }),
]);

export type LidarSettings = z.infer<typeof lidarSettingsSchema>;
export type LidarCommand = z.infer<typeof lidarCommandSchema>;
export type LidarMessage = z.infer<typeof lidarMessageSchema>;
