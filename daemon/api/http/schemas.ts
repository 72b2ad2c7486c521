// What the HTTP interface sends. The compiler holds each route's answer to its schema here.

import { z } from "zod";
import { pointSchema, poseSchema } from "../../core/geometry/schemas.ts";

const idsSchema = z.array(z.string());
const linesSchema = z.array(z.string());
const namedSchema = z.object({ id: z.string(), label: z.string() });
const stopSchema = z.object({ cause: z.string(), detail: z.string(), remedy: z.string() });
const refusalSchema = z.object({ check: z.string(), reason: z.string(), remedy: z.string() });
const decisionSchema = z.enum(["execute", "clarify", "reject"]);
const riskSchema = z.object({
  ambiguity: z.number(),
  hallucination: z.number(),
  conflict: z.number(),
  overall: z.number(),
});

const candidatesSchema = z
  .array(poseSchema.extend({ room: z.string().optional() }))
  .describe("Where the robot may be: arm it with one.");
const lidarSchema = z.object({
  state: z.string().describe("blind, unplaced, lost, tracking or watching."),
  detail: z.string(),
  fit: z.number().nullable(),
});

export const scanSchema = lidarSchema.extend({
  points: z.array(pointSchema).describe("In the robot's frame: x forward, y to the left."),
  pose: poseSchema.nullable(),
  clutter: z.array(pointSchema).describe("In the map's frame: what the floor plan does not explain."),
});

export const nothingSchema = z.strictObject({});

export const errorSchema = z.object({ error: z.object({ code: z.string(), message: z.string() }) });

export const holderSchema = z.object({
  name: z.string(),
  role: z.enum(["operator", "user", "agent"]),
  place: z.string().nullish().describe('Where "come here" leads.'),
});

const proposalSchema = z.object({
  id: z.string().describe("What to approve or decline."),
  requester: z.string(),
  text: z.string(),
  stops: z.array(namedSchema),
  route: z.array(pointSchema),
  lengthM: z.number(),
  durationS: z.number(),
  maxSpeedMps: z.number(),
  avoiding: linesSchema,
  choices: linesSchema.describe("Each choice that was made for the requester."),
  unchecked: linesSchema.describe("What nothing has checked. Show it before asking for approval."),
  risk: riskSchema.nullable(),
  waits: z.boolean().describe("The robot will wait at each stop for `done`."),
  ahead: z.number().describe("How many trips come before it."),
  expiresInS: z.number(),
});

export const assessmentSchema = z.object({
  decision: decisionSchema,
  plan: idsSchema.describe("The places' ids, in visiting order."),
  answer: z.string().describe("What to tell the person."),
  risk: riskSchema,
  ms: z.number(),
  options: z.array(namedSchema).optional().describe("With a question: the places to choose from."),
  choices: linesSchema,
  unchecked: linesSchema,
});

export const replySchema = assessmentSchema
  .omit({ choices: true, unchecked: true })
  .partial({ risk: true, ms: true })
  .extend({
    id: z.string().nullable().describe("The instruction's id."),
    outcome: z.enum([
      "proposed",
      "started",
      "queued",
      "question",
      "rejected",
      "refused",
      "stopped",
      "cancelled",
      "failed",
    ]),
    proposal: proposalSchema.optional(),
    refusal: refusalSchema.optional(),
    duplicate: z.literal(true).optional().describe("The key had been seen before, and nothing new was done."),
  });

export const endingSchema = z.object({
  id: z.string(),
  outcome: z.enum(["completed", "cancelled", "stopped", "interrupted", "gave-up", "not-driven"]),
  reached: idsSchema,
  remaining: idsSchema,
  stop: stopSchema.optional(),
  reason: z.string().optional(),
});

export const armingSchema = z.union([
  z.object({ armed: z.literal(true), pose: poseSchema }),
  z.object({
    armed: z.literal(false),
    refusal: refusalSchema,
    candidates: candidatesSchema.optional(),
  }),
]);

export const effectSchema = z.object({
  trip: z.enum(["none", "carries-on", "stopped"]).describe("What the change did to the trip under way."),
  refusal: refusalSchema.optional(),
});

