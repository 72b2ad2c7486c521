import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdirSync, statSync } from "node:fs";
import { createConnection } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { connect } from "../../daemon/api/socket/client.ts";
import { performerOn, serve } from "../../daemon/api/socket/server.ts";
import { parseLines, scratchFolder } from "../support/built-daemon.ts";
import { armedHome } from "../support/home.ts";
import { eventually } from "../support/motion-process-rig.ts";

async function served(t, subfolder = ".") {
  const folder = join(scratchFolder(t), subfolder);
  mkdirSync(folder, { recursive: true });
  const path = join(folder, "api.sock");
  const home = await armedHome();
  const server = await serve(path, performerOn({ supervisor: home.supervisor }));
  t.after(() => server.close());
  return { ...home, path };
}

test("every bad line gets an error that names the cause, and the connection goes on", async (t) => {
  const { path, movesWithin } = await served(t);
  const calls = [
    { call: 1, operation: "constructor" },
    { call: 2, operation: "ask", request: { text: "go to the sofa", approve: "yes" } },
    { call: 3, operation: "ask", request: { text: "go to the sofa", approve: true, maxSpeedMps: 9 } },
    { call: 4, operation: "arm", request: { pose: { x: null, y: 0, heading: 0 } } },
    { call: 5, operation: "status" },
  ];
  const socket = createConnection(path).end(
    `not json\n${calls.map((call) => `${JSON.stringify(call)}\n`).join("")}`,
  );
  const answers = new Map(
    parseLines((await socket.toArray()).join("")).map((answer) => [answer.call, answer]),
  );
  for (const [call, cause] of [
    [null, /JSON/],
    [1, /no operation/],
    [2, /approve/],
    [3, /maxSpeedMps: unknown key/],
    [4, /pose\.x/],
  ]) {
    assert.match(answers.get(call).error, cause);
    assert.equal(answers.get(call).badInput, true);
  }
  assert.equal(answers.get(5).result.state, "idle");
  assert.equal(movesWithin(1), false);
});

test("an endless line loses its connection, and a very long text is refused without being journalled", async (t) => {
  const { path, rows } = await served(t);
  const socket = createConnection(path).on("error", () => {});
  socket.write("x".repeat(2 ** 21));
  await once(socket.resume(), "close").catch(() => {});
  const client = await connect(path);
  assert.equal((await client.call("ask", { text: "go ".repeat(10_000) })).refusal.check, "length");
  assert.deepEqual(rows("instruction"), []);
});

test("the socket is closed to other users, and works in a folder too deep for a socket's address", async (t) => {
  const { path } = await served(t, "deep/".repeat(30));
  assert.equal(statSync(path).mode & 0o007, 0);
  assert.equal((await (await connect(path)).call("status", {})).state, "idle");
});

test("a client gives up on a silent daemon, but not for an operation that is declared slow", async (t) => {
  const path = join(scratchFolder(t), "api.sock");
  const answers = [];
  const server = await serve(path, () => new Promise((resolve) => answers.push(resolve)));
  t.after(() => server.close());
  const client = await connect(path);
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const [slow, quick] = [client.call("wait", { id: "a" }), client.call("status", {})];
  t.mock.timers.tick(5000);
  t.mock.timers.reset();
  await assert.rejects(quick, /may be frozen/);
  await eventually("the request", () => answers[0]);
  answers[0]("late");
  assert.equal(await slow, "late");
});
