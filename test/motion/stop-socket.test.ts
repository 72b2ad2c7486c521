import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { requestStop, serveStops } from "../../daemon/motion/stop-socket.ts";

function socketPath(t, subfolder = "") {
  const folder = mkdtempSync(join(tmpdir(), "surefoot-stop-"));
  t.after(() => rmSync(folder, { recursive: true, force: true }));
  mkdirSync(join(folder, subfolder), { recursive: true });
  return join(folder, subfolder, "stop.sock");
}

async function serve(t, path: string) {
  const heard: string[] = [];
  const server = await serveStops(path, (detail) => heard.push(detail));
  t.after(() => server.close());
  return heard;
}

test("a stop gets through in a folder too deep for a socket address, over a stale file", async (t) => {
  const path = socketPath(t, "deep ".repeat(30));
  writeFileSync(path, "");
  const heard = await serve(t, path);
  await requestStop(path, "first\x1bline");
  await requestStop(path, "");
  assert.deepEqual(heard, ["first line", "A stop was requested."]);
});

test("a second listener is refused without stopping the first one's robot", async (t) => {
  const path = socketPath(t);
  const heard = await serve(t, path);
  await assert.rejects(serve(t, path), /Another daemon/);
  await requestStop(path, "only this");
  assert.deepEqual(heard, ["only this"]);
});

test("a stop that nobody confirms is an error", async (t) => {
  const path = socketPath(t);
  await assert.rejects(requestStop(path, "test"), { code: "ENOENT" });
  const mute = createServer((client) => client.resume());
  await once(mute.listen(path), "listening");
  t.after(() => mute.close());
  await assert.rejects(requestStop(path, "test"), /did not confirm/);
});
