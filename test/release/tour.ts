// Uses every operation of a built checkout's daemon, by every way in, and keeps what it sends.
import assert from "node:assert/strict";
import { createConnection } from "node:net";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { send } from "../api/http-rig.ts";
import { eventually } from "../support/motion-process-rig.ts";
import { openApiFacts, runCommands } from "./declared.ts";
import { factsOfSchema, factsOfValue } from "./facts.ts";

/** The stops are a few steps apart, since the robot drives in real time. */
const MAP = {
  rooms: [{ id: "den", type: "Den", objects: ["sofa", "desk", "red_bed", "blue_bed", "tv"] }],
  objects: [
    { id: "sofa", type: "sofa", position: { x: 0.7, y: 0 } },
    { id: "desk", type: "desk", position: { x: 0.9, y: 0 } },
    { id: "red_bed", type: "bed", position: { x: 9, y: 0 }, properties: [{ name: "color", value: "red" }] },
    { id: "blue_bed", type: "bed", position: { x: 9, y: 3 }, properties: [{ name: "color", value: "blue" }] },
    { id: "tv", type: "tv", position: { x: 12, y: 0 } },
  ],
  zones: [
    {
      id: "rug",
      kind: "keepout",
      outline: [
        { x: 0, y: 5 },
        { x: 1, y: 5 },
        { x: 1, y: 6 },
      ],
    },
  ],
};
const SENTENCES = [
  ...["sofa", "bed", "tv", "piano"].map((name) => `go: go to [1 the {${name}}]`),
  "carry: take the {aside=book} from [1 the {sofa}] to [2 the {tv}]",
];
const FLOOR_PLAN = {
  yaml: "image: x.pgm\nresolution: 0.5\norigin: [-5, -5, 0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196",
  image: Buffer.concat([Buffer.from("P5 40 30 255\n"), Buffer.alloc(40 * 30, 254)]).toString("base64"),
};
const SOCKET_ONLY = ["pair", "tokens", "revoke", "feed", "scan", "log"];
const READS = ["status", "wait", "places", "explain", "corrections", "summary"];

/** One of each errand and reply. `call` takes an operation's name and its request. */
async function drive(call) {
  const until = (what: string, holds) => eventually(what, async () => holds(await call("status", {})));
  const expect = async (outcome: string, name: string, request) => {
    const reply = await call(name, request);
    assert.equal(reply.outcome, outcome, JSON.stringify(reply));
    return reply;
  };
  await expect("refused", "ask", { text: "go to the tv" });
  await call("charger", { pluggedIn: true });
  await call("status", {});
  await call("charger", { pluggedIn: false });
  await call("arm", { pose: { x: 0, y: 0, heading: 0 } });
  await call("assess", { text: "go to the bed" });
  const question = await expect("question", "ask", { text: "go to the bed" });
  await call("status", {});
  const { proposal } = await expect("proposed", "answer", {
    id: question.id,
    option: "red_bed",
    approve: false,
  });
  await call("status", {});
  await call("decline", { id: proposal.id });
  await expect("not-driven", "wait", { id: question.id });
  await call("answer", { id: (await call("ask", { text: "go to the bed" })).id, yes: false });

  const carrying = await expect("proposed", "ask", { text: "take the book from the sofa to the tv" });
  await expect("started", "approve", { id: carrying.proposal.id });
  const queued = await expect("queued", "ask", { text: "go to the sofa", approve: true });
  await until("the first stop", ({ trip }) => trip.waiting);
  await call("done", { id: carrying.id });
  await until("the second leg", ({ trip }) => trip.route.length > 0);
  await call("place", { id: "tv", available: false });
  await expect("stopped", "wait", { id: carrying.id });
  await until("standstill", ({ speedMps, state }) => speedMps === 0 && state === "disarmed");
  await call("explain", { id: carrying.id });
  await call("place", { id: "tv", available: true });
  await eventually("the arming", async () => (await call("arm", {})).armed);
  await expect("started", "resume", { approve: true });
  await expect("queued", "confirm", { id: queued.id });
  await call("cancel", { id: queued.id });
  await call("cancel", {});

  const unknown = await expect("rejected", "ask", { text: "go to the piano" });
  await call("correct", { id: unknown.id, placeId: "desk" });
  await call("corrections", {});
  await call("uncorrect", { id: unknown.id });
  await call("stop", { detail: "the tour is over" });
  for (const name of ["reload", "places", "summary"]) await call(name, {});
}

async function tourHttp({ url, pair }, heard) {
  const token = await pair("olga", "operator", "desk");
  const http = async (line: string, body?, { query = "", headers = {}, status = 200 } = {}) => {
    const [method, path] = line.split(" ");
    const filled = `${method} /v1${path.replace("{id}", body?.id)}${query}`;
    const answer = await send(url, filled, { token, body: method === "DELETE" ? undefined : body, headers });
    assert.equal(answer.status, status, `${filled}: ${JSON.stringify(answer.body)}`);
    if (answer.body) heard(`${method} /v1${path}${status === 200 ? "" : ` ${status}`}`, answer.body);
    return answer.body ?? answer;
  };
  const stream = await http("GET /events");
  await drive(async (name, request) => {
    if (name === "correct") return http("POST /corrections", request);
    if (name === "uncorrect") return http("DELETE /corrections/{id}", request);
    if (!READS.includes(name)) {
      const reply = await http(`POST /${name}`, request);
      if (reply.outcome === "queued") await http("GET /queue");
      return reply;
    }
    // Under the rate that a token may read at.
    await new Promise((resolve) => setTimeout(resolve, 20));
    return http(`GET /${name}`, undefined, { query: `?${new URLSearchParams(request)}` });
  });
  for (let sent = 0; sent < 2; sent++)
    await http("POST /ask", { text: "go to the piano" }, { headers: { "idempotency-key": "once" } });
  await http("POST /ask", {}, { status: 400 });
  await http("PUT /me", { place: "sofa" });
  await http("GET /me");
  await http("GET /journal", undefined, { query: "?type=stop,instruction&text=e" });
  await http("POST /map/preview", FLOOR_PLAN);
  const edits = [{ op: "add-alias", id: "sofa", text: "couch" }];
  await http("PUT /map", { baseMapId: (await http("GET /map")).id, edits, floorPlan: FLOOR_PLAN });
  await http("GET /map");
  await http("GET /map/floor-plan");
  // A state can be skipped, so only the first is sure to come.
  for (const name of ["status", "map", "journal", "heartbeat"]) heard(`event ${name}`, stream.heard(name)[0]);
  for (const notice of stream.heard("notice")) heard("event notice", notice);
  stream.close();
  return (await send(url, "GET /v1/openapi.json", { token })).body;
}

