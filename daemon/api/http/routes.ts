import type { ServerResponse } from "node:http";
import { z } from "zod";
import type { Caller } from "../../core/contract/caller.ts";
import { validate } from "../../platform/input-error.ts";
import type { Host } from "../host.ts";
import {
  admit,
  type HttpOffer,
  type Method,
  mayCall,
  nothingSchema,
  type Operation,
  perform,
  requestWithout,
} from "../operations/operation.ts";
import { OPERATIONS } from "../operations/table.ts";
import type { Broadcast } from "./broadcast.ts";
import { HttpError } from "./http-error.ts";
import { openApiDocument } from "./openapi.ts";

export interface Call {
  caller: Caller;
  /** The Idempotency-Key header. */
  key: string | undefined;
  response: ServerResponse;
}

/** Its request is the query of a GET or a DELETE, or else the JSON body. */
export interface Route
  extends Pick<Operation, "summary" | "role" | "request" | "reply" | "isStop" | "isPause">,
    Pick<HttpOffer, "keyField" | "isUpload" | "isFrequent"> {
  method: Method;
  path: string;
  media?: HttpOffer["media"] | "text/event-stream";
  answer(request: unknown, call: Call): Promise<unknown>;
}

function routeOf(host: Host, offered: Operation, { route, missing, ...traits }: HttpOffer): Route {
  const [method, path] = route.split(" ") as [Method, string];
  const { keyField } = traits;
  const request = keyField ? requestWithout(offered, [keyField]) : offered.request;
  const reply = missing && offered.reply instanceof z.ZodNullable ? offered.reply.unwrap() : offered.reply;
  const answer: Route["answer"] = async (given, { caller, key }) => {
    const keyed = keyField && { ...(validate(request, given, "The request") as object), [keyField]: key };
    const result = await perform(host, offered, keyed ?? given, caller);
    if (missing && result === null) throw new HttpError("not-found", missing);
    return result;
  };
  return { ...offered, ...traits, method, path, request, reply: reply as z.ZodType, answer };
}

const EVENTS = {
  method: "GET",
  path: "/events",
  summary: "Follow the robot, as server-sent events",
  role: "agent",
  request: z.strictObject({ scans: z.enum(["true", "false"]).optional() }),
  reply: z.void(),
  media: "text/event-stream",
} as const;

const DESCRIPTION = {
  method: "GET",
  path: "/openapi.json",
  summary: "Describe this interface",
  role: "agent",
  request: nothingSchema,
  reply: z.record(z.string(), z.unknown()),
} as const;

/** Everything under /v1: the operations that have a route, and the two that belong to HTTP itself. */
export function routesOf(host: Host, broadcast: Broadcast): Route[] {
  let document: unknown;
  const routes: Route[] = [
    ...Object.values<Operation>(OPERATIONS).flatMap((each) =>
      each.http ? routeOf(host, each, each.http) : [],
    ),
    {
      ...EVENTS,
      async answer(request, { caller, response }) {
        const { scans } = admit(EVENTS, request, caller);
        broadcast.open(response, caller, scans === "true" && mayCall(OPERATIONS.scan, caller));
      },
    },
    {
      ...DESCRIPTION,
      async answer(request, { caller }) {
        admit(DESCRIPTION, request, caller);
        document ??= openApiDocument(routes);
        return document;
      },
    },
  ];
  return routes;
}
