import assert from "node:assert/strict";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import Sqlite from "better-sqlite3";
import { csvLine } from "../../daemon/journal/csv.ts";
import { explain } from "../../daemon/journal/explain.ts";
import { openJournal } from "../../daemon/journal/journal.ts";
import { localQueries, QueryProcess } from "../../daemon/journal/queries.ts";
import { readJournal } from "../../daemon/journal/reader.ts";
import { JOURNAL_FORMAT, migrate } from "../../daemon/journal/schema.ts";
import { replay } from "../../daemon/supervisor/records/replay.ts";
import { scratchFolder } from "../support/built-daemon.ts";
import { virtualHome } from "../support/home.ts";

const STAMP = {
  at: "2026-01-01T00:00:00.000Z",
  monotonicS: 0,
  id: null,
  requestId: null,
  mapId: "m",
  configId: "c",
  modelId: null,
};
const journalFile = (t) => join(scratchFolder(t), "journal.sqlite");

/** Instructions of seven entries each, so that a cut by count falls inside one. */
function fill(journal, prefix: string, instructions: number, stamp = {}) {
  const entries = Array.from({ length: 7 * instructions }, (_, index) => ({
    ...STAMP,
    ...stamp,
    id: `${prefix}${Math.floor(index / 7)}`,
    type: "hold",
    detail: "x".repeat(500),
  }));
  journal.append({ entries, documents: new Map([[entries[0].mapId, {}]]), flush: false });
}

function sizesByInstruction(journal) {
  const sizes = new Map();
  for (const { id } of journal.rows({ type: "hold" })) sizes.set(id, (sizes.get(id) ?? 0) + 1);
  return sizes;
}

for (let format = 1; format <= JOURNAL_FORMAT; format++) {
  test(`a journal of format ${format} opens, explains and replays its trip, and can be resumed`, async (t) => {
    const file = journalFile(t);
    new Sqlite(file)
      .exec(readFileSync(new URL(`fixtures/format-${format}.sql`, import.meta.url), "utf8"))
      .close();
    const journal = openJournal(file);
    t.after(() => journal.close());
    assert.match(explain(journal, undefined).verdict, /^Authorised.*stopped \(operator\)/);
    const replayed = [];
    for await (const { same } of replay(journal)) replayed.push(same);
    assert.deepEqual(replayed, [true]);
    const { supervisor } = virtualHome({ journal });
    assert.deepEqual(supervisor.status().unavailable, ["tv"]);
    await supervisor.arm();
    assert.deepEqual((await supervisor.resume()).plan, ["desk"]);
  });
}

test("a migration keeps a copy in the old format, and one that fails changes nothing", (t) => {
  const file = journalFile(t);
  openJournal(file).close();
  const database = new Sqlite(file);
  const formatOf = (opened) => opened.pragma("user_version", { simple: true });
  const withStep = (step) => [...Array(JOURNAL_FORMAT).fill(""), step];
  assert.throws(() => migrate(database, withStep("DROP TABLE documents; NONSENSE")));
  assert.equal(formatOf(database), JOURNAL_FORMAT);
  migrate(database, withStep("DROP TABLE documents"));
  database.close();
  assert.throws(() => openJournal(file), /from a newer Surefoot/);
  assert.equal(readJournal(`${file}.format-${JOURNAL_FORMAT}`).document("none"), undefined);
});