async function tourMcp(checkout: string, configFile: string, heard): Promise<string[]> {
  const client = new Client({ name: "tour", version: "0" });
  const args = [join(checkout, "dist/daemon/cli/main.js"), "mcp", "--config", configFile];
  await client.connect(new StdioClientTransport({ command: process.execPath, args }));
  try {
    const call = async (name: string, given = {}) =>
      heard(`mcp ${name}`, (await client.callTool({ name, arguments: given })).structuredContent);
    const { id } = await call("ask", { text: "go to the bed" });
    await call("answer", { id, option: "red_bed" });
    await call("assess", { text: "go to the sofa" });
    for (const name of ["status", "places", "stop"]) await call(name);
    return (await client.listTools()).tools.flatMap(({ name, inputSchema, annotations }) => [
      ...Object.entries(annotations).map(([hint, value]) => `mcp ${name}: ${hint} ${value}`),
      ...factsOfSchema(`mcp ${name} <- `, inputSchema, "in"),
    ]);
  } finally {
    await client.close();
  }
}

async function tourCommands(checkout: string, configFile: string, heard) {
  const lines = [
    ...["arm --at 0,0,0", "status", "place tv available", "charger unplugged", "reload", "cancel"],
    ...["pair kim", "tokens", "revoke kim", "summary", "replay", "map list", "map check", "stop"],
  ];
  const args = lines.map((line) => [...line.split(" "), "--json", "--config", configFile]);
  const outputs = await runCommands(checkout, args);
  for (const [index, line] of lines.entries()) heard(`surefoot ${line}`, JSON.parse(outputs[index]));
}

/** The role is checked first, so a bad request that is called bad has got past it. */
async function leastRole(connectAs, name: string): Promise<string> {
  for (const role of ["agent", "user", "operator"]) {
    const api = await connectAs({ name: "probe", role });
    const error = await api.call(name, { surplus: 1 }).catch((thrown) => thrown);
    api.close();
    if (!/^Only /.test(error.message)) return role;
  }
}

/** Gives the facts, and each reply under the name of what was called. */
export async function tour(t, checkout: string) {
  const support = (name: string) => import(join(checkout, "test/support", name));
  const { installation } = await support("built-daemon.ts");
  const { scripted } = await support("scripted-evidence.ts");
  const { CONFIG, HOME_WALLS } = await support("home.ts");
  const replies = [];
  const heard = (name: string, reply) => {
    replies.push([name, reply]);
    return reply;
  };
  const onSocket = (api) => async (name: string, request) =>
    heard(`socket ${name}`, await api.call(name, request));

  const home = await installation(t, { config: { robot: { ...CONFIG.robot, tray: true } }, map: MAP });
  const readings = SENTENCES.map(scripted).map(({ text, evidence }) => [text, evidence]);
  home.write("readings.json", JSON.stringify(readings));
  const daemon = await home.start();
  const call = onSocket(daemon.api);
  await drive(call);
  await call("pair", { name: "ana", role: "user", place: "desk" });
  await call("tokens", {});
  await call("revoke", { name: "ana" });
  await call("ask", { text: "go to the piano", requestId: "once" });
  await call("log", { last: 500 });
  await call("log", { type: "stop", types: ["stop"], id: "x", text: "x", before: 9 });
  await call("explain", { seq: 1 });
  await call("summary", { day: "2026-03-31" });
  await call("arm", {});
  const mcp = await tourMcp(checkout, home.configFile, heard);
  await tourCommands(checkout, home.configFile, heard);
  const openApi = await tourHttp(daemon, heard);

  const operations = new Set([
    ...SOCKET_ONLY,
    ...replies.flatMap(([name]) => /^socket (.*)/.exec(name)?.[1] ?? []),
  ]);
  const connectAs = (caller) => new daemon.api.constructor(createConnection(home.socket), caller);
  const roles = [];
  for (const name of operations) roles.push(`socket ${name}: least role ${await leastRole(connectAs, name)}`);
  daemon.child.kill("SIGTERM");

  const sensing = await installation(t, {
    config: { lidar: { kind: "simulator" }, inputs: { bumper: {} } },
    map: { walls: HOME_WALLS },
  });
  const callSensing = onSocket((await sensing.start()).api);
  await eventually("the lidar", async () => (await callSensing("scan", {})).state !== "blind");
  await callSensing("arm", {});
  await callSensing("feed", { source: "bumper", pressed: false, measuredAtS: 0 });
  await eventually("a scan", async () => (await callSensing("scan", {}))?.pose);
  await callSensing("status", {});

  const sent = replies.flatMap(([name, reply]) => factsOfValue(`${name} -> `, reply));
  return { replies, openApi, facts: { sent, operations: [...roles, ...mcp], routes: openApiFacts(openApi) } };
}