const noticeSchema = z.object({
  seq: z.number(),
  at: z.string(),
  to: z.string(),
  id: z.string().nullable(),
  kind: z.string().describe("Such as started, arrived, waiting, detour, gave-up or stopped."),
  text: z.string(),
});

export const queueSchema = z.array(
  z.object({
    id: z.string(),
    requester: z.string(),
    text: z.string().nullable().describe("Shown only to its requester and to operators."),
    stops: z.array(namedSchema),
    state: z.string().describe("waiting, or unconfirmed after a stop or a restart."),
  }),
);

const tripSchema = z.object({
  id: z.string(),
  requester: z.string(),
  remaining: idsSchema,
  stops: z.array(namedSchema),
  route: z.array(pointSchema),
  holding: z.boolean().describe("Something is in the way."),
  waiting: z.object({ stop: namedSchema, leftS: z.number(), mayEnd: z.boolean() }).nullable(),
  detours: z.number(),
  homing: z.boolean(),
});

export const statusSchema = z.object({
  ready: z.boolean(),
  state: z.enum(["disarmed", "idle", "moving"]),
  pose: poseSchema,
  poseTrusted: z.boolean(),
  uncertaintyM: z.number(),
  candidates: candidatesSchema,
  robot: z.object({ radiusM: z.number(), simulated: z.boolean(), tray: z.boolean() }),
  lidar: lidarSchema.nullable(),
  speedMps: z.number(),
  topSpeedMps: z.number(),
  stop: stopSchema.nullable().describe("The first cause since the robot was last armed."),
  stopUnconfirmed: z.boolean(),
  recovery: linesSchema.describe("What to do, in order, for the robot to drive again."),
  you: holderSchema,
  asking: z.object({ id: z.string(), text: z.string(), options: z.array(namedSchema) }).nullable(),
  proposal: proposalSchema.nullable().describe("Your newest."),
  proposals: z.array(proposalSchema).describe("All that you may approve."),
  trip: tripSchema.nullable(),
  queue: queueSchema,
  resumable: idsSchema,
  notices: z.array(noticeSchema),
  battery: z
    .object({ volts: z.number().nullable(), share: z.number().nullable(), state: z.string() })
    .nullable(),
  unavailable: idsSchema,
  model: z.object({ state: z.string() }),
  board: z.object({ ready: z.boolean(), detail: z.string() }),
  journalProblem: z.string().nullable(),
  mapId: z.string(),
  mapUpdate: z
    .object({ stage: z.enum(["saving", "reading", "measuring", "failed"]), detail: z.string() })
    .nullable()
    .describe("No trip starts until it is null: the saved map is then wholly in force."),
  configId: z.string(),
});

export const placesSchema = z.object({
  places: z.array(
    namedSchema.extend({
      type: z.string(),
      isRoom: z.boolean(),
      roomId: z.string().nullable(),
      position: pointSchema.nullable(),
      aliases: z.array(z.string()),
      available: z.boolean(),
    }),
  ),
});

export const frameSchema = z.object({
  columns: z.number(),
  rows: z.number(),
  cellM: z.number(),
  origin: poseSchema.describe("The outer corner of the picture's bottom left cell."),
});

const itemsSchema = z.array(z.object({ id: z.string() }));

export const mapViewSchema = z.object({
  id: z.string(),
  document: z
    .object({
      rooms: itemsSchema,
      objects: itemsSchema,
      zones: itemsSchema.optional(),
      walls: itemsSchema.optional(),
    })
    .describe("As in the map's file."),
  maskZones: itemsSchema,
  policyZones: itemsSchema,
  robotRadiusM: z.number(),
  floorPlan: frameSchema.nullable(),
  warnings: linesSchema,
});

export const eventSchemas = {
  status: statusSchema,
  notice: noticeSchema,
  map: z.object({ id: z.string() }),
  journal: z.object({ seq: z.number() }),
  scan: scanSchema,
  heartbeat: z.object({
    atS: z.number().describe("On the daemon's monotonic clock, so that a client can tell that it lags."),
  }),
};

export type EventName = keyof typeof eventSchemas;
export type EventData<Name extends EventName> = z.input<(typeof eventSchemas)[Name]>;
