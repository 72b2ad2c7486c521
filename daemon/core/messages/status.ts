// What callers are shown of the robot. The supervisor's types and the OpenAPI document come from these.

import { z } from "zod";
import { boardStatusSchema } from "../contract/board.ts";
import { ROLES } from "../contract/caller.ts";
import { dockSchema } from "../contract/dock.ts";
import { inputStatusSchema } from "../contract/inputs.ts";
import { actionSchema, remedySchema } from "../contract/remedy.ts";
import { stopSchema } from "../contract/stop.ts";
import { pointSchema, poseSchema } from "../geometry/schemas.ts";
import { mappingStatusSchema } from "./mapping.ts";
import { candidatesSchema, labelledSchema, offerSchema, stringsSchema } from "./replies.ts";

export const holderSchema = z.object({
  name: z.string(),
  role: z.enum(ROLES),
  place: z.string().nullish().describe('Where "come here" leads.'),
});

export const placeSchema = labelledSchema.extend({
  type: z.string(),
  isRoom: z.boolean(),
  roomId: z.string().nullable(),
  position: pointSchema.nullable(),
  aliases: stringsSchema,
  available: z.boolean(),
});

/** News for a requester who may no longer be waiting for a reply. */
export const noticeSchema = z.object({
  seq: z.number().describe("It rises with each notice, also across a restart."),
  at: z.string(),
  to: z.string(),
  id: z.string().nullable().describe("The instruction that it is about."),
  kind: z.enum([
    ...([
      "started",
      "arrived",
      "waiting",
      "detour",
      "gave-up",
      "not-driven",
      "cancelled",
      "stopped",
    ] as const),
    ...(["approve", "confirm", "question", "home", "battery"] as const),
    ...(["paused", "continued", "recovering", "help", "delivery", "missed"] as const),
  ]),
  text: z.string(),
  plainText: z.string().describe("The same, in words that name no command."),
  action: actionSchema.optional().describe("With a refusal: what its remedy asks for."),
});

export const scanSchema = z.object({
  state: z
    .enum(["blind", "unplaced", "lost", "tracking", "watching", "mapping"])
    .describe(
      "It is unplaced until the first arming, watching where there is no floor plan, and mapping while it records one.",
    ),
  detail: z.string(),
  measuredAtS: z.number().nullable().describe("Of the newest scan; null before the first."),
  fit: z
    .number()
    .nullable()
    .describe("From 0 to 1: how well the scan fits the floor plan, once it is placed."),
  points: z.array(pointSchema).describe("In the robot's frame: x forward, y to the left."),
  pose: poseSchema.nullable().describe("Where the robot was then. Null unless it is tracking or mapping."),
  clutter: z.array(pointSchema).describe("In the map's frame: what the floor plan does not explain."),
});

const errandSchema = z.object({
  id: z.string().describe("The instruction's."),
  requester: z.string(),
  text: z.string().nullable().describe("Shown only to its requester and to operators."),
  stops: z.array(labelledSchema).describe("Those that are left."),
});

const tripSchema = errandSchema.extend({
  remaining: stringsSchema,
  route: z.array(pointSchema).describe("Of the legs that are left under the present permit."),
  holding: z.boolean().describe("Something is in the way."),
  waiting: z
    .object({
      stop: labelledSchema,
      leftS: z.number(),
      mayEnd: z.boolean(),
      purpose: z.enum(["load", "unload", "collect", "call", "message", "time"]).nullable(),
      recipients: stringsSchema.describe("The people whose places are there."),
      message: z.string().nullable().describe("Shown only to those who may end the wait."),
    })
    .nullable()
    .describe("At a stop, for `done`. `mayEnd` says whether yours would count."),
  detours: z.number(),
  homing: z.boolean().describe("It is going home, or to its dock."),
});

const scheduleSchema = z.object({
  id: z.string().describe("What to withdraw."),
  owner: z.string(),
  stops: z.array(labelledSchema),
  when: z.string().describe("In words, by the robot's local time."),
  repeats: z.boolean(),
  nextAt: z.string(),
  next: z.string().describe("The same in words, by the robot's local time."),
});

export const clockSchema = z.object({
  trusted: z.boolean().describe("Schedules wait until it is."),
  confirmedBy: z.string().nullable().describe("Null unless the time is a person's word."),
});

const batterySchema = z.object({
  volts: z.number().nullable(),
  share: z.number().nullable().describe("From 0 to 1. Null without `policy.battery`."),
  state: z.enum(["ok", "low", "plugged-in", "unknown"]),
});

