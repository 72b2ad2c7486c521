import {
  chownSync,
  closeSync,
  copyFileSync,
  existsSync,
  fsyncSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";

const BACKUPS_KEPT = 5;
/** A lock is held only while two small files are written, so an older one was left by a crash. */
const STALE_LOCK_MS = 10_000;

/** Root must not write through links in a folder that another user controls, such as the service's. */
export function asOwnerOf<Result>(folder: string, work: () => Result): Result {
  if (process.geteuid?.() !== 0) return work();
  const { uid, gid } = statSync(folder);
  if (uid === 0) return work();
  const [ownGid, ownGroups] = [process.getegid?.() ?? 0, process.getgroups?.() ?? []];
  try {
    process.setgroups?.([]);
    process.setegid?.(gid);
    process.seteuid?.(uid);
    return work();
  } finally {
    process.seteuid?.(0);
    process.setegid?.(ownGid);
    process.setgroups?.(ownGroups);
  }
}

function tryLock(lock: string): boolean {
  const stats = statSync(lock, { throwIfNoEntry: false });
  if (stats && Math.abs(Date.now() - stats.mtimeMs) > STALE_LOCK_MS) rmSync(lock, { force: true });
  try {
    writeFileSync(lock, "", { flag: "wx" });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EEXIST") return false;
    throw error;
  }
}

function draftName(file: string): string {
  return `${file}.${process.pid}.tmp`;
}

/** A file whose mode and owner to take, or else a mode. */
type Access = string | number | undefined;

function writeDraft(draft: string, content: string | Buffer, access: Access): void {
  if (typeof access === "string") copyFileSync(access, draft);
  writeFileSync(draft, content, {
    flush: true,
    ...(typeof access === "number" && { mode: access, flag: "wx" }),
  });
  if (typeof access !== "string" || process.geteuid?.() !== 0) return;
  const { uid, gid } = statSync(access);
  chownSync(draft, uid, gid);
}

function flushFolderOf(file: string): void {
  let folder: number | undefined;
  try {
    folder = openSync(dirname(file), "r");
    fsyncSync(folder);
  } catch {
    // Some mounts cannot flush a folder. The file is in place, so the write must not be reported as failed.
  } finally {
    if (folder !== undefined) closeSync(folder);
  }
}

/** What `create` makes under another name is renamed into place, so that no reader and no power cut finds half of it. */
export function putInPlace(path: string, create: (draft: string) => void): void {
  const draft = draftName(path);
  try {
    // One that a crash left would keep its old mode.
    rmSync(draft, { force: true });
    create(draft);
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
  flushFolderOf(path);
}

export function writeWhole(file: string, content: string | Buffer, access?: Access): void {
  putInPlace(file, (draft) => writeDraft(draft, content, access));
}

/** Numbered, not dated: a robot's clock may repeat itself. */
export function damagedNameFor(file: string): string {
  let count = 1;
  while (existsSync(`${file}.damaged-${count}`)) count += 1;
  return `${file}.damaged-${count}`;
}

export function backupOf(file: string, age = 1): string {
  return `${file}.bak${age > 1 ? age : ""}`;
}

export function backupsOf(file: string): string[] {
  return Array.from({ length: BACKUPS_KEPT }, (_, index) => backupOf(file, index + 1)).filter(existsSync);
}

/** Keeps the last few versions. Gives false, with nothing changed, if another writer came first. */
export function replaceFile(file: string, text: string, isUnchanged: () => boolean): boolean {
  const lock = `${file}.lock`;
  if (!tryLock(lock)) return false;
  try {
    if (!isUnchanged()) return false;
    // All that needs space comes first, so that saves which fail on a full disk push out no backup.
    writeDraft(draftName(backupOf(file)), readFileSync(file), file);
    writeDraft(draftName(file), text, file);
    for (let age = BACKUPS_KEPT - 1; age >= 1; age--) {
      if (existsSync(backupOf(file, age))) renameSync(backupOf(file, age), backupOf(file, age + 1));
    }
    for (const name of [backupOf(file), file]) renameSync(draftName(name), name);
    flushFolderOf(file);
    return true;
  } finally {
    for (const name of [lock, draftName(backupOf(file)), draftName(file)]) rmSync(name, { force: true });
  }
}
