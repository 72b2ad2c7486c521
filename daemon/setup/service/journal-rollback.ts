import { chmodSync, chownSync, copyFileSync, existsSync, linkSync, lstatSync, statSync } from "node:fs";
import { openDatabase } from "../../journal/reader.ts";
import { JOURNAL_FORMAT } from "../../journal/schema.ts";
import { putInPlace } from "../../platform/replace-file.ts";

/** A journal that a newer release has migrated, and the copy from before that. */
export interface JournalRollback {
  journal: string;
  backup: string;
  format: number;
}

/** Root works here in the daemon's folder, and must not be led out of it by a link. */
function assertPlainFile(path: string): void {
  if (!lstatSync(path).isFile()) throw new Error(`${path} is not a plain file. Put the file itself there.`);
}

/** Undefined if this release can read the journal as it is. Throws if it cannot be brought back. */
export function planJournalRollback(journal: string): JournalRollback | undefined {
  if (!existsSync(journal)) return undefined;
  assertPlainFile(journal);
  let format = 0;
  openDatabase(journal, {}, (database) => {
    format = Number(database.pragma("user_version", { simple: true }));
  }).close();
  if (format <= JOURNAL_FORMAT) return undefined;
  const backups = Array.from(
    { length: JOURNAL_FORMAT },
    (_, age) => `${journal}.format-${JOURNAL_FORMAT - age}`,
  );
  const backup = backups.find((file) => existsSync(file));
  if (backup) {
    assertPlainFile(backup);
    return { journal, backup, format };
  }
  throw new Error(
    `${journal} has format ${format}, this release reads up to ${JOURNAL_FORMAT}, and there is no ${backups[0]}. ` +
      "To go back with an empty journal, stop the service and move that file away.",
  );
}

/** Puts the backup in the journal's place, and gives the name under which the newer journal is kept. */
export function rollBackJournal({ journal, backup, format }: JournalRollback): string {
  let closedPlaces: unknown[] = [];
  // Leaving WAL mode makes the one file whole, and fails if anything still has it open.
  openDatabase(journal, {}, (newer) => {
    closedPlaces = newer.prepare("SELECT id FROM unavailable_places").pluck().all();
    newer.pragma("journal_mode = DELETE");
  }).close();

  // Numbered, not dated: a robot's clock may repeat itself.
  let count = 1;
  while (existsSync(`${journal}.rolled-back-${count}.format-${format}`)) count += 1;
  const kept = `${journal}.rolled-back-${count}.format-${format}`;
  putInPlace(journal, (restored) => {
    copyFileSync(backup, restored);
    // A place that was closed since the upgrade must not open again unnoticed.
    openDatabase(restored, {}, (older) => {
      const close = older.prepare("INSERT OR IGNORE INTO unavailable_places VALUES (?)");
      for (const placeId of closedPlaces) close.run(placeId);
    }).close();
    const { uid, gid, mode } = statSync(journal);
    chownSync(restored, uid, gid);
    chmodSync(restored, mode);
    linkSync(journal, kept);
  });
  return kept;
}
