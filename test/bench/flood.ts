// The built daemon with its model, on a plan of 100 m by 100 m with 2,000 places and a journal of 500,000 entries.
// It starts cold, and then drives under a flood of hard requests, map edits, searches and summaries.
//   npm run bench:flood [-- SECONDS]
// Prints JSON, and exits with 1 if a figure misses its target.
import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { readJournal } from "../../daemon/journal/reader.ts";
import { monotonicS } from "../../daemon/platform/clock.ts";
import { packageFile } from "../../daemon/platform/package-root.ts";
import { send } from "../api/http-rig.ts";
import { installation } from "../support/built-daemon.ts";
import { keepOut } from "../support/home.ts";
import { largeSite, writeFloorPlan } from "../support/large-site.ts";
import { eventually } from "../support/motion-process-rig.ts";
import { fillJournal } from "./full-journal.ts";
import { report } from "./stop-timing.ts";

/** The first two are the unit's own limits. */
const TARGETS = { startS: 180, memoryMb: 1024, stallMs: 50, bindingMs: 500 };
const UNIT = readFileSync(packageFile("systemd/surefoot.service"), "utf8");
const ENTRIES = 500_000;
const ASKERS = 4;
/** Requests wait for each edit's tables, so with no pause none would be planned. */
const EDIT_PAUSE_S = 15;
const TRIPS = [
  "go to room 215, then room 30, then room 190, then room 5, then room 222, then room 100, then room 17, then room 160",
  "go to room 207, avoiding room 104",
];
const REQUESTS = [
  ...TRIPS,
  "go to the nearest printer",
  "go to room 150, then room 12, then room 201, avoiding room 60",
  "go to the desk",
  "visit every kitchen",
  "go to the plant nearest to room 180",
  "go to all the chairs",
  "go to the piano",
];

function familyOf(pid: number): number[] {
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").split(" ").filter(Boolean);
  return [pid, ...children.map(Number)];
}

/** `residentMb` counts the pages of Node's own program again in each process. `memoryMb` counts them once, as the unit does. */
function memoryOf(pid: number) {
  const ownCommand = readFileSync(`/proc/${pid}/cmdline`, "utf8");
  const sizes = familyOf(pid).flatMap((member) => {
    try {
      const [command, status] = ["cmdline", "status"].map((name) =>
        readFileSync(`/proc/${member}/${name}`, "utf8"),
      );
      // Between its fork and its exec, a child has no pages but its parent's.
      if (member !== pid && command === ownCommand) return [];
      const mb = (field: string) => Number(new RegExp(`${field}:\\s+(\\d+)`).exec(status)[1]) / 1024;
      const name = /\0(the [^\0]+)\0$|(\w+)(?:\/process)?\/main\.js/.exec(
        command.replace(/^.*(?=\0the )/s, ""),
      );
      return { name: name[1] ?? name[2], ownMb: mb("RssAnon") + mb("RssShmem"), fileMb: mb("RssFile") };
    } catch {
      // It has just ended.
      return [];
    }
  });
  const sum = (values: number[]) => Math.round(values.reduce((total, value) => total + value, 0));
  // The model's process has its weights mapped beside Node. The supervisor has Node and SQLite.
  const files = sizes.filter(({ name }) => ["models", "cli"].includes(name)).map(({ fileMb }) => fileMb);
  return {
    memoryMb: sum([...sizes.map(({ ownMb }) => ownMb), ...files]),
    residentMb: sum(sizes.map(({ ownMb, fileMb }) => ownMb + fileMb)),
    ownMb: sizes.map(({ name, ownMb }) => `${name}: ${Math.round(ownMb)}`),
  };
}

/** Gives the function that ends the watch, and gives the peak. The daemon is this process's only child. */
function watchMemory() {
  let peak = { memoryMb: 0 };
  const timer = setInterval(() => {
    const isDaemon = (pid: number) => readFileSync(`/proc/${pid}/cmdline`, "utf8").includes("cli/main.js");
    const daemon = familyOf(process.pid).slice(1).find(isDaemon);
    const now = daemon && memoryOf(daemon);
    if (now?.memoryMb > peak.memoryMb) peak = now;
  }, 50).unref();
  return () => clearInterval(timer) ?? peak;
}

async function largeInstallation(owner) {
  const { document, grid, start } = largeSite();
  const config = { driver: { kind: "simulator", start }, journal: { max_size_mb: 2000 } };
  const site = await installation(owner, { model: true, config });
  site.write(
    "home.json",
    JSON.stringify({ floor_plan: writeFloorPlan(site.folder, grid), ...document }, null, 2),
  );
  mkdirSync(site.stateFolder);
  const journalFile = join(site.stateFolder, "journal.sqlite");
  return { ...site, journalFile, oldId: await fillJournal(journalFile, ENTRIES) };
}