test("a file that is not a journal is named, and left alone", (t) => {
  const file = journalFile(t);
  writeFileSync(file, "shopping list\n".repeat(100));
  assert.throws(() => openJournal(file), /journal\.sqlite is damaged \(file is not a database/);
  assert.equal(readFileSync(file, "utf8"), "shopping list\n".repeat(100));
});

test("a batch is written whole or not at all", () => {
  const journal = openJournal(":memory:");
  const good = { ...STAMP, type: "hold-ended" };
  assert.throws(() => journal.append({ entries: [good, { ...good, at: null }], flush: true }));
  assert.deepEqual([...journal.rows()], []);
});

test("the daemon prunes by age, with the maps that only old entries used, and keeps closed places", () => {
  const journal = openJournal(":memory:");
  const old = { at: "2025-01-01T00:00:00.000Z", mapId: "old map" };
  journal.append({
    entries: [{ ...STAMP, ...old, type: "availability", placeId: "tv", available: false }],
    flush: false,
  });
  fill(journal, "old", 300, old);
  fill(journal, "new", 50);
  virtualHome({ journal }).motion.advance(1);
  assert.deepEqual(
    [...sizesByInstruction(journal).keys()],
    Array.from({ length: 50 }, (_, index) => `new${index}`),
  );
  assert.deepEqual([journal.document("old map"), journal.document("m")], [undefined, {}]);
  assert.deepEqual(journal.unavailablePlaces(), ["tv"]);
});

test("the daemon prunes by size, whole instructions from the oldest, and the file shrinks", (t) => {
  const file = journalFile(t);
  const journal = openJournal(file);
  t.after(() => journal.close());
  fill(journal, "trip", 1000);
  assert.ok(journal.sizeBytes() > 3 * 2 ** 20);
  virtualHome({ journal, config: { journal: { max_size_mb: 1 } } }).motion.advance(2);
  const sizes = sizesByInstruction(journal);
  assert.deepEqual(
    [sizes.has("trip0"), sizes.has("trip999"), [...new Set(sizes.values())]],
    [false, true, [7]],
  );
  assert.ok(statSync(file).size + statSync(`${file}-wal`).size <= 2 ** 20);
});

test("a calendar that is years ahead cannot erase the latest entries", () => {
  const journal = openJournal(":memory:");
  fill(journal, "trip", 20);
  assert.equal(journal.prune({ before: "2099-01-01", maxBytes: 0 }), 0);
});

test("a CSV cell stays text, on one line", () => {
  const summaryCell = (text) =>
    /^1,[^,]*,"instruction","",("(?:[^"]|"")*"),[^\r\n]*\r\n$/.exec(
      csvLine({ ...STAMP, seq: 1, type: "instruction", text }),
    )[1];
  for (const formula of ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "1e3", "3/4"])
    assert.equal(summaryCell(formula), `"'${formula}"`);
  assert.equal(summaryCell("\t=1"), `"' =1"`);
  assert.equal(summaryCell('say "hi",\r\n=1'), '"say ""hi"",  =1"');
});

test("another process answers queries as this one would, and sees each new entry", async (t) => {
  const file = journalFile(t);
  const [journal, queries] = [openJournal(file), new QueryProcess(file)];
  t.after(() => queries.close().then(() => journal.close()));
  const local = localQueries(journal);
  for (const prefix of ["i", "j"]) {
    fill(journal, prefix, 100);
    for (const filter of [
      { last: 3 },
      { last: 10, id: "i0" },
      { last: 500, beforeSeq: 400 },
      { last: 1, text: "y" },
    ])
      assert.deepEqual(await queries.search(filter), await local.search(filter));
    assert.equal((await queries.explain(`${prefix}7`)).entries.length, 7);
  }
  assert.deepEqual(await queries.summary("2026-01-01"), await local.summary("2026-01-01"));
});

test("a map that comes back into use while compaction looks for unused ones is kept", () => {
  let answerLate: () => void;
  const journal = openJournal(":memory:", (answer) => {
    const unused = journal.unusedDocuments();
    answerLate = () => answer(unused);
  });
  for (const mapId of ["back", "gone"]) fill(journal, mapId, 1, { mapId });
  fill(journal, "new", 100);
  const prune = () => journal.prune({ before: "9999", maxBytes: 0 });
  while (prune() > 0);
  journal.compact();
  fill(journal, "again", 1, { mapId: "back" });
  answerLate();
  while (prune() > 0);
  assert.deepEqual([journal.document("back"), journal.document("gone")], [{}, undefined]);
});

test("pruning spares an instruction that may yet be driven", () => {
  const journal = openJournal(":memory:");
  fill(journal, "i", 100);
  while (journal.prune({ before: "9999", maxBytes: 0, keep: ["i1"] }) > 0);
  assert.deepEqual(
    ["i0", "i1"].map((id) => sizesByInstruction(journal).get(id)),
    [undefined, 7],
  );
});
