import { createHash } from "node:crypto";
import type { RequestListener } from "node:http";
import { getRequestListener, type HttpBindings } from "@hono/node-server";
import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import { type Context, Hono } from "hono";
import { ANONYMOUS, Busy, NotAllowed } from "../../core/contract/caller.ts";
import { InputError, messageOf } from "../../platform/input-error.ts";
import { StaleMapError } from "../../site/maps/edit-map.ts";
import type { Host } from "../host.ts";
import { StopUnconfirmed } from "../stopper.ts";
import { readConsoleFiles } from "./console-files.ts";
import type { HttpAuth } from "./http-auth.ts";
import { ERROR_STATUS, type ErrorCode, HttpError } from "./http-error.ts";
import { KeyedRequests } from "./idempotency.ts";
import { idempotencyKeyOf, parseBody, readBody } from "./request.ts";
import type { Route } from "./routes.ts";

type Exchange = Context<{ Bindings: HttpBindings }>;

const MAX_UPLOAD_BYTES = 32 * 2 ** 20;
/** Parsing much more would hold up motion's lease. */
const MAX_BYTES_WHILE_MOVING = 2 * 2 ** 20;

const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "connect-src 'self'",
  "img-src 'self' blob:",
  "manifest-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join("; ");

const EVERY_RESPONSE = Object.entries({
  "Content-Security-Policy": CONTENT_SECURITY_POLICY,
  "Cross-Origin-Resource-Policy": "same-origin",
  "X-Content-Type-Options": "nosniff",
  "Referrer-Policy": "same-origin",
  "Cache-Control": "no-store",
});

const HEADERS_BY_CODE: Partial<Record<ErrorCode, Record<string, string>>> = {
  "no-token": { "WWW-Authenticate": "Bearer" },
  "too-many": { "Retry-After": "1" },
};

function codeOf(error: unknown): ErrorCode {
  if (error instanceof HttpError) return error.code;
  if (error instanceof StaleMapError) return "conflict";
  if (error instanceof NotAllowed) return "forbidden";
  if (error instanceof StopUnconfirmed) return "unavailable";
  if (error instanceof Busy) return "too-many";
  return error instanceof InputError ? "bad-input" : "failed";
}

function respondWithError(error: unknown, exchange: Exchange): Response {
  const code = codeOf(error);
  return exchange.json(
    { error: { code, message: messageOf(error) } },
    ERROR_STATUS[code],
    HEADERS_BY_CODE[code],
  );
}

function respond(exchange: Exchange, { media }: Route, result: unknown): Response {
  if (media === "text/event-stream") return RESPONSE_ALREADY_SENT;
  if (!media) return exchange.json(result ?? {});
  return exchange.body(result as Uint8Array<ArrayBuffer>, 200, { "Content-Type": media });
}

function asksToHalt(route: Route, request: unknown): boolean {
  const { success, data } = route.request.safeParse(request);
  return success && (route.isStop?.(data) || route.isPause?.(data)) === true;
}

/** Serves the routes under /v1, and the console's files beside them. */
export function handlerOf(routes: Route[], auth: HttpAuth, { tokens, supervisor }: Host): RequestListener {
  const keyedByName = new Map<string, KeyedRequests>();
  tokens.on("revoked", (name) => keyedByName.delete(name));

  async function answer(route: Route, exchange: Exchange): Promise<unknown> {
    const { incoming, outgoing: response } = exchange.env;
    if (route.role === "anyone") {
      return route.answer({}, { caller: auth.holderOf(incoming) ?? ANONYMOUS, key: undefined, response });
    }
    auth.checkSource(incoming);
    const admitted = auth.admit(incoming, route.role);
    const mayHalt = route.isStop ?? route.isPause;
    if (!mayHalt) auth.count(admitted, route);
    const hasBody = route.method === "POST" || route.method === "PUT";
    const body = hasBody ? await readBody(incoming, route.isUpload && MAX_UPLOAD_BYTES) : undefined;
    if (body && body.length > MAX_BYTES_WHILE_MOVING && supervisor.status().state === "moving") {
      throw new HttpError("conflict", "The robot is moving. Send so large a map when it stands still.");
    }
    const request = body ? parseBody(body) : { ...exchange.req.query(), ...exchange.req.param() };
    if (mayHalt && !asksToHalt(route, request)) auth.count(admitted, route);

    // The token may have been revoked while a slow body came in.
    const caller = body ? auth.admit(incoming, route.role) : admitted;
    const key = route.method === "GET" ? undefined : idempotencyKeyOf(incoming);
    const run = (): Promise<unknown> => route.answer(request, { caller, key, response });
    if (key === undefined || route.keyField) return run();
    const keyed = keyedByName.get(caller.name) ?? new KeyedRequests();
    keyedByName.set(caller.name, keyed);
    const digest = createHash("sha256").update(`${route.method} ${incoming.url}\n`);
    return keyed.once(key, digest.update(body ?? "").digest("hex"), run);
  }

  const app = new Hono<{ Bindings: HttpBindings }>().onError(async (error, exchange) => {
    await auth.holdBackError(exchange.env.incoming);
    return respondWithError(error, exchange);
  });
  for (const route of routes) {
    app.on(route.method, `/v1${route.path}`, async (exchange) => {
      // Hono answers HEAD from a GET's handler, and a stream would never end.
      if (exchange.env.incoming.method === "HEAD") throw new HttpError("wrong-method", "Use GET.");
      return respond(exchange, route, await answer(route, exchange));
    });
  }

  const files = readConsoleFiles();
  app.all("*", (exchange) => {
    const { path, method } = exchange.req;
    auth.checkSource(exchange.env.incoming);
    auth.countStranger(exchange.env.incoming);
    const file = files.get(path);
    if (file && ["GET", "HEAD"].includes(method))
      return exchange.body(file.bytes, 200, { "Content-Type": file.type });
    const methods = routes.filter((route) => `/v1${route.path}` === path).map((route) => route.method);
    if (methods.length === 0)
      throw new HttpError("not-found", "There is no such path. /v1/openapi.json lists them.");
    exchange.header("Allow", methods.join(", "));
    throw new HttpError("wrong-method", `Use ${methods.join(" or ")}.`);
  });

  const handle = getRequestListener(app.fetch);
  return (request, response) => {
    for (const [name, value] of EVERY_RESPONSE) response.setHeader(name, value);
    void handle(request, response);
  };
}
