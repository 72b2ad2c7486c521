import assert from "node:assert/strict";
import { test } from "node:test";
import { z } from "zod";
import { servedHome } from "./http-rig.ts";

const ROLES = ["agent", "user", "operator"];

/** Written apart from the daemon's table, so that a role that is weakened there fails here. */
const LEAST_ROLES = {
  anyone: "POST stop",
  agent: `GET status, GET events, GET me, GET places, GET map, GET map/floor-plan, GET queue, GET wait,
    GET schedules,
    GET openapi.json, POST assess, POST ask, POST answer, POST pause`,
  user: `PUT me, GET explain, POST go, POST approve, POST decline, POST cancel, POST confirm, POST done,
    POST resume, POST dismiss, POST continue, POST arm, POST dock, POST unschedule, PUT clock`,
  operator: `POST place, POST charger, POST reload, PUT map, POST map/preview, GET journal,
    GET corrections, POST corrections, DELETE corrections/{id}, GET summary, PUT dock, DELETE dock,
    POST mapping, GET mapping, DELETE mapping, POST mapping/explore, POST mapping/attend, POST mapping/drive,
    POST mapping/marks, DELETE mapping/marks, GET mapping/review, POST mapping/save`,
};

function assertRefused({ status, body }, expected: number, cause: RegExp) {
  assert.equal(status, expected, JSON.stringify(body));
  assert.match(body.error.message, cause);
}

test("every route", async (t) => {
  const { as, stranger, calling, status, url, api } = await servedHome(t);
  const { body: document } = await (await as("reader", "agent"))("GET /v1/openapi.json");
  const routes = Object.entries(document.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, described]) => ({
      name: `${method.toUpperCase()} ${path.slice("/v1/".length)}`,
      line: `${method.toUpperCase()} ${path.replace("{id}", "x")}`,
      role: described["x-least-role"],
      hasBody: "requestBody" in described,
    })),
  );

  await t.test("has the role that it should", () => {
    const expected = Object.entries(LEAST_ROLES).flatMap(([role, names]) =>
      names.split(/,\s+/).map((name) => `${name}: ${role}`),
    );
    assert.deepEqual(routes.map(({ name, role }) => `${name}: ${role}`).sort(), expected.sort());
  });

  await t.test("is described well enough to check a real exchange against", async () => {
    const { requestBody, responses } = document.paths["/v1/ask"].post;
    const schemaOf = ({ content }) => z.fromJSONSchema(content["application/json"].schema);
    const request = schemaOf(requestBody).parse({ text: "go to the bed" });
    assert.equal(schemaOf(requestBody).safeParse({ text: 1 }).success, false);
    const { body: reply } = await (await as("asker", "agent"))("POST /v1/ask", request);
    assert.equal(schemaOf(responses[200]).parse(reply).outcome, "question");
    for (const [, path] of JSON.stringify(document).matchAll(/"\$ref":"#\/(.*?)"/g)) {
      assert.ok(
        path.split("/").reduce((part, key) => part?.[key], document),
        path,
      );
    }
  });

  const weaker = { agent: await as("agent", "agent"), user: await as("user", "user") };
  const newestEntry = () => api.call("log", { last: 1 });
  const before = await newestEntry();
  for (const { name, line, role, hasBody } of routes.filter((route) => route.role !== "anyone")) {
    await t.test(name, async () => {
      const body = hasBody ? {} : undefined;
      const entitled = await as(name, role);
      assertRefused(await stranger(line, body), 401, /token/);
      assertRefused(await calling("x".repeat(32))(line, body), 401, /token/);
      for (const weak of ROLES.slice(0, ROLES.indexOf(role))) {
        assertRefused(await weaker[weak](line, body), 403, /needs the role/);
      }

      const { port } = new URL(url);
      for (const origin of [
        "https://other.example",
        "null",
        "http://127.0.0.1:1",
        `http://localhost:${port}`,
      ]) {
        assertRefused(await entitled(line, body, { origin }), 403, /other web pages/);
      }
      const rebound = `other.example:${port}`;
      assertRefused(
        await entitled(line, body, { host: rebound, origin: `http://${rebound}` }),
        403,
        /http.hosts/,
      );

      if (!hasBody) return assertRefused(await entitled(`${line}?surplus=1`), 400, /surplus: unknown key/);
      assertRefused(await entitled(line, { surplus: 1 }), 400, /surplus: unknown key/);
      for (const bad of ["[]", "null", "7"]) assertRefused(await entitled(line, bad), 400, /top level/);
      for (const bad of ["{", Buffer.from([0x22, 0xff, 0x22])])
        assertRefused(await entitled(line, bad), 400, /JSON/);
      assertRefused(await entitled(line, "{}", { "content-length": 2 ** 26 }), 413, /larger than/);
    });
  }

  await t.test("did nothing for any of those requests", async () => {
    assert.deepEqual(await newestEntry(), before);
    assert.equal((await status()).state, "disarmed");
  });

  await t.test("POST stop works with no token, a bad one, a bad body, or from another page", async () => {
    const operator = await as("operator", "operator");
    for (const stop of [
      () => stranger("POST /v1/stop"),
      () => weaker.agent("POST /v1/stop", {}),
      () => calling("revoked")("POST /v1/stop", "{", { "idempotency-key": "not a key" }),
      () => stranger("POST /v1/stop?x", "{}", { "content-length": 2 ** 30 }),
      () => stranger("POST /v1/stop", "", { host: "other.example", origin: "https://another.example" }),
    ]) {
      assert.equal((await operator("POST /v1/arm")).body.armed, true);
      assert.deepEqual((await stop()).body, { stopped: true });
      assert.equal((await status()).state, "disarmed");
    }
  });
});
