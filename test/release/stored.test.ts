// A config, a map and a state folder as release 2b4a16d left them, after a stop in the middle of a trip.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { RecordedAssessor, VirtualDaemon } from "../../daemon/app/virtual-daemon.ts";
import { openJournal } from "../../daemon/journal/journal.ts";
import { packageFile } from "../../daemon/platform/package-root.ts";
import { loadSite } from "../../daemon/site/site.ts";
import { send } from "../api/http-rig.ts";
import { installation, parseLines, scratchFolder } from "../support/built-daemon.ts";
import { scripted } from "../support/scripted-evidence.ts";
import { runCommands } from "./declared.ts";
import { STORED, unpackStored } from "./stored.ts";

const ANA = { name: "ana", role: "user" };
const BEN = { name: "ben", role: "user" };

test("today's daemon opens what the release stored", async (t) => {
  const home = await installation(t);
  const { tokens, ids, pose } = unpackStored(home.folder);
  const readings = ["snug", "tv"].map((name) => scripted(`go: go to [1 the {${name}}]`));
  home.write("readings.json", JSON.stringify(readings.map(({ text, evidence }) => [text, evidence])));
  const { api, status, url } = await home.start();
  const as = (token: string) => async (line: string, body?) => (await send(url, line, { token, body })).body;
  const [ana, ben] = [as(tokens.ana), as(tokens.ben)];
  const run = (...lines: string[]) =>
    runCommands(
      packageFile("."),
      lines.map((line) => [...line.split(" "), "--config", home.configFile]),
    );

  await t.test(
    "it is disarmed, for the same cause, with the queue to confirm and the trip to resume",
    async () => {
      const { state, stop, queue } = await status();
      assert.deepEqual([state, stop.cause], ["disarmed", "operator"]);
      assert.deepEqual(
        queue.map(({ id, requester, state }) => [id, requester, state]),
        [ids.queued, ids.queuedLoad].map((id) => [id, "ben", "unconfirmed"]),
      );
      const { resumable, recoverySteps } = await ana("GET /v1/status");
      assert.deepEqual(resumable, ["desk"]);
      assert.deepEqual(
        recoverySteps.flatMap(({ action }) => action ?? []),
        ["arm", "resume"],
      );
      assert.deepEqual(
        recoverySteps.filter(({ advice }) => advice),
        [],
      );
    },
  );

  await t.test("the tokens work", async () => {
    assert.deepEqual(await ben("GET /v1/me"), { ...BEN, place: "stove" });
    const owner = as(readFileSync(join(STORED, "state/token"), "utf8"));
    assert.equal((await owner("GET /v1/me")).role, "operator");
  });

  await t.test("every old entry is there, and replays to the same decision", async () => {
    const [log, text, replay] = await run("log --json", "log", "replay --json");
    const stored = [
      ...readFileSync(join(STORED, "state/journal.sql"), "utf8").matchAll(
        /^INSERT INTO entries VALUES \((\d+), '(.*?)', .*?, '(.*?)'/gm,
      ),
    ];
    assert.deepEqual(
      parseLines(log)
        .slice(0, stored.length)
        .map(({ seq, at, type }) => [String(seq), at, type]),
      stored.map((match) => match.slice(1)),
    );
    assert.doesNotMatch(text, /undefined|NaN|\[object/);
    assert.doesNotMatch(text, /unreadable/);
    const { replayed, differences } = JSON.parse(replay);
    assert.equal(replayed, 8);
    // A better planner may find a slightly different route.
    for (const { before, after } of differences) {
      assert.deepEqual({ ...after, lengthM: before.lengthM }, before);
      assert.ok(Math.abs(after.lengthM / before.lengthM - 1) < 0.1, JSON.stringify({ before, after }));
    }
  });

  await t.test("each old instruction is explained, and has its ending", async () => {
    const expected = {
      carried: [/^Authorised.*ana.*completed/, "completed", ["sofa", "coffee_table"]],
      wentHome: [/^Authorised.*completed/, "completed", ["coat_rack"]],
      cutShort: [/^Authorised.*stopped \(operator\)/, "stopped", ["sofa"]],
      refused: [/^Not authorised.*tv/, "not-driven", []],
      question: [/^Not authorised.*question/, "not-driven", []],
    };
    for (const [name, [why, ...ending]] of Object.entries(expected)) {
      const { verdict, lines, plainLines } = await api.call("explain", { id: ids[name] });
      assert.match(verdict, why);
      assert.doesNotMatch(plainLines.join("\n"), /surefoot (arm|place)/);
      assert.doesNotMatch([verdict, ...lines].join("\n"), /undefined|NaN|\[object/);
      const { outcome, reached } = await api.call("wait", { id: ids[name] });
      assert.deepEqual([outcome, reached], ending, name);
    }
  });

  await t.test("the closed place and the correction hold", async () => {
    assert.equal((await api.call("arm", { pose })).armed, true);
    assert.deepEqual((await status()).unavailable, ["tv"]);
    assert.equal((await ben("POST /v1/ask", { text: "go to the tv" })).outcome, "refused");
    assert.deepEqual((await ana("POST /v1/assess", { text: "go to the snug" })).plan, ["sofa"]);
    const [correction] = await api.call("corrections", {});
    assert.deepEqual([correction.id, correction.placeId], [ids.corrected, "sofa"]);
    await api.call("uncorrect", { id: ids.corrected });
    assert.notDeepEqual((await ana("POST /v1/assess", { text: "go to the snug" })).plan, ["sofa"]);
  });
});

/** The same files, on a virtual clock. Each `start` is a restart. */
function storedHome(t) {
  const folder = scratchFolder(t);
  const { ids, pose } = unpackStored(folder);
  const journal = openJournal(join(folder, "state/journal.sqlite"));
  t.after(() => journal.close());
  const site = loadSite(join(folder, "surefoot.yaml"));
  const start = () =>
    new VirtualDaemon({ site, journal, start: pose, assessor: new RecordedAssessor(new Map()) });
  return { ids, pose, start };
}

async function pass(motion, holds, limitS: number) {
  for (let passedS = 0; passedS < limitS && !holds(); passedS++) {
    motion.advance(1);
    await new Promise(setImmediate);
  }
}

test("the release's queue drives once it is confirmed, and its load is waited for", async (t) => {
  const { ids, pose, start } = storedHome(t);
  const { supervisor, motion } = start();
  await supervisor.arm(pose);
  await pass(motion, () => false, 10);
  assert.equal(supervisor.status().trip, null);
  for (const id of [ids.queued, ids.queuedLoad])
    assert.equal((await supervisor.confirm(id, BEN)).outcome, "queued");
  for (const stopId of ["fridge", "stove"]) {
    await pass(motion, () => supervisor.status().trip?.waiting, 200);
    assert.equal(supervisor.status().trip.waiting.stop.id, stopId);
    await supervisor.done(ids.queuedLoad, BEN);
  }
  await pass(motion, () => !supervisor.status().trip, 10);
  assert.deepEqual((await supervisor.ending(ids.queued)).reached, ["fridge"]);
  assert.equal((await supervisor.ending(ids.queuedLoad)).outcome, "completed");
});

test("the trip that the release cut short resumes, with the stop that was left", async (t) => {
  const { pose, start } = storedHome(t);
  const { supervisor, motion } = start();
  await supervisor.arm(pose);
  const { id, outcome } = await supervisor.resume(true, ANA);
  assert.equal(outcome, "started");
  await pass(motion, () => !supervisor.status().trip, 200);
  const ending = await supervisor.ending(id);
  assert.deepEqual([ending.outcome, ending.reached], ["completed", ["desk"]]);
});

test("a queued trip's 300 s start again at each restart", async (t) => {
  const { start } = storedHome(t);
  const first = start();
  await pass(first.motion, () => false, 290);
  assert.equal(first.supervisor.status().queue.length, 2);
  const { supervisor, motion } = start();
  await pass(motion, () => false, 290);
  assert.equal(supervisor.status().queue.length, 2);
  await pass(motion, () => false, 20);
  assert.deepEqual(supervisor.status().queue, []);
});
