import { z } from "zod";
import { type Caller, hasRole, type Role, requireRole } from "../../core/contract/caller.ts";
import { validate } from "../../platform/input-error.ts";
import { beginStep } from "../../platform/steps.ts";
import type { Host } from "../host.ts";

export const idSchema = z.string().min(1).max(200);
export const oneSchema = z.strictObject({ id: idSchema });
export const nothingSchema = z.strictObject({});

export type Method = "GET" | "POST" | "PUT" | "DELETE";
/** The path is under /v1, with `:name` for a field of the request. */
export type RouteName = `${Method} /${string}`;

export interface HttpOffer<Name extends RouteName = RouteName> {
  route: Name;
  /** The field that the Idempotency-Key header fills, where the journal remembers it across restarts. */
  keyField?: string;
  /** The request may hold a picture. */
  isUpload?: true;
  /** It is sent several times a second, and is limited as a read is. */
  isFrequent?: true;
  /** The reply's bytes are sent as they are. */
  media?: "image/png";
  /** What the 404 says, where the reply is null. */
  missing?: string;
}

export interface McpOffer {
  description: string;
  effect: "reads" | "proposes" | "pauses" | "stops";
  /** The fields of the request that a model is not offered. */
  omit?: string[];
}

export interface MqttOffer {
  /** Under `surefoot/NAME/`. */
  topic: string;
  /** What Home Assistant calls its control. */
  label: string;
  /** What the payload is. By default it is ignored, and the control is a button. */
  takes?: "text" | "place";
  /** It can only bring the robot to rest, so no limit drops it. */
  halts?: true;
}

/** One thing that a caller can ask for, and the ways that it is offered. */
export interface Operation<
  Request extends z.ZodType = z.ZodType,
  Reply extends z.ZodType = z.ZodType,
  Name extends RouteName = RouteName,
> {
  summary: string;
  /** The weakest role that may call it. `anyone` needs no token. */
  role: Role | "anyone";
  request: Request;
  reply: Reply;
  /** It waits for the model, the robot or another process, so a client gives it any time. */
  isSlow?: true;
  /** The socket offers all the others. */
  socket?: false;
  http?: HttpOffer<Name>;
  mcp?: McpOffer;
  mqtt?: MqttOffer;
  /** Whether this request stops the robot, so that nothing may hold it back. */
  isStop?(request: z.output<Request>): boolean;
  /** No rate limit holds back a pause either. */
  isPause?(request: z.output<Request>): boolean;
  run(host: Host, request: z.output<Request>, caller: Caller): z.output<Reply> | Promise<z.output<Reply>>;
}

export function operation<Request extends z.ZodType, Reply extends z.ZodType, Name extends RouteName = never>(
  declaration: Operation<Request, Reply, Name>,
): Operation<Request, Reply, Name> {
  return declaration;
}

export function mayCall({ role }: Pick<Operation, "role">, caller: Caller): boolean {
  return role === "anyone" || hasRole(caller, role);
}

/** Checks the role, and only then the request. */
export function admit<Request extends z.ZodType>(
  { summary, role, request: schema }: Pick<Operation<Request>, "summary" | "role" | "request">,
  request: unknown,
  caller: Caller,
): z.output<Request> {
  beginStep(`the request "${summary}"`);
  if (role !== "anyone") requireRole(caller, role, summary.charAt(0).toLowerCase() + summary.slice(1));
  return validate(schema, request, "The request");
}

/** Every transport comes through here. */
export async function perform(
  host: Host,
  called: Operation,
  request: unknown,
  caller: Caller,
): Promise<unknown> {
  return called.run(host, admit(called, request, caller), caller);
}

/** The request as a transport takes it, where that leaves fields out. */
export function requestWithout({ request }: Operation, omitted: string[]): z.ZodObject {
  const fields = Object.entries((request as z.ZodObject).shape).filter(([name]) => !omitted.includes(name));
  return z.strictObject(Object.fromEntries(fields));
}