/** Approves the trip, and says yes if it is asked whether that is what was meant. */
async function order(api, text: string) {
  const reply = await api.call("ask", { text, approve: true });
  const isYesOrNo = reply.outcome === "question" && !reply.options?.length;
  return isYesOrNo ? api.call("answer", { id: reply.id, yes: true, approve: true }) : reply;
}

/** Each kind of client repeats its requests until `untilS`. Gives how often each answer came. */
async function flood({ url, pair, api, status, oldId }, untilS: number) {
  const answers = {};
  const count = (kind: string) => Object.assign(answers, { [kind]: (answers[kind] ?? 0) + 1 });
  const repeat = async (pauseS: number, step: (round: number) => Promise<unknown>) => {
    for (let round = 0; monotonicS() < untilS; await sleep(pauseS * 1000)) await step(round++);
  };
  const token = await pair("olga", "operator");
  const stream = await send(url, "GET /v1/events", { token });
  const asker = async (_, index: number) => {
    const own = await pair(`asker ${index}`, "user");
    await repeat(0.2, async (round) => {
      const text = REQUESTS[(2 * index + round) % REQUESTS.length];
      let { body } = await send(url, "POST /v1/ask", { token: own, body: { text } });
      if (body.outcome === "question" && !body.options?.length)
        ({ body } = await send(url, "POST /v1/answer", { token: own, body: { id: body.id, yes: true } }));
      count(`${text}: ${body.error?.code ?? body.refusal?.check ?? body.outcome}`);
    });
  };
  const reader = (paths: string[]) =>
    repeat(0.2, async (round) => {
      const path = paths[round % paths.length];
      count(`${path}: ${(await send(url, `GET /v1/${path}`, { token })).status}`);
    });
  const edits = (round: number, { rooms, objects: [moved, ...others], ...rest }) => [
    // As the console saves: the whole map.
    {
      op: "replace",
      document: {
        ...rest,
        rooms,
        objects: [{ ...moved, position: { x: 4 + round / 100, y: 1 } }, ...others],
      },
    },
    { op: "add-zone", zone: keepOut(`spill ${round}`, 20 + round / 10, 97, 20.5 + round / 10, 97.5) },
    { op: "add-object", name: `crate ${round}`, position: { x: 40 + round / 10, y: 92.5 } },
    { op: "add-wall", wall: { id: `screen ${round}`, points: [60, 61].map((x) => ({ x, y: 99 })) } },
  ];
  const save = async (round: number) => {
    const { id: baseMapId, document } = (await send(url, "GET /v1/map", { token })).body;
    const edit = edits(round, document)[round % 4];
    const saved = await send(url, "PUT /v1/map", { token, body: { baseMapId, edits: [edit] } });
    count(`${edit.op}: ${saved.status} ${saved.body.trip}`);
  };
  await Promise.all([
    ...Array.from({ length: ASKERS }, asker),
    reader([
      "summary",
      "journal?text=nowhere",
      "journal?type=permit,proposal&limit=200",
      `explain?id=${oldId}`,
    ]),
    reader(["map", "places", "map/floor-plan", "status"]),
    repeat(0, async (round) => {
      // The next long trip is queued and approved, and then takes over.
      const { id } = (await status()).trip ?? {};
      const { outcome, refusal } = await order(api, TRIPS[(round + 1) % 2]);
      count(`the next trip: ${refusal?.check ?? outcome}`);
      if (outcome === "queued") await api.call("cancel", { id });
      await sleep(EDIT_PAUSE_S * 1000);
      // The second edit comes as soon as the first is in force, while that is still being checked.
      const { mapId } = await status();
      const first = save(2 * round);
      const isInForce = (now) => now.mapId !== mapId && !now.mapUpdate;
      await eventually("the edit", () => sleep(100).then(status).then(isInForce), TARGETS.startS);
      await Promise.all([first, save(2 * round + 1)]);
    }),
  ]);
  stream.close();
  return Object.fromEntries(Object.entries(answers).sort());
}