const modelSchema = z.union([
  z.object({ state: z.literal("loading") }),
  z.object({
    state: z.literal("ready"),
    file: z.string(),
    sha256: z.string(),
    backend: z.string(),
    pid: z.number(),
  }),
  z.object({ state: z.literal("failed"), reason: z.string() }),
]);

/** The daemon as one caller sees it. */
export const statusSchema = z.object({
  you: holderSchema,
  ready: z.boolean().describe("False until the model has loaded, or failed to, for the first time."),
  state: z
    .enum(["disarmed", "idle", "moving"])
    .describe("It is moving from an errand's turn to its end, except while it waits for `done`."),
  paused: z.boolean().describe("Nothing moves until a person lets it go on. The state does not change."),
  pausedBy: z.string().nullable(),
  recovering: z.boolean().describe("It is disarmed by a passing fault, and will arm itself again if it can."),
  mayArm: z.boolean().describe("Whether your role may arm it now."),
  robot: z.object({ radiusM: z.number(), simulated: z.boolean(), tray: z.boolean() }),
  pose: poseSchema,
  poseTrusted: z.boolean(),
  uncertaintyM: z.number(),
  speedMps: z.number(),
  topSpeedMps: z.number(),
  stop: stopSchema.nullable().describe("The first cause since the robot was last armed."),
  stopUnconfirmed: z.boolean(),
  recovery: stringsSchema.describe("What to do, in order, for the robot to drive again."),
  recoverySteps: z
    .array(remedySchema.extend({ id: z.string().optional().describe("The trip to confirm.") }))
    .describe("The same steps, as data."),
  candidates: candidatesSchema,
  trip: tripSchema.nullable(),
  queue: z.array(
    errandSchema.extend({
      state: z.enum(["waiting", "unconfirmed"]).describe("It is unconfirmed after a stop or a restart."),
    }),
  ),
  schedules: z.array(scheduleSchema).describe("Soonest first."),
  clock: clockSchema,
  rounds: stringsSchema.describe("The names that can be asked for."),
  resumable: stringsSchema.describe("The stops that your `resume` would propose."),
  cutShort: errandSchema
    .nullable()
    .describe("The trip that those stops are left of. `dismiss` takes its id."),
  proposal: offerSchema.nullable().describe("Your newest."),
  proposals: z.array(offerSchema).describe("Your own, and for an operator everyone's."),
  question: z.string().nullable().describe("The text of `asking`."),
  asking: z
    .object({ id: z.string(), text: z.string(), options: z.array(labelledSchema) })
    .nullable()
    .describe("Your open question. One with no options takes a yes or a no."),
  notices: z.array(noticeSchema).describe("Your latest, oldest first."),
  unavailable: stringsSchema,
  battery: batterySchema.nullable(),
  dock: dockSchema
    .extend({ docked: z.boolean().describe("It is charging there, and will leave by itself for a trip.") })
    .nullable()
    .describe("The charger that it has been shown."),
  lidar: scanSchema.pick({ state: true, detail: true, fit: true }).nullable(),
  model: modelSchema,
  board: boardStatusSchema,
  inputs: z.array(inputStatusSchema),
  journalProblem: z.string().nullable(),
  damage: z.string().nullable().describe("What a damaged journal lost, until the robot is next armed."),
  mapId: z.string(),
  mapUpdate: z
    .object({ stage: z.enum(["saving", "reading", "measuring", "failed"]), detail: z.string() })
    .nullable()
    .describe(
      "No trip starts until it is null. A map's limits are unknown while it is read, and hold from then on.",
    ),
  mapping: mappingStatusSchema
    .nullable()
    .describe("A map is being made. No trip starts until it is saved or discarded."),
  mapWarnings: stringsSchema.describe(
    "What is doubtful in the map, such as places that the robot cannot reach. `GET /map` has all of a long list.",
  ),
  configId: z.string(),
});

export type PlaceView = z.infer<typeof placeSchema>;
export type Notice = z.infer<typeof noticeSchema>;
export type LidarView = z.infer<typeof scanSchema>;
export type ErrandView = z.infer<typeof errandSchema>;
export type TripView = z.infer<typeof tripSchema>;
export type ScheduleView = z.infer<typeof scheduleSchema>;
export type ClockView = z.infer<typeof clockSchema>;
export type BatteryView = z.infer<typeof batterySchema>;
export type ModelState = z.infer<typeof modelSchema>;
export type Status = z.infer<typeof statusSchema>;
export type MapUpdate = NonNullable<Status["mapUpdate"]>;
