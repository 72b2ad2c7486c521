import type { ServerResponse } from "node:http";
import type { z } from "zod";
import type { Caller, Role } from "../../core/contract/caller.ts";
import { validate } from "../../platform/input-error.ts";
import type { Host } from "../host.ts";
import type { Operation } from "../operations.ts";
import type { ServedOperations } from "../served.ts";
import type { Tokens } from "../tokens.ts";
import type { Broadcast } from "./broadcast.ts";

/** What the routes answer from. */
export interface RouteParts {
  host: Host;
  operations: ServedOperations;
  tokens: Tokens;
  broadcast: Broadcast;
}

export type Method = "GET" | "POST" | "PUT" | "DELETE";

export interface Call {
  caller: Caller;
  /** The Idempotency-Key header. */
  key: string | undefined;
  response: ServerResponse;
}

interface Traits {
  method: Method;
  /** Under /v1, with `:name` for a field of the request. */
  path: string;
  /** How much it may be sent, where that is more than a sentence. */
  maxBodyBytes?: number;
  /** Throws to refuse a body before it is parsed. */
  checkBody?(body: Buffer): void;
  /** The route hands the key to the journal, which remembers it across restarts. */
  journalsKey?: true;
  /** Whether this request stops the robot, so that no rate applies to it. */
  isStop?(request: unknown): boolean;
}

/** One row of the table that drives serving, the OpenAPI document and the tests of access. */
export interface Route extends Traits {
  summary: string;
  /** The weakest role allowed. Nothing is checked of a request that `anyone` may make. */
  role: Role | "anyone";
  /** The query of a GET or DELETE, or else the JSON body. */
  request: z.ZodType;
  /** JSON of this shape, or the media type of something else. */
  response: z.ZodType | "image/png" | "text/event-stream";
  answer(request: unknown, call: Call): Promise<unknown>;
}

type Result<Response> = Response extends z.ZodType
  ? z.input<Response>
  : Response extends "image/png"
    ? Uint8Array
    : undefined;

export function route<Request extends z.ZodType, const Response extends Route["response"]>(
  row: Omit<Route, "request" | "response" | "answer"> & { request: Request; response: Response },
  run: (request: z.output<Request>, call: Call) => Result<Response> | Promise<Result<Response>>,
): Route {
  return {
    ...row,
    answer: async (request, call) => run(validate(row.request, request, "The request"), call),
  };
}

/** An operation as it is, with its own summary, role and request. */
export function offer<Response extends z.ZodType>(
  method: Method,
  path: string,
  operation: Operation<unknown, z.input<Response>>,
  response: Response,
): Route {
  const { summary, role, schema } = operation;
  const answer: Route["answer"] = (request, { caller }) => operation.call(request, caller);
  return { method, path, summary, role, request: schema, response, answer };
}
