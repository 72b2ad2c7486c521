import { z } from "zod";
import { driverConfigSchema } from "../../drivers/config.ts";
import { boardStatusSchema } from "../core/contract/board.ts";
import { inputSchema, inputStatusSchema, inputsConfigSchema } from "../core/contract/inputs.ts";
import { motorResponseSchema } from "../core/contract/motors.ts";
import { keepOutSchema, permitSchema, slowZoneSchema } from "../core/contract/permit.ts";
import { remedySchema } from "../core/contract/remedy.ts";
import { robotConfigSchema } from "../core/contract/robot-config.ts";
import { stopSchema } from "../core/contract/stop.ts";
import { wheelTotalsSchema } from "../core/contract/wheel-totals.ts";
import { pointSchema, poseSchema } from "../core/geometry/schemas.ts";

/** What a motion process is started with. It does not change while the process lives. */
export const motionSettingsSchema = z.object({
  driver: driverConfigSchema,
  robot: robotConfigSchema,
  inputs: inputsConfigSchema,
  stopSocketPath: z.string().min(1),
  /** Where motion listens for the lidar's process. With it, the robot does not move without a lidar. */
  lidar: z.object({ socketPath: z.string().min(1) }).optional(),
  /** It then takes only manoeuvres. The daemon's motion takes only routes. */
  bringUp: z.boolean().optional(),
});

const permitId = z.string();
const armId = z.string().min(1);

/** All that the supervisor can say to motion. None of it is a wheel speed. */
export const motionCommandSchema = z.discriminatedUnion("type", [
  // Answered by `armed` or `arm-refused`. Without a pose, motion must still trust its own.
  z.object({ type: z.literal("arm"), armId, pose: poseSchema.optional() }),
  // Answered by `trip-started` or `permit-refused`.
  z.object({ type: z.literal("drive"), permit: permitSchema }),
  // Adds limits to the trip under way, after a reload. It cannot lift any.
  z.object({
    type: z.literal("restrict"),
    permitId,
    maxSpeedMps: z.number().positive(),
    keepOut: z.array(keepOutSchema),
    slowZones: z.array(slowZoneSchema),
  }),
  // The key that a manoeuvre depends on is still down.
  z.object({ type: z.literal("key-held"), permitId }),
  // Brakes, ends the trip and stays armed. With `atOnce`, it cuts the power as a stop does.
  z.object({ type: z.literal("cancel"), atOnce: z.boolean().optional() }),
  z.object({ type: z.literal("stop"), stop: stopSchema }),
  z.object({ type: z.literal("input"), input: inputSchema }),
  // The link sends these by itself.
  z.object({ type: z.literal("lease") }),
]);

/** The stamp is the sender's, so a command that waited in a pipe arrives old. */
export const envelopeSchema = z.object({ sentAtS: z.number(), command: motionCommandSchema });

export const motionStatusSchema = z.object({
  /** When the tick that made this status ran. */
  atS: z.number(),
  state: z.enum(["disarmed", "idle", "moving"]),
  armId: armId.nullable(),
  /** The first cause since the last arming; null while armed, and before the first stop. */
  stop: stopSchema.nullable(),
  /** The wheels kept turning after a zero, or the board cannot say that they stopped. */
  stopUnconfirmed: z.boolean(),
  /** The emergency stop or the bumper was pressed since the last arming, even while the robot was disarmed. */
  switchPressed: z.boolean().optional(),
  pose: poseSchema,
  /** False at start and after an odometry fault: arming then needs a pose. */
  poseTrusted: z.boolean(),
  travelSinceFixM: z.number(),
  /** How far the wheels may have put the pose out since its last fix. */
  uncertaintyM: z.number(),
  speedMps: z.number(),
  /** The configured top speed, lowered where the board's time-out demands it. */
  topSpeedMps: z.number(),
  board: boardStatusSchema,
  /** One for each configured input. */
  inputs: z.array(inputStatusSchema),
  trip: z
    .object({
      permitId,
      legIndex: z.int(),
      holding: z.boolean(),
      /** While it holds: all that its sensors see nearby, walls included, on the map. */
      blockedBy: z.array(pointSchema).optional(),
    })
    .nullable(),
  bringUp: z
    .object({
      totals: wheelTotalsSchema,
      standing: z.boolean(),
      /** Absent where the board holds its own speeds, and empty until both wheels have rolled. */
      motors: z.array(motorResponseSchema).optional(),
      replyS: z.number().optional(),
    })
    .optional(),
});

const refusal = { reason: z.string(), ...remedySchema.shape };

export const motionEventSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("status"), status: motionStatusSchema }),
  z.object({ type: z.literal("armed"), armId, pose: poseSchema }),
  z.object({ type: z.literal("arm-refused"), armId, ...refusal }),
  z.object({ type: z.literal("trip-started"), permitId }),
  z.object({ type: z.literal("permit-refused"), permitId, ...refusal }),
  z.object({ type: z.literal("hold"), permitId, detail: z.string() }),
  z.object({ type: z.literal("hold-ended"), permitId }),
  z.object({
    type: z.literal("arrived"),
    permitId,
    legIndex: z.int(),
    stopId: z.string(),
    pose: poseSchema,
  }),
  // Exactly one for each `trip-started`. After a stop it follows `stopped`.
  z.object({
    type: z.literal("trip-ended"),
    permitId,
    outcome: z.enum(["completed", "cancelled", "stopped"]),
  }),
  z.object({
    type: z.literal("stopped"),
    stop: stopSchema,
    permitId: permitId.nullable(),
    pose: poseSchema,
    /** Every guard check that did not pass in that tick. */
    checks: z.array(z.object({ name: z.string(), verdict: z.enum(["failed", "unknown"]) })),
  }),
  z.object({ type: z.literal("stop-unconfirmed"), detail: z.string() }),
]);

/** What the motion process can say: its events, and why it is about to exit. */
export const processMessageSchema = z.discriminatedUnion("type", [
  ...motionEventSchema.options,
  z.object({ type: z.literal("failed"), detail: z.string() }),
]);

export type ProcessMessage = z.infer<typeof processMessageSchema>;
export type MotionSettings = z.infer<typeof motionSettingsSchema>;
export type MotionCommand = z.infer<typeof motionCommandSchema>;
export type Envelope = z.infer<typeof envelopeSchema>;
export type MotionStatus = z.infer<typeof motionStatusSchema>;
export type MotionEvent = z.infer<typeof motionEventSchema>;
