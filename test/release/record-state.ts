// Has a built checkout of the release live through a morning with its own model, and saves what it stored.
// The fixtures stand for users' files, so they are never recorded again with a later version.
// Usage: node --import tsx test/release/record-state.ts CHECKOUT
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import Sqlite from "better-sqlite3";
import { send } from "../api/http-rig.ts";
import { STORED } from "./stored.ts";

const TEXT_FILES = [
  "surefoot.yaml",
  "home.json",
  "state/token",
  "state/tokens.json",
  "state/corrections.jsonl",
];

const support = (name: string) => import(join(resolve(process.argv[2]), "test/support", name));
const { installation } = await support("built-daemon.ts");
const { CONFIG, HOME_WALLS } = await support("home.ts");
const { eventually } = await support("motion-process-rig.ts");

function dump(file: string): string {
  const database = new Sqlite(file, { readonly: true });
  const lines = [`PRAGMA user_version = ${database.pragma("user_version", { simple: true })};`];
  const parts = database.prepare("SELECT * FROM sqlite_schema WHERE name NOT LIKE 'sqlite%'").all();
  for (const { type, name, sql } of parts) {
    lines.push(`${sql};`);
    if (type !== "table") continue;
    const values = database.pragma(`table_info(${name})`).map((column) => `quote(${column.name})`);
    const rows = database.prepare(`SELECT ${values} FROM ${name}`).raw().all();
    lines.push(...rows.map((row) => `INSERT INTO ${name} VALUES (${row.join(", ")});`));
  }
  return `${lines.join("\n")}\n`;
}

const undo = [];
const config = {
  robot: { ...CONFIG.robot, tray: true },
  policy: { home: { place: "coat_rack", idle_s: 30 }, queue: { expires_s: 300 } },
  // Or the entries would be pruned as the fixture ages.
  journal: { max_age_days: 36500 },
};
const home = await installation(
  { after: (step) => undo.push(step) },
  { config, map: { walls: HOME_WALLS }, model: true },
);
try {
  const { api, status, pair, url, child, ended } = await home.start();
  const tokens = { ana: await pair("ana", "user", "desk"), ben: await pair("ben", "user", "stove") };
  const until = (what: string, holds) => eventually(what, async () => holds(await status()), 200);
  const ask = async (name: string, text: string, outcome: string, approve = true) => {
    const { body } = await send(url, "POST /v1/ask", { token: tokens[name], body: { text, approve } });
    assert.equal(body.outcome, outcome, JSON.stringify(body));
    return body;
  };
  await api.call("arm", {});

  const corrected = await ask("ana", "go to the snug", "rejected");
  await api.call("correct", { id: corrected.id, placeId: "sofa" });
  await api.call("place", { id: "tv", available: false });
  const refused = await ask("ben", "go to the tv", "refused");
  const question = await ask("ben", "go to the bed", "question");
  const answer = { id: question.id, option: "guest_bed" };
  const { proposal } = (await send(url, "POST /v1/answer", { token: tokens.ben, body: answer })).body;
  await api.call("decline", { id: proposal.id });

  const carried = await ask("ana", "take the book from the sofa to the coffee table", "started");
  for (const stopId of carried.plan) {
    await until("the wait", ({ trip }) => trip?.waiting?.stop.id === stopId);
    await api.call("done", {});
  }
  const { trip: wentHome } = await eventually(
    "the trip home",
    async () => {
      const now = await status();
      return now.trip?.homing && now;
    },
    200,
  );
  assert.equal((await api.call("wait", { id: wentHome.id })).outcome, "completed");

  const cutShort = await ask("ana", "go to the sofa, then the desk", "started");
  const queued = await ask("ben", "go to the fridge", "queued");
  const queuedLoad = await ask("ben", "take the milk from the fridge to the stove", "queued");
  await until("the first stop", ({ trip }) => trip.remaining.length === 1);
  await sleep(2000);
  await home.cli("stop");
  const { pose } = await until("the stop", (now) => now.state === "disarmed").then(status);
  child.kill("SIGTERM");
  await ended;

  const instructions = { corrected, refused, question, carried, wentHome, cutShort, queued, queuedLoad };
  const ids = Object.fromEntries(Object.entries(instructions).map(([name, { id }]) => [name, id]));
  const files = {
    ...Object.fromEntries(TEXT_FILES.map((name) => [name, readFileSync(join(home.folder, name), "utf8")])),
    "state/journal.sql": dump(join(home.stateFolder, "journal.sqlite")),
    "known.json": `${JSON.stringify({ tokens, ids, pose }, null, 2)}\n`,
  };
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(STORED, name)), { recursive: true });
    writeFileSync(
      join(STORED, name),
      text.replaceAll(home.folder, "/srv/surefoot").replaceAll(homedir(), "/home/robot"),
    );
  }
} finally {
  for (const step of undo) await step();
}
