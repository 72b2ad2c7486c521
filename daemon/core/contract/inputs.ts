import { z } from "zod";
import { poseSchema } from "../geometry/schemas.ts";

// With one tick on top, the largest age keeps a silent sensor inside its half-second budget.
const sourceConfigSchema = z.strictObject({
  max_age_s: z.number().min(0.05).max(0.45).default(0.4).describe("An older reading stops the robot."),
});

const obstaclesConfigSchema = sourceConfigSchema.extend({
  hold_distance_m: z
    .number()
    .min(0.05)
    .max(2)
    .default(0.2)
    .describe("The gap to leave between the body and anything in its way. A lidar alone always leaves 0.2."),
});

/** The `inputs` section of the config. A source that is listed is required. */
export const inputsConfigSchema = z.strictObject({
  position: sourceConfigSchema.optional().describe("The robot's pose on the map. It replaces a lidar's own."),
  obstacles: obstaclesConfigSchema
    .optional()
    .describe("Ranges to what is near. Beside a lidar, it is a second sensor."),
  emergency_stop: sourceConfigSchema.optional().describe("An emergency stop's switch."),
  bumper: sourceConfigSchema.optional().describe("A bumper's switch."),
});

/** When the sensor took the reading, on the monotonic clock. A repeated stamp is not news. */
const measuredAtS = z.number();

const rangeSchema = z.object({
  /** Anticlockwise from straight ahead. */
  bearingRad: z.number(),
  /** From the robot's centre. */
  rangeM: z.number().nonnegative(),
});

const positionSchema = z.object({ source: z.literal("position"), measuredAtS, pose: poseSchema });
/** An empty list says that the sensor looked and saw nothing. A blind sensor sends no reading. */
const obstaclesSchema = z.object({
  source: z.literal("obstacles"),
  measuredAtS,
  ranges: z.array(rangeSchema).max(4096),
});

export const inputSchema = z.discriminatedUnion("source", [
  positionSchema,
  obstaclesSchema,
  z.object({ source: z.literal("emergency_stop"), measuredAtS, pressed: z.boolean() }),
  z.object({ source: z.literal("bumper"), measuredAtS, pressed: z.boolean() }),
]);

/** Comes with every scan, ahead of that scan's position and obstacles. */
const lidarReportSchema = z.object({
  source: z.literal("lidar"),
  measuredAtS,
  /** It has a floor plan, so the robot may not move without its positions. */
  locates: z.boolean(),
  problem: z.object({ kind: z.enum(["blind", "lost"]), detail: z.string() }).nullable(),
});

/** What the daemon's own lidar tells motion. It is apart from the inputs, which come from outside. */
export const lidarReadingSchema = z.discriminatedUnion("source", [
  lidarReportSchema,
  /** `isRebased`: a loop has closed, so the map has moved and not the robot. */
  positionSchema.extend({ isRebased: z.boolean().optional() }),
  obstaclesSchema,
]);

/** `problem` is null while the input is usable. */
export const inputStatusSchema = z.object({
  source: z.string(),
  ageS: z.number().nullable(),
  problem: z.string().nullable(),
});

export const OBSTACLE_DEFAULTS: ObstaclesConfig = obstaclesConfigSchema.parse({});

/** The terms that the robot keeps its distance on. Of two sensors, the slower sets its speed. */
export function obstacleTerms({ obstacles }: InputsConfig, hasLidar: boolean): ObstaclesConfig | undefined {
  if (!hasLidar) return obstacles;
  const terms = obstacles ?? OBSTACLE_DEFAULTS;
  return { ...terms, max_age_s: Math.max(terms.max_age_s, OBSTACLE_DEFAULTS.max_age_s) };
}

export type LidarReport = z.infer<typeof lidarReportSchema>;
export type LidarReading = z.infer<typeof lidarReadingSchema>;
export type ObstaclesConfig = z.infer<typeof obstaclesConfigSchema>;
export type InputsConfig = z.infer<typeof inputsConfigSchema>;
export type Input = z.infer<typeof inputSchema>;
export type InputSource = Input["source"];
export type ObstacleRange = z.infer<typeof rangeSchema>;
