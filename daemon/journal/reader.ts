import { existsSync } from "node:fs";
import Sqlite, { type Database } from "better-sqlite3";
import { messageOf } from "../config/input-error.ts";
import type { EntryType, Row } from "./entries.ts";
import { formatOf, JOURNAL_FORMAT } from "./schema.ts";

export interface Filter {
  type?: string;
  /** An instruction's id. */
  id?: string;
  requestId?: string;
  /** Only the newest so many. */
  last?: number;
}

const COLUMNS = `seq, at, type, instruction_id AS id, monotonic_s AS monotonicS, request_id AS requestId,
  map_id AS mapId, config_id AS configId, model_id AS modelId, body`;
const FILTERED_COLUMNS = { type: "type", id: "instruction_id", requestId: "request_id" } as const;

export function openDatabase(
  file: string,
  options: Sqlite.Options,
  prepare: (database: Database) => void,
): Database {
  let database: Database | undefined;
  try {
    database = new Sqlite(file, options);
    prepare(database);
    return database;
  } catch (error) {
    database?.close();
    throw new Error(`Cannot open the journal ${file}: ${messageOf(error)}.`);
  }
}

/** Queries. They work with or without a running daemon, and never block its writes. */
export class JournalReader {
  constructor(protected readonly database: Database) {}

  /** Oldest first. */
  *rows(filter: Filter = {}): Generator<Row> {
    const keys = (["type", "id", "requestId"] as const).filter((key) => filter[key] !== undefined);
    const where = ["1", ...keys.map((key) => `${FILTERED_COLUMNS[key]} = @${key}`)].join(" AND ");
    const matching = `SELECT ${COLUMNS} FROM entries WHERE ${where}`;
    const source =
      filter.last === undefined ? matching : `SELECT * FROM (${matching} ORDER BY seq DESC LIMIT @last)`;
    const query = this.database.prepare<Filter, { body: string }>(`${source} ORDER BY seq`);
    for (const { body, ...stamp } of query.iterate(filter)) yield { ...stamp, ...JSON.parse(body) };
  }

  newest<Type extends EntryType>(type: Type, filter: Filter = {}): Row<Type> | undefined {
    return [...this.rows({ ...filter, type, last: 1 })][0] as Row<Type> | undefined;
  }

  /** A map or config, by the id that entries give. */
  document(id: string): unknown {
    const body = this.database
      .prepare<[string], string>("SELECT body FROM documents WHERE id = ?")
      .pluck()
      .get(id);
    return body === undefined ? undefined : JSON.parse(body);
  }

  unavailablePlaces(): string[] {
    return this.database.prepare<[], string>("SELECT id FROM unavailable_places ORDER BY id").pluck().all();
  }

  close(): void {
    this.database.close();
  }
}

export function readJournal(file: string): JournalReader {
  if (!existsSync(file)) throw new Error(`There is no journal at ${file} yet. \`surefoot run\` starts one.`);
  const database = openDatabase(file, { readonly: true }, (opened) => {
    if (formatOf(opened) < JOURNAL_FORMAT) throw new Error("its format is old; `surefoot run` upgrades it");
  });
  return new JournalReader(database);
}
