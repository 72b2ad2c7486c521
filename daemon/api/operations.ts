import { z } from "zod";
import { InputError, validate } from "../config/input-error.ts";
import type { Site } from "../config/site.ts";
import { type Input, inputSchema } from "../core/control/inputs.ts";
import { poseSchema } from "../core/control/permit.ts";
import type { Supervisor } from "../supervisor/supervisor.ts";

export interface Operation<Request, Response> {
  schema: z.ZodType<unknown, Request>;
  call(request: unknown): Promise<Response>;
}

function operation<Schema extends z.ZodType, Response>(
  schema: Schema,
  run: (request: z.output<Schema>) => Response | Promise<Response>,
): Operation<z.input<Schema>, Response> {
  return {
    schema: schema as z.ZodType<unknown, z.input<Schema>>,
    call: async (request) => run(validate(schema, request, "The request")),
  };
}

const idSchema = z.string().min(1).max(200);
const nothingSchema = z.strictObject({});
const approveSchema = z.boolean().default(false);

/** Everything that the daemon can be asked, apart from how the request travels. */
export function operationsOf(supervisor: Supervisor, loadSite: () => Site) {
  return {
    status: operation(nothingSchema, () => ({ ...supervisor.status(), pid: process.pid })),
    arm: operation(z.strictObject({ pose: poseSchema.optional() }), ({ pose }) => supervisor.arm(pose)),
    ask: operation(
      z.strictObject({ text: z.string(), approve: approveSchema, requestId: idSchema.optional() }),
      (request) => supervisor.ask(request),
    ),
    approve: operation(z.strictObject({ id: idSchema }), ({ id }) => supervisor.approve(id)),
    decline: operation(z.strictObject({ id: idSchema }), ({ id }) => supervisor.decline(id)),
    resume: operation(z.strictObject({ approve: approveSchema }), ({ approve }) =>
      supervisor.resume(approve),
    ),
    wait: operation(z.strictObject({ id: idSchema }), ({ id }) => supervisor.ending(id)),
    cancel: operation(nothingSchema, () => supervisor.cancel()),
    stop: operation(z.strictObject({ detail: z.string().max(200) }), ({ detail }) => supervisor.stop(detail)),
    feed: operation(inputSchema, (input) => supervisor.feed(input)),
    place: operation(z.strictObject({ id: idSchema, available: z.boolean() }), ({ id, available }) =>
      supervisor.setAvailability(id, available),
    ),
    reload: operation(nothingSchema, () => supervisor.reload(loadSite())),
  };
}

export type Operations = ReturnType<typeof operationsOf>;
export type OperationName = keyof Operations;
export type RequestOf<Name extends OperationName> = z.input<Operations[Name]["schema"]>;
export type ResponseOf<Name extends OperationName> = Awaited<ReturnType<Operations[Name]["call"]>>;

/** During bring-up there is no supervisor, but the sensors that the guard requires must still be heard. */
export function operationsOfFeed(feed: (input: Input) => void): Partial<Operations> {
  const refusal = operation(z.any(), (): never => {
    throw new Error("`surefoot jog` or `surefoot calibrate-wheels` has the robot. No daemon is running.");
  });
  return {
    status: refusal,
    arm: refusal,
    ask: refusal,
    feed: operation(inputSchema, (input) => {
      if (input.source !== "position") feed(input);
    }),
  };
}

export async function perform(
  operations: Partial<Operations>,
  name: string,
  request: unknown,
): Promise<unknown> {
  if (!Object.hasOwn(operations, name)) throw new InputError(`There is no operation "${name}".`);
  return operations[name as OperationName]?.call(request);
}
