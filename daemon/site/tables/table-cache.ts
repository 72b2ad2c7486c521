import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, utimesSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { deserialize, serialize } from "node:v8";
import type { ConfigurationSpace } from "../../core/planner/configuration-space.ts";
import type { Layout } from "../../core/planner/stopping.ts";
import { buildTableData, type TableData, TablesTooLarge } from "../../core/planner/table-data.ts";
import { InputError, messageOf } from "../../platform/input-error.ts";
import { writeWhole } from "../../platform/replace-file.ts";
import type { Progress } from "../../platform/worker.ts";
import type { LoadedMap } from "../map-file.ts";
import { configurationSpaceOf, type Fit } from "./floors.ts";
import type { BuiltTables } from "./routed-map.ts";

/** The least recently used go first. The one in use stays, whatever its size. */
const KEPT = { files: 8, bytes: 500e6 };
const CHECKSUM_BYTES = 32;
/** A table, or a draft of one that a crash left. */
const OWN_FILE = /^[0-9a-f]{32}\.tables(\.\d+\.tmp)?$/;
const RELATIVE_IMPORT = /^(?:import|export) (?!type )[^;]*? from "(\.[^"]+)";$/gm;

export function userTableFolder(): string {
  return join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "surefoot", "tables");
}

/** The text of a module, and of all that it imports through any chain. It follows the imports, so no move can lose a file. */
export function codeBehind(module: URL): string[] {
  const texts = new Map([[module.href, readFileSync(module, "utf8")]]);
  for (const [href, text] of texts) {
    for (const [, path] of text.matchAll(RELATIVE_IMPORT)) {
      const imported = new URL(path as string, href);
      if (!texts.has(imported.href)) texts.set(imported.href, readFileSync(imported, "utf8"));
    }
  }
  const code = [...texts.values()];
  if (code.some((text) => text.includes(`function ${buildTableData.name}(`))) return code;
  throw new Error("The code that builds the tables was not found, so cached tables cannot be trusted.");
}

/** Covers all that tables are made from, down to the planner's code. A new alias or type changes nothing. */
export function tableKeyOf(
  { grid, radiusM, barriers }: ConfigurationSpace,
  { document, places }: Layout,
): string {
  const { cells, ...frame } = grid;
  const where = [...places.values()].map(({ id, isRoom, roomId, position }) => [
    id,
    isRoom,
    roomId,
    position,
  ]);
  const outlines = document.rooms.map((room) => room.outline);
  const hash = createHash("sha256").update(cells);
  hash.update(JSON.stringify([frame, radiusM, barriers, where, outlines]));
  for (const text of codeBehind(new URL(import.meta.url))) hash.update(text);
  return hash.digest("hex").slice(0, 32);
}

function checksumOf(key: string, body: Buffer): Buffer {
  return createHash("sha256").update(key).update(body).digest();
}

/** Undefined for a file that is missing, damaged, or made for another key. */
export function readTables(folder: string, key: string): TableData | undefined {
  const file = join(folder, `${key}.tables`);
  let data: TableData | undefined;
  try {
    const bytes = readFileSync(file);
    const body = bytes.subarray(CHECKSUM_BYTES);
    if (checksumOf(key, body).equals(bytes.subarray(0, CHECKSUM_BYTES))) data = deserialize(body);
    utimesSync(file, new Date(), new Date());
  } catch {
    // What cannot be read is built again, and a read-only cache still serves.
  }
  return data;
}

function evict(folder: string, inUse: string): void {
  const others = readdirSync(folder)
    .filter((name) => OWN_FILE.test(name) && name !== inUse)
    .map((name) => ({ name, stats: statSync(join(folder, name), { throwIfNoEntry: false }) }))
    .sort((a, b) => (b.stats?.mtimeMs ?? 0) - (a.stats?.mtimeMs ?? 0));
  let bytes = statSync(join(folder, inUse)).size;
  for (const [index, { name, stats }] of others.entries()) {
    bytes += stats?.size ?? 0;
    if (index + 1 >= KEPT.files || bytes > KEPT.bytes) rmSync(join(folder, name), { force: true });
  }
}

export function writeTables(folder: string, key: string, data: TableData): void {
  const body = serialize(data);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  writeWhole(join(folder, `${key}.tables`), Buffer.concat([checksumOf(key, body), body]));
  evict(folder, `${key}.tables`);
}

/** From the cache, or else built and put there. The map must have walls. */
export function cachedTables(
  map: LoadedMap,
  fit: Fit,
  folder: string,
  progress: Progress,
): Pick<BuiltTables, "space" | "data"> & { warnings: string[] } {
  const space = configurationSpaceOf(map, fit) as ConfigurationSpace;
  const key = tableKeyOf(space, map);
  const warnings: string[] = [];
  let data = readTables(folder, key);
  if (data) return { space: space.data, data, warnings };
  progress(0);
  try {
    data = buildTableData(space, map, progress);
  } catch (error) {
    throw error instanceof TablesTooLarge ? new InputError(error.message) : error;
  }
  try {
    writeTables(folder, key, data);
  } catch (error) {
    warnings.push(`the tables could not be cached, so each start builds them: ${messageOf(error)}`);
  }
  return { space: space.data, data, warnings };
}
