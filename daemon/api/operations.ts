import { z } from "zod";
import {
  type Caller,
  LOCAL_OPERATOR,
  type Role,
  requireRole,
  requireToSpeakFor,
} from "../core/contract/caller.ts";
import { type Input, inputSchema } from "../core/contract/inputs.ts";
import { requesterOf } from "../core/errands/advance.ts";
import { poseSchema } from "../core/geometry/schemas.ts";
import { summarise } from "../journal/describe.ts";
import { rowsOfType } from "../journal/entries.ts";
import { type JournalQueries, localQueries } from "../journal/queries.ts";
import { InputError, validate } from "../platform/input-error.ts";
import { beginStep } from "../platform/steps.ts";
import type { Reloaded, Supervisor } from "../supervisor/supervisor.ts";

export interface Operation<Request, Response = unknown> {
  summary: string;
  /** The weakest role that may call it. */
  role: Role;
  schema: z.ZodType<unknown, Request>;
  call(request: unknown, caller?: Caller): Promise<Response>;
}

export type OperationTable = Record<string, Operation<unknown>>;

export function operation<Schema extends z.ZodType, Response>(
  { summary, role, schema }: { summary: string; role: Role; schema: Schema },
  run: (request: z.output<Schema>, caller: Caller) => Response | Promise<Response>,
): Operation<z.input<Schema>, Response> {
  return {
    summary,
    role,
    schema: schema as z.ZodType<unknown, z.input<Schema>>,
    async call(request: unknown, caller: Caller = LOCAL_OPERATOR): Promise<Response> {
      beginStep(`the request "${summary}"`);
      requireRole(caller, role, summary.charAt(0).toLowerCase() + summary.slice(1));
      return run(validate(schema, request, "The request"), caller);
    },
  };
}

const idSchema = z.string().min(1).max(200);
const nothingSchema = z.strictObject({});
const oneSchema = z.strictObject({ id: idSchema });
const anyOneSchema = oneSchema.partial();
const approveSchema = z.boolean().default(false);
const textSchema = z.strictObject({ text: z.string() });
const askSchema = textSchema.extend({ approve: approveSchema, requestId: idSchema.optional() });
const answerSchema = oneSchema
  .extend({ option: idSchema.optional(), yes: z.boolean().optional(), approve: approveSchema })
  .refine(({ option, yes }) => (option === undefined) !== (yes === undefined), "give either option or yes");
const logSchema = z.strictObject({
  type: idSchema.optional(),
  types: z.array(idSchema).max(50).optional(),
  id: idSchema.optional(),
  text: idSchema.optional(),
  /** An entry's `seq`, for the page before it. */
  before: z.int().optional(),
  last: z.int().min(1).max(500).default(100),
});

function errandOperations(supervisor: Supervisor) {
  return {
    assess: operation(
      {
        summary: "See what an instruction would come to, and move nothing",
        role: "agent",
        schema: textSchema,
      },
      ({ text }, caller) => supervisor.assess(text, caller),
    ),
    ask: operation({ summary: "Give an instruction", role: "agent", schema: askSchema }, (request, caller) =>
      supervisor.ask(request, caller),
    ),
    answer: operation(
      { summary: "Answer your open question", role: "agent", schema: answerSchema },
      (request, caller) => supervisor.answer(request, caller),
    ),
    wait: operation({ summary: "Wait for a trip to end", role: "agent", schema: oneSchema }, ({ id }) =>
      supervisor.ending(id),
    ),
    approve: operation({ summary: "Approve a proposal", role: "user", schema: oneSchema }, ({ id }, caller) =>
      supervisor.approve(id, caller),
    ),
    decline: operation({ summary: "Decline a proposal", role: "user", schema: oneSchema }, ({ id }, caller) =>
      supervisor.decline(id, caller),
    ),
    cancel: operation({ summary: "Cancel a trip", role: "user", schema: anyOneSchema }, ({ id }, caller) =>
      supervisor.cancel(id, caller),
    ),
    confirm: operation(
      { summary: "Confirm a queued trip after a stop", role: "user", schema: oneSchema },
      ({ id }, caller) => supervisor.confirm(id, caller),
    ),
    done: operation(
      { summary: "Say that the tray is loaded or unloaded", role: "user", schema: anyOneSchema },
      ({ id }, caller) => supervisor.done(id, caller),
    ),
    resume: operation(
      {
        summary: "Propose what is left of a stopped trip",
        role: "user",
        schema: z.strictObject({ approve: approveSchema }),
      },
      ({ approve }, caller) => supervisor.resume(approve, caller),
    ),
  };
}

