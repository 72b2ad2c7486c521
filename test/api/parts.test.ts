import assert from "node:assert/strict";
import { once } from "node:events";
import { chmodSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { PassThrough } from "node:stream";
import { test } from "node:test";
import { addressesOf } from "../../daemon/api/http/addresses.ts";
import {
  EventStream,
  frameOf,
  LONGEST_STALL_S,
  MAX_UNREAD_BYTES,
} from "../../daemon/api/http/event-stream.ts";
import { KEYS_KEPT, KeyedRequests } from "../../daemon/api/http/idempotency.ts";
import { Connections, Listener } from "../../daemon/api/http/listener.ts";
import { RateLimit } from "../../daemon/api/rate-limit.ts";
import { sharingStops } from "../../daemon/api/stopper.ts";
import { Tokens } from "../../daemon/api/tokens.ts";
import { stateFolderAt } from "../../daemon/config/state-folder.ts";
import { scratchFolder } from "../support/built-daemon.ts";
import { eventually } from "../support/motion-process-rig.ts";

const stateFrame = (version: number) => frameOf("map", { id: `${version}`.padEnd(1000, ".") });

test("a client that lags is skipped, gets the newest state once it reads, and is cut off if it never does", async () => {
  const output = new PassThrough();
  const stream = new EventStream(output);
  for (let version = 0; version < 10_000; version++) stream.show(stateFrame(version));
  assert.ok(output.writableLength < 2 * output.writableHighWaterMark);
  await once(output.resume(), "drain");
  output.pause().read();
  for (const _ of [1, 2]) stream.show(stateFrame(9999));
  assert.equal(String(output.read()), stateFrame(9999).text);

  for (let version = 0; version < 1000; version++) stream.show(stateFrame(version));
  for (const nowS of [0, LONGEST_STALL_S]) stream.beat(frameOf("heartbeat", { atS: 0 }), nowS);
  assert.equal(output.destroyed, false);
  stream.beat(frameOf("heartbeat", { atS: 0 }), LONGEST_STALL_S + 1);
  assert.equal(output.destroyed, true);
});

test("notices are never skipped: a client that lets them pile up is cut off", () => {
  const output = new PassThrough();
  const stream = new EventStream(output);
  let told = 0;
  while (!output.destroyed && told < 1000) stream.tell(stateFrame(told++));
  assert.ok(output.destroyed && told * 1100 > MAX_UNREAD_BYTES);
});

test("a flood of stops shares one, which is sent after the last of them was asked for", async () => {
  let sent = 0;
  const stop = sharingStops(async () => {
    if (++sent === 1) throw new Error("no answer");
  });
  const [first, ...flood] = Array.from({ length: 1000 }, () => stop({ name: "x", role: "agent" }));
  assert.equal(sent, 1);
  await assert.rejects(first);
  await Promise.all(flood);
  assert.equal(sent, 2);
});

test("a rate allows its burst, then refills, for each key apart", () => {
  const limit = new RateLimit({ perS: 2, burst: 3 });
  const allowed = (key: string, nowS: number) => [1, 2, 3, 4, 5].filter(() => limit.allows(key, nowS)).length;
  assert.deepEqual([allowed("a", 0), allowed("b", 0), allowed("a", 1), allowed("a", 100)], [3, 3, 2, 3]);
});

test("a key is forgotten when its request fails, or once enough newer ones have come", async () => {
  const keyed = new KeyedRequests();
  await assert.rejects(keyed.once("key", "same", () => Promise.reject(new Error("failed"))));
  const answer = (key: string, value: number) => keyed.once(key, "same", async () => value);
  assert.deepEqual(await Promise.all([answer("key", 1), answer("key", 2)]), [1, 1]);
  for (let count = 0; count < KEYS_KEPT; count++) await answer(`${count}`, 0);
  assert.equal(await answer("key", 3), 3);
});

test("when its port is taken, the default address moves, and a configured one waits for it", async (t) => {
  const holder = createServer().listen(0, "127.0.0.1");
  await once(holder, "listening");
  const { port } = holder.address();
  const reports = [];
  const [moving, waiting] = [true, false].map((mayMove) => {
    const options = { address: `127.0.0.1:${port}`, mayMove, connections: new Connections() };
    return new Listener({ ...options, handle() {}, onOpen() {}, report: (line) => reports.push(line) });
  });
  t.after(() => Promise.all([moving.close(), waiting.close()]));
  await moving.open();
  await waiting.open();
  assert.notEqual(moving.bound().port, port);
  assert.equal(waiting.bound(), undefined);
  holder.close();
  await eventually("the port", () => waiting.bound()?.port === port);
  assert.match(reports.join("\n"), /is taken.*\n.*keeps trying.*EADDRINUSE.*\n.*now listens/);
});

test("a phone is given an address that it can reach, and none on loopback", () => {
  assert.deepEqual(addressesOf({ address: "::1", port: 9 }), { local: "http://[::1]:9/", network: [] });
  assert.deepEqual(addressesOf({ address: "192.0.2.7", port: 9 }).network, ["http://192.0.2.7:9/"]);
  const { local, network } = addressesOf({ address: "0.0.0.0", port: 9 });
  assert.equal(local, "http://127.0.0.1:9/");
  assert.doesNotMatch(network.join(), /\/\/(127\.|0\.)/);
});

test("the owner can have a place, so that the demo's console can say come here", (t) => {
  const tokens = new Tokens(stateFolderAt(scratchFolder(t)), assert.fail);
  tokens.setPlace({ name: "owner", role: "operator", place: "sofa" });
  assert.equal(tokens.holderOf(tokens.ownerToken).place, "sofa");
});

test("tokens fail closed", (t) => {
  const folder = stateFolderAt(scratchFolder(t));
  const tokens = new Tokens(folder, assert.fail);
  const { token } = tokens.pair({ name: "ann", role: "user" });
  mkdirSync(`${folder.tokens}.${process.pid}.tmp`);
  assert.throws(() => tokens.revoke("ann"), /only until the daemon restarts/);
  assert.equal(tokens.holderOf(token), undefined);

  rmSync(`${folder.tokens}.${process.pid}.tmp`, { recursive: true });
  const warnings: string[] = [];
  const reopened = () => new Tokens(folder, (line) => warnings.push(line));
  chmodSync(folder.ownerToken, 0o644);
  assert.equal(reopened().holderOf(tokens.ownerToken), undefined);
  writeFileSync(folder.ownerToken, "");
  assert.equal(reopened().holderOf(""), undefined);
  writeFileSync(folder.tokens, "[{");
  assert.equal(reopened().holderOf(token), undefined);
  assert.match(warnings.join("\n"), /new token.*\n.*new token.*\n.*tokens\.json/);
});
