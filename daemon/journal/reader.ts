import { existsSync } from "node:fs";
import Sqlite, { type Database } from "better-sqlite3";
import { messageOf } from "../platform/input-error.ts";
import type { EntryType, Row } from "./entries.ts";
import { formatOf, JOURNAL_FORMAT } from "./schema.ts";

export interface Filter {
  type?: string;
  /** An instruction's id. */
  id?: string;
  requestId?: string;
  types?: string[];
  notTypes?: string[];
  seq?: number;
  fromSeq?: number;
  beforeSeq?: number;
  /** ISO times on the wall clock: from `since`, up to but not including `until`. */
  since?: string;
  until?: string;
  /** Found anywhere in an entry, in either case. */
  text?: string;
  /** Only the newest so many. */
  last?: number;
}

const COLUMNS = `seq, at, type, instruction_id AS id, monotonic_s AS monotonicS, request_id AS requestId,
  map_id AS mapId, config_id AS configId, model_id AS modelId, body`;
const CONDITIONS: Record<Exclude<keyof Filter, "last">, string> = {
  type: "type = @type",
  id: "instruction_id = @id",
  requestId: "request_id = @requestId",
  types: "type IN (SELECT value FROM json_each(@types))",
  notTypes: "type NOT IN (SELECT value FROM json_each(@notTypes))",
  seq: "seq = @seq",
  fromSeq: "seq >= @fromSeq",
  beforeSeq: "seq < @beforeSeq",
  since: "at >= @since",
  until: "at < @until",
  text: "instr(lower(body), lower(@text)) > 0",
};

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
    const given = Object.entries(CONDITIONS).filter(([key]) => filter[key as keyof Filter] !== undefined);
    const where = ["1", ...given.map(([, condition]) => condition)].join(" AND ");
    const matching = `SELECT ${COLUMNS} FROM entries WHERE ${where}`;
    const source =
      filter.last === undefined ? matching : `SELECT * FROM (${matching} ORDER BY seq DESC LIMIT @last)`;
    const query = this.database.prepare<object, { body: string }>(`${source} ORDER BY seq`);
    const values = {
      ...filter,
      types: JSON.stringify(filter.types),
      notTypes: JSON.stringify(filter.notTypes),
    };
    for (const { body, ...stamp } of query.iterate(values)) yield { ...stamp, ...JSON.parse(body) };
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

  /** The ids of the maps and configs that no entry names. It reads every entry. */
  unusedDocuments(): string[] {
    const named = "SELECT map_id FROM entries UNION SELECT config_id FROM entries";
    return this.database
      .prepare<[], string>(`SELECT id FROM documents WHERE id NOT IN (${named})`)
      .pluck()
      .all();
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
