import type { Database, Statement } from "better-sqlite3";
import { duringStep } from "../platform/steps.ts";
import type { EntryType, Stamped } from "./entries.ts";
import { JournalReader, openDatabase } from "./reader.ts";
import { writeRestrictions } from "./restrictions.ts";
import { migrate } from "./schema.ts";

/** A write blocks the supervisor's event loop. */
const LOCK_WAIT_MS = 50;
const STARTUP_LOCK_WAIT_MS = 2000;
/** However old they look, so that a wrong calendar cannot erase what just happened. */
const ALWAYS_KEPT_ENTRIES = 200;
/**
 * The supervisor is the only writer, since a lock that another process held would fail its next
 * write, and so stop the robot. It therefore deletes too, in slices of about a millisecond.
 */
const PRUNED_AT_ONCE = { entries: 200, documents: 4, freePages: 500 };
/** A restart needs the newest entry of each. */
const LASTING_TYPES: EntryType[] = ["charger", "pause", "dock", "charging", "schedules", "clock"];
/** SQLite's own default. */
const CHECKPOINT_PAGES = 1000;

/** Reads the whole journal elsewhere, and answers if it can. */
export type FindUnused = (answer: (ids: string[]) => void) => void;

export interface Batch {
  entries: Stamped[];
  /** Maps and configs that the entries refer to, by id. */
  documents?: ReadonlyMap<string, unknown>;
  /** Whether to wait for the disk. A later flushed write also makes the earlier ones durable. */
  flush: boolean;
}

export interface PruneLimits {
  before: string;
  maxBytes: number;
  /** The instructions to spare. */
  keep?: string[];
}

export class Journal extends JournalReader {
  private readonly insert: Statement;
  private isCopyStale = true;
  /** The documents that the last search found no entry to name, and those that entries have named since it began. */
  private documents = { unused: [] as string[], named: new Set<string>() };

