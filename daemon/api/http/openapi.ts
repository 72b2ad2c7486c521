import { z } from "zod";
import { packageVersion } from "../../platform/package-root.ts";
import { eventSchemas } from "./event-stream.ts";
import { ERROR_STATUS, type ErrorCode, errorSchema } from "./http-error.ts";
import { KEY_FORM } from "./request.ts";
import type { Route } from "./routes.ts";

const ERRORS: Partial<Record<ErrorCode, string>> = {
  "bad-input": "The request is not valid.",
  "no-token": "The token is missing, unknown or revoked.",
  forbidden: "The role is too weak, the trip is another's, or the Host or Origin is foreign.",
  "too-many": "The rate was exceeded.",
};

/** As input, an object admits more fields than it lists, which leaves responses room to grow. */
function jsonSchemaOf(schema: z.ZodType): z.core.JSONSchema.BaseSchema {
  const { $schema: _, ...rest } = z.toJSONSchema(schema, { io: "input" });
  return rest;
}

function json(schema: object): object {
  return { "application/json": { schema } };
}

function parametersOf({ request, path }: Route): object[] {
  const { properties = {}, required = [] } = jsonSchemaOf(request);
  return Object.entries(properties).map(([name, schema]) => ({
    name,
    in: path.includes(`:${name}`) ? "path" : "query",
    required: required.includes(name),
    schema,
  }));
}

function successOf({ reply, media }: Route): object {
  if (reply instanceof z.ZodVoid && !media) return { description: "An empty object.", content: json({}) };
  if (!media) return { description: "The answer.", content: json(jsonSchemaOf(reply)) };
  const events = Object.keys(eventSchemas).map((name) => `${name}Event`);
  const description =
    media === "image/png" ? "The picture." : `Events, whose data are the schemas ${events.join(", ")}.`;
  return { description, content: { [media]: {} } };
}

function describe(route: Route): object {
  const { method, path, summary, role } = route;
  const failure = (description: string): object => ({
    description,
    content: json({ $ref: "#/components/schemas/error" }),
  });
  const operation = {
    operationId: method.toLowerCase() + path.replace(/\W+(\w)/g, (_, letter: string) => letter.toUpperCase()),
    summary,
    "x-least-role": role,
    responses: { 200: successOf(route), default: failure("Another error, which names its cause.") },
  };
  if (role === "anyone") return { ...operation, security: [] };
  const errors = Object.entries(ERRORS).map(([code, text]) => [
    ERROR_STATUS[code as ErrorCode],
    failure(text),
  ]);
  const hasBody = method === "POST" || method === "PUT";
  const key = method === "GET" ? [] : [{ $ref: "#/components/parameters/idempotencyKey" }];
  return {
    ...operation,
    parameters: [...(hasBody ? [] : parametersOf(route)), ...key],
    ...(hasBody && { requestBody: { content: json(jsonSchemaOf(route.request)) } }),
    responses: { ...operation.responses, ...Object.fromEntries(errors) },
  };
}

export function openApiDocument(routes: Route[]): Record<string, unknown> {
  const paths: Record<string, object> = {};
  for (const route of routes) {
    const path = `/v1${route.path.replace(/:(\w+)/g, "{$1}")}`;
    paths[path] = { ...paths[path], [route.method.toLowerCase()]: describe(route) };
  }
  const events = Object.entries(eventSchemas).map(([name, schema]) => [`${name}Event`, jsonSchemaOf(schema)]);
  return {
    openapi: "3.1.0",
    info: {
      title: "Surefoot",
      version: packageVersion(),
      description: "Units are metres, seconds and radians.",
    },
    security: [{ token: [] }],
    paths,
    components: {
      securitySchemes: { token: { type: "http", scheme: "bearer" } },
      parameters: {
        idempotencyKey: {
          name: "Idempotency-Key",
          in: "header",
          description: "A request that is sent again under the same key is not carried out again.",
          schema: { type: "string", pattern: KEY_FORM.source },
        },
      },
      schemas: { error: jsonSchemaOf(errorSchema), ...Object.fromEntries(events) },
    },
  };
}