/** From the request that saves a zone over the trip's goal, until the daemon says that it has stopped. */
async function timeBindingMs({ url, pair, status }): Promise<number> {
  const token = await pair("otto", "operator");
  const { mapId, trip } = await eventually(
    "a trip",
    () => status().then((now) => now.speedMps > 0 && now),
    60,
  );
  const { x, y } = trip.route.at(-1);
  const edits = [{ op: "add-zone", zone: keepOut("goal", x - 0.5, y - 0.5, x + 0.5, y + 0.5) }];
  const askedAtS = monotonicS();
  const saving = send(url, "PUT /v1/map", { token, body: { baseMapId: mapId, edits } });
  await eventually("the stop", async () => (await status()).stop?.cause === "keep-out");
  const tookMs = Math.round(1000 * (monotonicS() - askedAtS));
  await saving;
  return tookMs;
}

/** What stopped, held or rerouted a trip since `fromSeq`, and how long the robot drove. */
function tripsSince(journalFile: string, fromSeq: number) {
  const journal = readJournal(journalFile);
  const rows = [...journal.rows({ fromSeq, types: ["stop", "hold", "permit", "trip-ended", "progress"] })];
  journal.close();
  const permits = rows.filter(({ type }) => type === "permit").map(({ id }) => id);
  const isFault = ({ type, outcome }) => ["stop", "hold"].includes(type) || outcome === "gave-up";
  return {
    trips: new Set(permits).size,
    drivenS: rows.filter(({ type }) => type === "progress").length,
    disturbances: [
      ...rows.filter(isFault).map((row) => `${row.type}: ${row.detail ?? row.reason}`),
      ...permits.filter((id, index) => permits.indexOf(id) < index).map((id) => `${id} was planned again`),
    ],
  };
}

async function measure(owner, seconds: number) {
  const site = await largeInstallation(owner);
  const journalMb = Math.round(statSync(site.journalFile).size / 2 ** 20);
  const stallsFile = join(site.folder, "stalls.json");
  const probe = new URL("./stall-probe.mjs", import.meta.url);
  Object.assign(process.env, {
    NODE_OPTIONS: `${process.env.NODE_OPTIONS ?? ""} --import=${probe}`,
    STALLS_FILE: stallsFile,
    ...Object.fromEntries([...UNIT.matchAll(/^Environment=(\w+)=(.*)$/gm)].map((match) => match.slice(1))),
  });
  const [peakMemory, startedAtS] = [watchMemory(), monotonicS()];
  const daemon = { ...site, ...(await site.start(TARGETS.startS)) };
  const startS = Math.round(monotonicS() - startedAtS);
  const { api, child, status } = daemon;
  assert.equal((await status()).model.state, "ready");
  const idle = memoryOf(child.pid);
  child.kill("SIGUSR2");
  // It prunes while it is parked.
  await sleep(5000);

  const [{ seq }] = await api.call("log", { last: 1 });
  assert.ok((await api.call("arm", {})).armed);
  const reply = await order(api, TRIPS[0]);
  assert.equal(reply.outcome, "started", reply.answer);
  const fromS = monotonicS();
  const answers = await flood(daemon, fromS + seconds);
  const floodS = Math.round(monotonicS() - fromS);
  const trips = tripsSince(site.journalFile, seq);
  const bindingMs = trips.disturbances.length === 0 ? await timeBindingMs(daemon) : null;

  child.kill("SIGUSR2");
  await eventually("the stalls", () => existsSync(stallsFile) && status());
  const gaps = JSON.parse(readFileSync(stallsFile, "utf8"));
  const longest = (key: string) =>
    gaps
      .map((gap) => Math.round(gap[key]))
      .sort((a, b) => b - a)
      .slice(0, 5)
      .join();
  // `own` is the wall time without the waits for a processor, which other programs cause too.
  const longestStallsMs = { wall: longest("wallMs"), own: longest("ownMs"), cpu: longest("cpuMs") };
  return {
    journalMb,
    startS,
    idle,
    peak: peakMemory(),
    floodS,
    ...trips,
    bindingMs,
    longestStallsMs,
    answers,
  };
}

await report(
  100,
  measure,
  ({ startS, peak, floodS, drivenS, disturbances, bindingMs, longestStallsMs, answers }) =>
    startS < TARGETS.startS &&
    peak.memoryMb < TARGETS.memoryMb &&
    disturbances.length === 0 &&
    drivenS > 0.8 * floodS &&
    [...TRIPS.map((text) => `${text}: proposed`), "the next trip: queued"].every(
      (answer) => answers[answer] > 0,
    ) &&
    bindingMs < TARGETS.bindingMs &&
    Number.parseInt(longestStallsMs.wall || "0", 10) < TARGETS.stallMs &&
    Object.keys(answers).every((answer) => !/: (?:[45]\d\d|planner|model|internal)/.test(answer)),
);
