import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { z } from "zod";
import { OPERATIONS } from "../../daemon/api/operations/table.ts";
import { configSchema } from "../../daemon/config/config.ts";
import { packageFile } from "../../daemon/platform/package-root.ts";
import { commandFacts, configFacts, exportFacts } from "./declared.ts";
import { breaks, factsOfSchema, factsOfText, factsOfValue } from "./facts.ts";
import { tour } from "./tour.ts";

const CHECKOUT = packageFile(".");

/** The differences that are meant. */
const MEANT = [
  // The speed control learns the motors, so a config without the key still drives at the speed asked for.
  /^gone: config\.driver\(firmata\)\.full_power_mps: by default/,
  // No map reaches further than this.
  /^new: config\.driver\(simulator\)\.start\.[xy]: at (least -|most )100000$/,
  // The daemon always refused such ids, and now the tool says so.
  /^new: mcp answer <- \.(id|option): at (least 1|most 200)$/,
  // A user is still refused, unless `policy.arming.users` is on.
  /^gone: (POST \/v1\/|socket )arm: least role operator$/,
];

function assertKept(name: string, today: string[]) {
  const released = factsOfText(
    readFileSync(packageFile(`test/release/fixtures/interface/${name}.txt`), "utf8"),
  );
  assert.ok(released.length > 0);
  assert.deepEqual(
    breaks(released, today).filter((line) => !MEANT.some((meant) => meant.test(line))),
    [],
  );
}

test("a field that goes or a limit that tightens is a break, and an addition is none", () => {
  const request = (maximum: number, required: string[]) =>
    factsOfSchema("ask", { type: "object", required, properties: { n: { type: "number", maximum } } }, "in");
  assert.deepEqual(breaks(request(5, ["n"]), request(6, [])), []);
  assert.deepEqual(breaks(request(5, []), request(4, ["n"])), ["new: ask: needs n", "new: ask.n: at most 4"]);
  const reply = factsOfValue("ask", { id: "a" });
  assert.deepEqual(breaks(reply, factsOfValue("ask", { id: "b", more: 1 })), []);
  assert.deepEqual(breaks(reply, factsOfValue("ask", { id: 1 })), ["gone: ask.id: string"]);
});

test("the release's commands and flags are all there", async () =>
  assertKept("commands", await commandFacts(CHECKOUT)));

test("the release's exports are all there", async () => assertKept("exports", await exportFacts(CHECKOUT)));

test("the release's config keys keep their defaults and their range", () =>
  assertKept("config", configFacts(configSchema)));

test("a daemon that is used as the release was", async (t) => {
  const { facts, replies, openApi } = await tour(t, CHECKOUT);
  await t.test("has its routes, with their roles and fields", () => assertKept("routes", facts.routes));
  await t.test("has its socket operations and MCP tools", () => assertKept("operations", facts.operations));
  await t.test("sends every field that it sent", () => assertKept("sent", facts.sent));

  await t.test("sends nothing that its OpenAPI document, or for the socket its table, leaves out", () => {
    const declared = (name: string) => {
      const [way, what, status = "200"] = name.split(" ");
      if (way === "event") return openApi.components.schemas[`${what}Event`];
      if (way === "socket" && OPERATIONS[what].reply instanceof z.ZodVoid) return { type: "null" };
      if (way === "socket") return z.toJSONSchema(OPERATIONS[what].reply, { io: "input" });
      if (status !== "200") return openApi.components.schemas.error;
      return openApi.paths[what][way.toLowerCase()].responses[200].content["application/json"].schema;
    };
    const closed = (_, part) => (part?.type === "object" ? { additionalProperties: false, ...part } : part);
    const schemas = new Map();
    for (const [name, reply] of replies.filter(([name]) => !/^(mcp|surefoot) /.test(name))) {
      if (!schemas.has(name))
        schemas.set(name, z.fromJSONSchema(JSON.parse(JSON.stringify(declared(name), closed))));
      const { error } = schemas.get(name).safeParse(reply);
      assert.ok(!error, `${name}: ${error}`);
    }
    const [, status] = replies.find(([name]) => name === "GET /v1/status");
    assert.equal(
      schemas.get("GET /v1/status").safeParse({ ...status, board: { ...status.board, more: 1 } }).success,
      false,
    );
  });
});
