// What a worn SD card does to files, done to each file of a state folder.
import assert from "node:assert/strict";
import { cpSync, existsSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import Sqlite from "better-sqlite3";
import { summariseDay } from "../../daemon/journal/day-summary.ts";
import { explain } from "../../daemon/journal/explain.ts";
import { recoverJournal } from "../../daemon/journal/recovery.ts";
import { replay } from "../../daemon/supervisor/records/replay.ts";
import { installation, scratchFolder } from "../support/built-daemon.ts";
import { armedHome } from "../support/home.ts";
import { seededRandom } from "../support/virtual-rig.ts";

const PAGE_BYTES = 4096;

function spoil(bytes: Buffer, from: number, length: number) {
  const random = seededRandom(from);
  return Buffer.from(bytes.map((byte, at) => (at >= from && at < from + length ? random(0, 256) : byte)));
}

const HARMS = {
  cut: (bytes: Buffer) => bytes.subarray(0, bytes.length >> 1),
  emptied: () => Buffer.alloc(0),
  corrupted: (bytes: Buffer) => spoil(bytes, 0, PAGE_BYTES),
};

/** A journal of ten trips, then a closed place, then a trip under way and one in the queue. */
async function writtenJournal(t) {
  const file = join(scratchFolder(t), "journal.sqlite");
  const journal = recoverJournal(file, assert.fail);
  const home = await armedHome({ journal });
  for (let count = 0; count < 10; count++) {
    await home.go(count % 2 ? "go to the sofa" : "go to the desk");
    home.daemon.finishTrip();
  }
  home.supervisor.setAvailability("fridge", false);
  await home.go("go to the desk");
  await home.go("go to the sofa");
  const rows = home.rows();
  journal.close();
  return { file, rows };
}

async function reopened(t, file: string) {
  const warnings = [];
  const journal = recoverJournal(file, (line) => warnings.push(line));
  const before = [...journal.rows()];
  const home = await armedHome({ journal });
  t.after(() => journal.close());
  assert.equal((await home.go("go to the fridge")).refusal.check, "available-place");
  assert.equal(home.movesWithin(2), false);
  assert.equal((await home.go("go to the desk")).outcome, "started");
  return { ...home, warnings, before };
}

test("whichever page is bad, the rest is saved, the file is kept, and a closed place stays closed", async (t) => {
  const { file, rows } = await writtenJournal(t);
  const sound = readFileSync(file);
  const shares = [];
  for (let page = 0; page < sound.length / PAGE_BYTES; page++) {
    const folder = scratchFolder(t);
    cpSync(join(file, ".."), folder, { recursive: true });
    const [copy, damaged] = [join(folder, "journal.sqlite"), spoil(sound, page * PAGE_BYTES, PAGE_BYTES)];
    writeFileSync(copy, damaged);
    const { warnings, before } = await reopened(t, copy);
    assert.match(warnings.join(), /was damaged.*kept as .*damaged-1/, `page ${page}`);
    assert.deepEqual(readFileSync(`${copy}.damaged-1`), damaged);
    shares.push(before.length / rows.length);
  }
  // Only the first page, and the root of the table of entries, take everything with them.
  assert.ok(shares.filter((share) => share < 0.8).length <= 2, shares.join());
});

test("a journal that is cut in half keeps its older entries as they were", async (t) => {
  const { file, rows } = await writtenJournal(t);
  writeFileSync(file, HARMS.cut(readFileSync(file)));
  const { warnings, before } = await reopened(t, file);
  const saved = before.filter(({ mapId }) => mapId !== "");
  assert.ok(saved.length > rows.length / 5, `${saved.length} of ${rows.length}`);
  assert.deepEqual(saved, rows.slice(0, saved.length));
  assert.match(warnings[0], new RegExp(`${saved.length} entries were saved`));
});

test("a deleted journal is noticed, and opens nothing", async (t) => {
  const { file } = await writtenJournal(t);
  rmSync(file);
  assert.match((await reopened(t, file)).warnings.join(), /has lost its newest entries.*still closed/);
});

test("with no second copy, it says that closed places may have been lost", async (t) => {
  const { file } = await writtenJournal(t);
  rmSync(`${file}.restrictions.json`);
  writeFileSync(file, "");
  const warnings = [];
  for (let start = 0; start < 2; start++) recoverJournal(file, (line) => warnings.push(line)).close();
  assert.equal(warnings.length, 1);
  assert.match(warnings[0], /it is empty.*close them again/);
});

test("one bad entry, of any type, is shown as that and breaks nothing", async (t) => {
  const { file, rows } = await writtenJournal(t);
  const newest = new Map(rows.map((row) => [row.type, row]));
  const bodies = ['{"text": "go', "null", "{}"];
  for (const [index, { seq, id, at }] of [...newest.values()].entries()) {
    const folder = scratchFolder(t);
    cpSync(join(file, ".."), folder, { recursive: true });
    const database = new Sqlite(join(folder, "journal.sqlite"));
    database.prepare("UPDATE entries SET body = ? WHERE seq = ?").run(bodies[index % bodies.length], seq);
    database.close();
    const { journal, before } = await reopened(t, join(folder, "journal.sqlite"));
    assert.deepEqual(
      before.filter(({ type }) => type === "unreadable").map((row) => row.seq),
      [seq],
    );
    assert.match(explain(journal, id ?? seq).lines.join(), /is damaged, and cannot be read/);
    assert.ok(summariseDay(journal, at.slice(0, 10)).instructions > 10);
    let replayed = 0;
    for await (const _ of replay(journal)) replayed += 1;
    assert.ok(replayed > 10);
  }
});

for (const [harm, harmed] of Object.entries(HARMS)) {
  test(`with every state file ${harm}, the daemon starts disarmed, names them, and drives`, async (t) => {
    const { start, stateFolder, cli } = await installation(t);
    const first = await start();
    for (const name of ["ana", "ben", "cem"]) await first.pair(name, "user");
    await first.api.call("place", { id: "fridge", available: false });
    first.child.kill("SIGTERM");
    await first.ended;
    writeFileSync(join(stateFolder, "daemon.lock"), "no database, and more than a few bytes of it");
    writeFileSync(join(stateFolder, "corrections.jsonl"), '{"id": "one", "query": "go to the couch"}\n');
    for (const name of ["journal.sqlite", "daemon.lock", "token", "tokens.json", "corrections.jsonl"]) {
      const file = join(stateFolder, name);
      writeFileSync(file, harmed(readFileSync(file)));
    }
    const refused = await cli("log");
    assert.equal(refused.status, 1);
    assert.match(refused.stderr, /journal\.sqlite.*Start the daemon again/);

    const { api, status, output } = await start();
    const { state, unavailable, recovery } = await status();
    assert.deepEqual([state, unavailable], ["disarmed", ["fridge"]]);
    assert.match(recovery.join(), /journal\.sqlite was damaged/);
    for (const name of ["journal.sqlite", "token", "tokens.json"])
      assert.ok(output.stderr.includes(`${name} was damaged`), name);
    assert.ok(existsSync(join(stateFolder, "tokens.json.damaged-1")));
    assert.equal(statSync(join(stateFolder, "tokens.json")).mode & 0o777, 0o600);
    assert.deepEqual(
      (await api.call("tokens", {})).map(({ name }) => name),
      harm === "cut" ? ["ana"] : [],
    );
    await assert.rejects(api.call("corrections", {}), /corrections\.jsonl[\s\S]*move the file away/);
    assert.ok((await api.call("arm", {})).armed);
    assert.doesNotMatch((await status()).recovery.join(), /damaged/);
    assert.equal((await api.call("ask", { text: "go to the desk", approve: true })).outcome, "started");
  });
}