function robotOperations(supervisor: Supervisor, reload: () => Reloaded | Promise<Reloaded>) {
  return {
    status: operation({ summary: "Read the state", role: "agent", schema: nothingSchema }, (_, caller) => ({
      ...supervisor.status(caller),
      pid: process.pid,
    })),
    stop: operation(
      {
        summary: "Stop the robot and disarm it",
        role: "agent",
        schema: z.strictObject({ detail: z.string().max(200) }),
      },
      ({ detail }, caller) => supervisor.stop(detail, caller),
    ),
    scan: operation({ summary: "Read what the lidar sees", role: "user", schema: nothingSchema }, () =>
      supervisor.scan(),
    ),
    arm: operation(
      { summary: "Arm the robot", role: "operator", schema: z.strictObject({ pose: poseSchema.optional() }) },
      ({ pose }, caller) => supervisor.arm(pose, caller),
    ),
    feed: operation(
      { summary: "Pass on a sensor's reading", role: "operator", schema: inputSchema },
      (input) => supervisor.feed(input),
    ),
    place: operation(
      {
        summary: "Close a place, or open it again",
        role: "operator",
        schema: oneSchema.extend({ available: z.boolean() }),
      },
      ({ id, available }) => supervisor.setAvailability(id, available),
    ),
    charger: operation(
      {
        summary: "Say whether the robot is plugged in",
        role: "operator",
        schema: z.strictObject({ pluggedIn: z.boolean() }),
      },
      ({ pluggedIn }, caller) => supervisor.setPluggedIn(pluggedIn, caller),
    ),
    reload: operation(
      { summary: "Read the map and policy again", role: "operator", schema: nothingSchema },
      () => reload(),
    ),
  };
}

function journalOperations(queries: JournalQueries) {
  return {
    log: operation(
      { summary: "Read a page of the journal", role: "operator", schema: logSchema },
      async ({ before, ...filter }) => {
        const notTypes = filter.type || filter.types ? undefined : ["progress", "reply"];
        const rows = await queries.search({ ...filter, notTypes, beforeSeq: before });
        return rows.map((row) => ({ ...row, summary: summarise(row) }));
      },
    ),
    explain: operation(
      {
        summary: "Explain an instruction, an entry or the last stop",
        role: "user",
        schema: anyOneSchema.extend({ seq: z.int().optional() }),
      },
      async ({ id, seq }, caller) => {
        const explanation = await queries.explain(id ?? seq);
        const entries = explanation?.entries ?? [];
        // A stop outside any trip is everyone's business.
        if (entries.some((row) => row.type !== "stop")) {
          requireToSpeakFor(caller, requesterOf(rowsOfType(entries, "instruction")[0]), "look into");
        }
        return explanation ?? null;
      },
    ),
  };
}

/** Everything that the supervisor can be asked, apart from how the request travels. */
export function operationsOf(
  supervisor: Supervisor,
  reload: () => Reloaded | Promise<Reloaded>,
  queries: JournalQueries = localQueries(supervisor.journal),
) {
  return {
    ...robotOperations(supervisor, reload),
    ...errandOperations(supervisor),
    ...journalOperations(queries),
  };
}

export type Operations = ReturnType<typeof operationsOf>;
export type OperationName = keyof Operations;
export type RequestOf<Name extends OperationName> = z.input<Operations[Name]["schema"]>;
export type ResponseOf<Name extends OperationName> = Awaited<ReturnType<Operations[Name]["call"]>>;

/** During bring-up there is no supervisor, but the sensors that the guard requires must still be heard. */
export function operationsOfFeed(feed: (input: Input) => void): Partial<Operations> {
  const refusal = operation({ summary: "Use the daemon", role: "agent", schema: z.any() }, (): never => {
    throw new Error("`surefoot jog` or `surefoot calibrate-wheels` has the robot. No daemon is running.");
  });
  return {
    status: refusal,
    arm: refusal,
    ask: refusal,
    feed: operation(
      { summary: "Pass on a sensor's reading", role: "operator", schema: inputSchema },
      (input) => {
        if (input.source !== "position") feed(input);
      },
    ),
  };
}

export async function perform(
  operations: Partial<OperationTable>,
  name: string,
  request: unknown,
  caller: Caller = LOCAL_OPERATOR,
): Promise<unknown> {
  if (!Object.hasOwn(operations, name)) throw new InputError(`There is no operation "${name}".`);
  return operations[name]?.call(request, caller);
}
