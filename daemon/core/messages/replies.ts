// What callers are told of their requests. The supervisor's types and the OpenAPI document come from these.
import { z } from "zod";
import { refusalSchema } from "../contract/refusal.ts";
import { stopSchema } from "../contract/stop.ts";
import { pointSchema, poseSchema } from "../geometry/schemas.ts";

export const stringsSchema = z.array(z.string());
export const labelledSchema = z.object({ id: z.string(), label: z.string() });

const riskSchema = z.object({
  ambiguity: z.number(),
  hallucination: z.number(),
  conflict: z.number(),
  overall: z.number(),
});

export const offerSchema = z.object({
  id: z.string().describe("What to approve or decline."),
  requester: z.string(),
  text: z.string(),
  stops: z.array(labelledSchema),
  route: z.array(pointSchema),
  lengthM: z.number(),
  durationS: z.number(),
  maxSpeedMps: z.number(),
  avoiding: stringsSchema,
  choices: stringsSchema.describe("Each choice that was made for the requester."),
  unchecked: stringsSchema.describe("What nothing has checked. Show it before asking for approval."),
  risk: riskSchema.nullable().describe("Null for a resumed trip, which was not read again."),
  waits: z.boolean().describe("The robot will wait at each stop for `done`."),
  atStops: stringsSchema.describe("Each wait and message, and what it does if nobody answers."),
  ahead: z.number().describe("How many trips come before it. The route starts where they will end."),
  expiresInS: z.number(),
});

export const assessedSchema = z.object({
  decision: z.enum(["execute", "clarify", "reject"]),
  plan: stringsSchema.describe("The places' ids, in visiting order."),
  answer: z.string().describe("What to tell the person."),
  risk: riskSchema,
  ms: z.number(),
  options: z.array(labelledSchema).optional().describe("With a question: the places to choose from."),
  choices: stringsSchema,
  unchecked: stringsSchema,
});

const outcomeSchema = z
  .enum([
    "proposed",
    "started",
    "queued",
    "question",
    "rejected",
    "refused",
    "stopped",
    "cancelled",
    "paused",
    "continued",
    "answered",
    "scheduled",
    "failed",
  ])
  .describe(
    "The decision layer rejects; the planner, the gate or motion refuses. It is stopped, cancelled, paused, " +
      "continued, answered or scheduled if the text asked for that, and failed if the model or the journal does not work.",
  );

/** The answer to an instruction, an approval or a resume. It is "execute" only if the gate lets the plan stand. */
export const replySchema = assessedSchema
  .omit({ choices: true, unchecked: true })
  .partial({ risk: true, ms: true })
  .extend({
    id: z.string().nullable().describe("The instruction's id."),
    outcome: outcomeSchema,
    proposal: offerSchema
      .optional()
      .describe("With a refusal it is a renewed one, which needs its own approval."),
    refusal: refusalSchema.optional(),
    duplicate: z.literal(true).optional().describe("The key had been seen before, and nothing new was done."),
  });

export const endingSchema = z.object({
  id: z.string(),
  outcome: z
    .enum(["completed", "cancelled", "stopped", "interrupted", "gave-up", "not-driven"])
    .describe("An instruction that was refused, withdrawn or never approved is not-driven."),
  reached: stringsSchema,
  remaining: stringsSchema,
  stop: stopSchema.optional(),
  reason: z.string().optional(),
});

export const candidatesSchema = z
  .array(poseSchema.extend({ room: z.string().optional() }))
  .describe("Where the robot may be, if the last attempt to arm it could not tell. Arm it with one.");

export const armingSchema = z.union([
  z.object({
    armed: z.literal(true),
    pose: poseSchema,
    by: z
      .enum(["tracking", "given", "last", "home", "search"])
      .optional()
      .describe("How the lidar found it."),
  }),
  z.object({ armed: z.literal(false), refusal: refusalSchema, candidates: candidatesSchema.optional() }),
]);

export const effectSchema = z.object({
  trip: z.enum(["none", "carries-on", "stopped"]).describe("What the change did to the trip under way."),
  refusal: refusalSchema.optional(),
});

export type Labelled = z.infer<typeof labelledSchema>;
export type Offer = z.infer<typeof offerSchema>;
export type Assessed = z.infer<typeof assessedSchema>;
export type Reply = z.infer<typeof replySchema>;
export type Ending = z.infer<typeof endingSchema>;
export type Candidate = z.infer<typeof candidatesSchema>[number];
export type Arming = z.infer<typeof armingSchema>;
export type Effect = z.infer<typeof effectSchema>;
export type Outcome = Reply["outcome"];
