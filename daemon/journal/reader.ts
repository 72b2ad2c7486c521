import { existsSync } from "node:fs";
import Sqlite, { type Database } from "better-sqlite3";
import { isDamage } from "../platform/damage.ts";
import { messageOf } from "../platform/input-error.ts";
import { summarise } from "./describe.ts";
import type { EntryType, Row, Stamp } from "./entries.ts";
import { details } from "./explain.ts";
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
  /** Only the newest so many. */
  last?: number;
  isNewestFirst?: boolean;
}

const COLUMNS = `seq, at, type, instruction_id AS id, monotonic_s AS monotonicS, request_id AS requestId,
  map_id AS mapId, config_id AS configId, model_id AS modelId, body`;
const CONDITIONS: Record<Exclude<keyof Filter, "last" | "isNewestFirst">, string> = {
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
};

type Stored = Stamp & { seq: number; type: string; body: string };

export const DAMAGE_REMEDY: string =
  "Start the daemon again: it keeps the damaged file, and saves what can be read.";

function damageError(file: string, cause: unknown): Error {
  return new Error(`The journal ${file} is damaged (${messageOf(cause)}). ${DAMAGE_REMEDY}`);
}

/** An entry counts as sound if it can be put into words, which takes most of its fields. */
function rowOf({ body, ...stamp }: Stored): Row {
  try {
    const fields = JSON.parse(body);
    const row: Row = { ...stamp, ...fields };
    const hasFields = Object.keys(fields).length > 0 || row.type === "hold-ended" || row.type === "turn";
    if (hasFields && [summarise(row), ...details(row, "remedy")].every((line) => typeof line === "string"))
      return row;
  } catch {
    // It is shown for what it is, below.
  }
  return { ...stamp, type: "unreadable", was: stamp.type, stored: String(body) };
}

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
    if (isDamage(error)) throw damageError(file, error);
    throw new Error(`Cannot open the journal ${file}: ${messageOf(error)}.`);
  }
}

/** Queries. They work with or without a running daemon, and never block its writes. */
export class JournalReader {
  constructor(protected readonly database: Database) {}

  /** Oldest first, unless the filter says otherwise. */
  *rows(filter: Filter = {}): Generator<Row> {
    const given = Object.entries(CONDITIONS).filter(([key]) => filter[key as keyof Filter] !== undefined);
    const where = ["1", ...given.map(([, condition]) => condition)].join(" AND ");
    const matching = `SELECT ${COLUMNS} FROM entries WHERE ${where}`;
    const source =
      filter.last === undefined ? matching : `SELECT * FROM (${matching} ORDER BY seq DESC LIMIT @last)`;
    const query = this.database.prepare<object, Stored>(
      `${source} ORDER BY seq ${filter.isNewestFirst ? "DESC" : ""}`,
    );
    const values = {
      ...filter,
      types: JSON.stringify(filter.types),
      notTypes: JSON.stringify(filter.notTypes),
    };
    try {
      for (const stored of query.iterate(values)) yield rowOf(stored);
    } catch (error) {
      throw isDamage(error) ? damageError(this.database.name, error) : error;
    }
  }

  newest<Type extends EntryType>(type: Type, filter: Filter = {}): Row<Type> | undefined {
    const [row] = this.rows({ ...filter, type, last: 1 });
    if (row?.type === "unreadable") return this.newest(type, { ...filter, beforeSeq: row.seq });
    return row as Row<Type> | undefined;
  }

  lastSeq(): number {
    return Number(this.database.prepare("SELECT max(seq) FROM entries").pluck().get());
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
    if (formatOf(opened) === 0) throw new Error(`it is empty. ${DAMAGE_REMEDY.slice(0, -1)}`);
    if (formatOf(opened) < JOURNAL_FORMAT) throw new Error("its format is old; `surefoot run` upgrades it");
  });
  return new JournalReader(database);
}
