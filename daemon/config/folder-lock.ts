import { mkdirSync, truncateSync } from "node:fs";
import Sqlite from "better-sqlite3";
import { isDamage } from "../platform/damage.ts";
import { messageOf } from "../platform/input-error.ts";
import type { StateFolder } from "./state-folder.ts";

/** Node has no file locks, but SQLite takes one, and the kernel frees it however the holder dies. */
export function lockStateFolder(folder: StateFolder, isRetry = false): { release(): void } {
  let database: Sqlite.Database | undefined;
  try {
    mkdirSync(folder.path, { recursive: true, mode: 0o750 });
    database = new Sqlite(folder.lock, { timeout: 0 });
    database.exec("PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE");
    return { release: () => database?.close() };
  } catch (error) {
    database?.close();
    if (isDamage(error) && !isRetry) {
      // It holds nothing. It is emptied and not replaced, since a lock is on the file and not on its name.
      truncateSync(folder.lock);
      return lockStateFolder(folder, true);
    }
    if ((error as NodeJS.ErrnoException).code === "SQLITE_BUSY") {
      throw new Error(`Another daemon is already running on the state folder ${folder.path}.`);
    }
    throw new Error(`Cannot use the state folder ${folder.path}: ${messageOf(error)}.`);
  }
}
