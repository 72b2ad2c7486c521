import { accessSync, constants, existsSync, statfsSync, statSync } from "node:fs";
import { dirname } from "node:path";
import type { Config } from "../../config/config.ts";
import { stateFolderAt } from "../../config/state-folder.ts";
import { DAMAGE_REMEDY, type JournalReader, readJournal } from "../../journal/reader.ts";
import { damageTo } from "../../journal/salvage.ts";
import { messageOf } from "../../platform/input-error.ts";
import { packageFile } from "../../platform/package-root.ts";
import { failed, ok, type Result, warning } from "./finding.ts";

const LEAST_FREE_MB = 20;
const TMPFS = 0x01021994;
/** A date has no time zone, and no zone is further than this from UTC. */
const ZONE_SLACK_MS = 14 * 3_600_000;

/** It makes nothing: a folder made by root would lock the daemon's own user out. */
export function checkDisk({ state_dir, journal }: Config, daemonRuns: boolean): Result {
  let folder = state_dir;
  while (!existsSync(folder)) folder = dirname(folder);
  try {
    if (!statSync(folder).isDirectory()) throw new Error("it is not a folder");
    // A running daemon may be another user, and has shown that it can write.
    if (!daemonRuns) accessSync(folder, constants.W_OK | constants.X_OK);
  } catch (error) {
    const fix = "Run this as the daemon's user, or set state_dir to a folder that this user can write.";
    return failed(`cannot write in ${folder}: ${messageOf(error)}`, fix);
  }
  const { bavail, bsize, type } = statfsSync(folder);
  const freeMb = Math.floor((bavail * bsize) / 2 ** 20);
  const detail = `${freeMb} MB free for ${state_dir}`;
  if (freeMb < LEAST_FREE_MB) return failed(detail, "Free some space: a full disk stops the robot.");
  if (freeMb < journal.max_size_mb) return warning(detail, "Free some space, or lower journal.max_size_mb.");
  if (type !== TMPFS) return ok(detail);
  return warning(`${detail}, in memory`, "Put state_dir on a disk, or a reboot erases the journal.");
}

export function checkJournal({ state_dir }: Config): Result {
  const file = stateFolderAt(state_dir).journal;
  if (!existsSync(file)) return ok("there is none yet");
  const damage = damageTo(file);
  return damage ? failed(`${file} is damaged (${damage})`, DAMAGE_REMEDY) : ok(file);
}

/** A journal that cannot be read is the other check's to report. */
function newestEntryMs(stateDir: string): number | undefined {
  const file = stateFolderAt(stateDir).journal;
  let journal: JournalReader | undefined;
  try {
    journal = readJournal(file);
    const [newest] = journal.rows({ last: 1 });
    return newest && Date.parse(newest.at);
  } catch {
    return undefined;
  } finally {
    journal?.close();
  }
}

/** With no network there is no true time to compare, so the clock is set against things that have happened. */
export function checkClock(config: Config | undefined, nowMs: number): Result {
  const now = new Date(nowMs).toISOString();
  const fix = 'Run `sudo date -s "YYYY-MM-DD HH:MM"`. With no network, only a clock battery keeps the time.';
  const calibrated = config?.calibration.date;
  if (calibrated && Date.parse(calibrated) > nowMs + ZONE_SLACK_MS) {
    const report = config.policy.calibration_valid_days === undefined ? warning : failed;
    return report(`${now} is before calibration.date, ${calibrated}`, fix);
  }
  if (nowMs < statSync(packageFile("package.json")).mtimeMs - ZONE_SLACK_MS) {
    return warning(`${now} is before Surefoot was installed`, fix);
  }
  const journalMs = config && newestEntryMs(config.state_dir);
  if (journalMs !== undefined && journalMs > nowMs + 60_000) {
    return warning(`${now} is before the journal's last entry, of ${new Date(journalMs).toISOString()}`, fix);
  }
  return ok(now);
}