  constructor(
    database: Database,
    private readonly findUnused: FindUnused = (answer) => answer(this.unusedDocuments()),
  ) {
    super(database);
    this.insert = database.prepare(
      `INSERT INTO entries (at, monotonic_s, type, instruction_id, request_id, map_id, config_id, model_id, body)
       VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
    );
  }

  /** Writes all of the batch, or throws and writes none. */
  append({ entries, documents = new Map(), flush }: Batch): void {
    this.database.pragma(`synchronous = ${flush ? "FULL" : "NORMAL"}`);
    // A checkpoint waits for the disk too.
    this.database.pragma(`wal_autocheckpoint = ${flush ? CHECKPOINT_PAGES : 0}`);
    const writeAll = this.database.transaction(() => {
      for (const [id, body] of documents) {
        this.database.prepare("INSERT OR IGNORE INTO documents VALUES (?, ?)").run(id, JSON.stringify(body));
      }
      for (const entry of entries) this.write(entry);
    });
    duringStep("a write to the journal", () => writeAll.immediate());
    this.isCopyStale ||= entries.some(({ type }) => type === "availability" || type === "charger");
    if (flush && this.isCopyStale && !this.database.memory) this.copyRestrictions();
  }

  sizeBytes(): number {
    const count = (name: string): number => Number(this.database.pragma(name, { simple: true }));
    return (count("page_count") - count("freelist_count")) * count("page_size");
  }

  /**
   * Removes some of the oldest entries if any are too old or the file is too large, and returns how
   * many. An instruction goes whole, so no trip is left without its permit.
   * Call it until it gives 0.
   */
  prune(limits: PruneLimits): number {
    return duringStep("pruning the journal", () => {
      this.database.pragma("synchronous = NORMAL");
      this.database.pragma(`wal_autocheckpoint = ${CHECKPOINT_PAGES}`);
      const removed = this.dropUnused() || this.dropOldest(limits);
      if (removed > 0) this.database.exec(`PRAGMA incremental_vacuum(${PRUNED_AT_ONCE.freePages})`);
      return removed;
    });
  }

  /** After pruning: looks for the maps and configs that no entry names, which later pruning drops, and shrinks the files. */
  compact(): void {
    const documents = { unused: [] as string[], named: new Set<string>() };
    this.documents = documents;
    this.findUnused((unused) => Object.assign(documents, { unused }));
    this.dropUnused();
    // It does not wait for a query that is being read: the log is then cut at a later compaction.
    this.database.exec(`
      PRAGMA incremental_vacuum(${PRUNED_AT_ONCE.freePages});
      PRAGMA busy_timeout = 0;`);
    try {
      this.database.pragma("wal_checkpoint(TRUNCATE)");
    } finally {
      this.database.pragma(`busy_timeout = ${LOCK_WAIT_MS}`);
    }
  }

  private copyRestrictions(): void {
    try {
      const pluggedIn = this.newest("charger")?.pluggedIn ?? false;
      writeRestrictions(this.database.name, {
        seq: this.lastSeq(),
        unavailable: this.unavailablePlaces(),
        pluggedIn,
      });
      this.isCopyStale = false;
    } catch {
      // The entries are written, so this must not fail them. The next write tries again.
    }
  }

  private dropUnused(): number {
    const { unused, named } = this.documents;
    const ids = unused.splice(0, PRUNED_AT_ONCE.documents);
    for (const id of ids)
      if (!named.has(id)) this.database.prepare("DELETE FROM documents WHERE id = ?").run(id);
    return ids.length;
  }

  private dropOldest(limits: PruneLimits): number {
    const keep = JSON.stringify(limits.keep ?? []);
    const oversized = this.sizeBytes() > limits.maxBytes;
    const oldest = this.database
      .prepare<[number, string, number], { seq: number; at: string }>(
        `SELECT seq, at FROM entries WHERE seq <= (SELECT max(seq) FROM entries) - ?
           AND coalesce(instruction_id, '') NOT IN (SELECT value FROM json_each(?)) ORDER BY seq LIMIT ?`,
      )
      .all(ALWAYS_KEPT_ENTRIES, keep, PRUNED_AT_ONCE.entries);
    const firstKept = oversized ? -1 : oldest.findIndex((entry) => entry.at >= limits.before);
    const cutSeq = (firstKept < 0 ? oldest : oldest.slice(0, firstKept)).at(-1)?.seq;
    if (cutSeq === undefined) return 0;
    const { changes } = this.database
      .prepare(
        `DELETE FROM entries
           WHERE (seq <= @cutSeq OR instruction_id IN (SELECT instruction_id FROM entries WHERE seq <= @cutSeq))
           AND coalesce(instruction_id, '') NOT IN (SELECT value FROM json_each(@keep))
           ${LASTING_TYPES.map((type) => `AND seq IS NOT (SELECT max(seq) FROM entries WHERE type = '${type}')`).join(" ")}`,
      )
      .run({ cutSeq, keep });
    return changes;
  }

  private write(entry: Stamped): void {
    const { at, monotonicS, type, id, requestId, mapId, configId, modelId, ...body } = entry;
    this.insert.run(at, monotonicS, type, id, requestId, mapId, configId, modelId, JSON.stringify(body));
    this.documents.named.add(mapId).add(configId);
    if (entry.type !== "availability") return;
    // A table of its own, because a place must stay closed after the entry has been pruned.
    const change = entry.available
      ? "DELETE FROM unavailable_places WHERE id = ?"
      : "INSERT OR IGNORE INTO unavailable_places VALUES (?)";
    this.database.prepare(change).run(entry.placeId);
  }
}

/** Opens or creates a journal for writing. ":memory:" gives one that lasts as long as the object. */
export function openJournal(file: string, findUnused?: FindUnused): Journal {
  const database = openDatabase(file, { timeout: STARTUP_LOCK_WAIT_MS }, (opened) => {
    opened.pragma("auto_vacuum = INCREMENTAL");
    opened.pragma("journal_mode = WAL");
    opened.pragma("synchronous = FULL");
    migrate(opened);
    opened.pragma(`busy_timeout = ${LOCK_WAIT_MS}`);
  });
  return new Journal(database, findUnused);
}
