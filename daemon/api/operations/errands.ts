import { z } from "zod";
import { poseSchema } from "../../core/geometry/schemas.ts";
import { isPauseCommand, isStopCommand } from "../../core/language/stop-command.ts";
import { assessedSchema, endingSchema, replySchema } from "../../core/messages/replies.ts";
import { statusSchema } from "../../core/messages/status.ts";
import { idSchema, nothingSchema, oneSchema, operation } from "./operation.ts";

const approve = z.boolean().default(false).describe("Approves whatever is proposed, unseen. Not for agents.");
const text = z.string().describe('In plain English, such as "go to the desk, then the sofa".');
const goalSchema = z.union([
  z.strictObject({ place: idSchema }),
  z.strictObject({ pose: poseSchema.describe("For operators only.") }),
]);

export const ERRANDS = {
  assess: operation({
    summary: "See what an instruction would come to, and move nothing",
    role: "agent",
    request: z.strictObject({ text }),
    reply: assessedSchema,
    isSlow: true,
    http: { route: "POST /assess" },
    mcp: {
      description:
        "How a text would be read: execute, clarify or reject, with the plan. It proposes nothing.",
      effect: "reads",
    },
    run: ({ supervisor }, request, caller) => supervisor.assess(request.text, caller),
  }),
  ask: operation({
    summary: "Give an instruction",
    role: "agent",
    request: z.strictObject({ text, approve, requestId: idSchema.optional() }),
    reply: replySchema,
    isSlow: true,
    http: { route: "POST /ask", keyField: "requestId" },
    mcp: {
      description:
        "Propose a trip. The reply is a proposal for a person to approve, a question, or a refusal.",
      effect: "proposes",
      omit: ["approve", "requestId"],
    },
    mqtt: { topic: "ask", label: "Instruction", takes: "text" },
    isStop: (request) => isStopCommand(request.text),
    isPause: (request) => isPauseCommand(request.text),
    run: ({ supervisor }, request, caller) => supervisor.ask(request, caller),
  }),
  go: operation({
    summary: "Propose a trip to places by their ids, or to poses",
    role: "user",
    request: z.strictObject({
      goals: z.array(goalSchema).min(1).max(20),
      approve,
      enter: z.boolean().optional().describe("Asks it into the private rooms among the goals."),
    }),
    reply: replySchema,
    isSlow: true,
    http: { route: "POST /go" },
    mqtt: { topic: "go", label: "Go to", takes: "place" },
    run: ({ supervisor }, request, caller) => supervisor.go(request, caller),
  }),
  answer: operation({
    summary: "Answer your open question",
    role: "agent",
    request: z
      .strictObject({
        id: idSchema.describe("The id of the reply that asked."),
        option: idSchema.optional(),
        yes: z.boolean().optional().describe("False drops the question."),
        approve,
      })
      .refine(
        ({ option, yes }) => (option === undefined) !== (yes === undefined),
        "give either option or yes",
      ),
    reply: replySchema,
    isSlow: true,
    http: { route: "POST /answer" },
    mcp: {
      description:
        "Answer the question that `ask` gave: with an option's id or, if it had no options, with `yes`.",
      effect: "proposes",
      omit: ["approve"],
    },
    run: ({ supervisor }, request, caller) => supervisor.answer(request, caller),
  }),
  approve: operation({
    summary: "Approve a proposal",
    role: "user",
    request: oneSchema,
    reply: replySchema,
    isSlow: true,
    http: { route: "POST /approve" },
    run: ({ supervisor }, { id }, caller) => supervisor.approve(id, caller),
  }),
  decline: operation({
    summary: "Decline a proposal",
    role: "user",
    request: oneSchema,
    reply: z.void(),
    http: { route: "POST /decline" },
    run: ({ supervisor }, { id }, caller) => supervisor.decline(id, caller),
  }),
  cancel: operation({
    summary: "Cancel a trip",
    role: "user",
    request: oneSchema.partial(),
    reply: z.object({ cancelled: z.boolean() }),
    isSlow: true,
    http: { route: "POST /cancel" },
    run: ({ supervisor }, { id }, caller) => supervisor.cancel(id, caller),
  }),
  confirm: operation({
    summary: "Confirm a queued trip after a stop",
    role: "user",
    request: oneSchema,
    reply: replySchema,
    isSlow: true,
    http: { route: "POST /confirm" },
    run: ({ supervisor }, { id }, caller) => supervisor.confirm(id, caller),
  }),
  done: operation({
    summary: "Say that the tray is loaded or unloaded",
    role: "user",
    request: oneSchema.partial(),
    reply: replySchema,
    http: { route: "POST /done" },
    run: ({ supervisor }, { id }, caller) => supervisor.done(id, caller),
  }),
  resume: operation({
    summary: "Propose what is left of a stopped trip",
    role: "user",
    request: z.strictObject({ approve }),
    reply: replySchema,
    isSlow: true,
    http: { route: "POST /resume" },
    run: ({ supervisor }, request, caller) => supervisor.resume(request.approve, caller),
  }),
  dismiss: operation({
    summary: "Give up a trip that a stop cut short",
    role: "user",
    request: oneSchema,
    reply: z.object({ dismissed: z.boolean() }),
    http: { route: "POST /dismiss" },
    run: ({ supervisor }, { id }, caller) => supervisor.dismiss(id, caller),
  }),
  wait: operation({
    summary: "Wait for a trip to end",
    role: "agent",
    request: oneSchema,
    reply: endingSchema,
    isSlow: true,
    http: { route: "GET /wait" },
    run: ({ supervisor }, { id }) => supervisor.ending(id),
  }),
  queue: operation({
    summary: "List the trips that wait their turn",
    role: "agent",
    request: nothingSchema,
    reply: statusSchema.pick({ queue: true }),
    http: { route: "GET /queue" },
    run: ({ supervisor }, _, caller) => ({ queue: supervisor.status(caller).queue }),
  }),
};
