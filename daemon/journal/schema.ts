import { rmSync } from "node:fs";
import type { Database } from "better-sqlite3";

/** Step N takes format N to N + 1. Never edit one: add another, and a fixture for its format. */
const MIGRATIONS: readonly string[] = [
  `CREATE TABLE entries (
     seq INTEGER PRIMARY KEY AUTOINCREMENT,
     at TEXT NOT NULL,
     monotonic_s REAL NOT NULL,
     type TEXT NOT NULL,
     instruction_id TEXT,
     request_id TEXT,
     map_id TEXT NOT NULL,
     config_id TEXT NOT NULL,
     model_id TEXT,
     body TEXT NOT NULL
   ) STRICT;
   CREATE INDEX entries_by_type ON entries (type);
   CREATE INDEX entries_by_instruction ON entries (instruction_id) WHERE instruction_id IS NOT NULL;
   CREATE INDEX entries_by_request ON entries (request_id) WHERE request_id IS NOT NULL;
   CREATE TABLE documents (id TEXT PRIMARY KEY, body TEXT NOT NULL) STRICT;
   CREATE TABLE unavailable_places (id TEXT PRIMARY KEY) STRICT;`,
];

export const JOURNAL_FORMAT: number = MIGRATIONS.length;

export function formatOf(database: Database): number {
  const format = Number(database.pragma("user_version", { simple: true }));
  if (format > JOURNAL_FORMAT) {
    throw new Error(`it has format ${format}, from a newer Surefoot; this one reads up to ${JOURNAL_FORMAT}`);
  }
  return format;
}

/** Brings a journal up to date, keeping a copy in its old format beside it. */
export function migrate(database: Database, steps: readonly string[] = MIGRATIONS): void {
  const format = formatOf(database);
  if (format === steps.length) return;
  if (format > 0) {
    const backup = `${database.name}.format-${format}`;
    rmSync(backup, { force: true });
    database.prepare("VACUUM INTO ?").run(backup);
  }
  database.transaction(() => {
    for (const step of steps.slice(format)) database.exec(step);
    database.pragma(`user_version = ${steps.length}`);
  })();
}
