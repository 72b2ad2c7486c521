// Finds damage to the journal's file, and copies what can still be read into a new one.
import { existsSync, linkSync, renameSync, rmSync, statSync } from "node:fs";
import Sqlite, { type Database } from "better-sqlite3";
import { isDamage } from "../platform/damage.ts";
import { messageOf } from "../platform/input-error.ts";
import { damagedNameFor, putInPlace } from "../platform/replace-file.ts";
import { migrate } from "./schema.ts";

export interface Salvaged {
  keptAs: string;
  entries: number;
  /** When the newest entry that was saved was written. */
  lastAt: string | undefined;
}

/** A run this short that cannot be read from either end is given up. It is a few pages. */
const SHORTEST_RUN = 32;
/** Bounds the time that a large loss takes. */
const MOST_RUNS = 10_000;
/** How far to look where the count itself is lost. */
const MOST_ENTRIES = 20_000_000;

/** What is wrong with the file, if anything is. It reads all of it, and changes nothing. */
export function damageTo(file: string): string | undefined {
  if (!existsSync(file)) return undefined;
  if (statSync(file).size === 0) return "it is empty";
  let database: Database | undefined;
  try {
    database = new Sqlite(file, { readonly: true });
    return database.pragma("quick_check(1)", { simple: true }) === "ok" ? undefined : "a page is corrupt";
  } catch (error) {
    if (isDamage(error)) return messageOf(error);
    throw new Error(`Cannot open the journal ${file}: ${messageOf(error)}.`);
  } finally {
    database?.close();
  }
}

/** Undefined where the damage is in the way. */
function attempt<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    // A damaged page may also hold a row that breaks the new table's rules, or the table's own definition.
    if (
      isDamage(error) ||
      /^SQLITE_(CONSTRAINT|MISMATCH|ERROR)/.test(String((error as Error & { code?: string }).code))
    )
      return undefined;
    throw error;
  }
}

/** Whether it reached the end of the rows. */
function copyRows(from: Database, to: Database, table: string, range = ""): boolean {
  const isWhole = attempt(() => {
    const select = from.prepare<[], unknown[]>(`SELECT * FROM ${table} ${range}`).raw();
    const insert = to.prepare(`INSERT OR IGNORE INTO ${table} VALUES (${select.columns().map(() => "?")})`);
    for (const row of select.iterate()) insert.run(...row);
    return true;
  });
  return isWhole ?? false;
}

/** A scan ends at a bad page, so each run is read from both ends, and then halved. */
function copyRun(
  from: Database,
  to: Database,
  table: string,
  low: number,
  high: number,
  shortest = Math.max(SHORTEST_RUN, high / MOST_RUNS),
): void {
  const read = (order: string): boolean =>
    copyRows(from, to, table, `WHERE rowid BETWEEN ${low} AND ${high} ORDER BY rowid ${order}`);
  if (read("ASC") || read("DESC") || high - low < shortest) return;
  const middle = Math.floor((low + high) / 2);
  copyRun(from, to, table, low, middle, shortest);
  copyRun(from, to, table, middle + 1, high, shortest);
}

function copyAll(file: string, to: Database): void {
  const from = new Sqlite(file, { readonly: true });
  try {
    // Otherwise SQLite refuses the whole of a file that is shorter than its header says.
    from.unsafeMode();
    const lastSeq = attempt(() => {
      from.pragma("writable_schema = ON");
      from.prepare("SELECT * FROM entries");
      const counted = attempt(() => from.prepare("SELECT seq FROM sqlite_sequence").pluck().get());
      return typeof counted === "number" && counted < MOST_ENTRIES ? counted : MOST_ENTRIES;
    });
    if (lastSeq === undefined) return;
    copyRun(from, to, "entries", 0, lastSeq);
    copyRun(from, to, "documents", 0, lastSeq);
    copyRows(from, to, "unavailable_places");
  } finally {
    from.close();
  }
}

/** The damaged file stays as it is, under another name. */
export function salvage(file: string): Salvaged {
  const keptAs = damagedNameFor(file);
  let salvaged!: Salvaged;
  putInPlace(file, (draft) => {
    const to = new Sqlite(draft);
    try {
      to.pragma("auto_vacuum = INCREMENTAL");
      migrate(to);
      // Opening an empty database would delete its log.
      if (statSync(file).size > 0) to.transaction(() => copyAll(file, to))();
      const entries = Number(to.prepare("SELECT count(*) FROM entries").pluck().get());
      const lastAt = to.prepare<[], string>("SELECT at FROM entries ORDER BY seq DESC LIMIT 1").pluck().get();
      salvaged = { keptAs, entries, lastAt };
    } finally {
      to.close();
    }
    linkSync(file, keptAs);
    if (existsSync(`${file}-wal`)) renameSync(`${file}-wal`, `${keptAs}-wal`);
    rmSync(`${file}-shm`, { force: true });
  });
  return salvaged;
}
