// Makes the running program the installed one. An upgrade and a rollback are both just that.
import { existsSync, mkdirSync, readdirSync, readFileSync, realpathSync, renameSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Config } from "../../config/config.ts";
import { lockStateFolder } from "../../config/folder-lock.ts";
import { stateFolderAt } from "../../config/state-folder.ts";
import { messageOf } from "../../platform/input-error.ts";
import { packageFile } from "../../platform/package-root.ts";
import type { Site } from "../../site/site.ts";
import { recheck, recheckLines } from "../../supervisor/records/corrections/recheck.ts";
import { planJournalRollback, rollBackJournal } from "./journal-rollback.ts";
import { type Layout, releaseBehind, replaceFile, replaceLink } from "./layout.ts";
import { applySystemFiles, isBooted, startService, stopService } from "./manager.ts";
import { assertUndamaged, damageTo, writeRelease } from "./release.ts";
import { loadServiceSite, udevRuleFor } from "./service-config.ts";
import { runTool } from "./tools.ts";

export interface InstallOptions {
  layout: Layout;
  modelFile: string | undefined;
  report(line: string): void;
}

/** Gives the folder under `releases` that holds the running program, whole and on disk. */
async function storeRelease({ layout, modelFile }: InstallOptions): Promise<string> {
  const releases = realpathSync(layout.releases);
  const running = realpathSync(packageFile("."));
  if (dirname(running) === releases) {
    // No copy is made, so a rollback works on a disk that is nearly full.
    await assertUndamaged(running);
    return running;
  }
  const draft = join(releases, `partial-${process.pid}`);
  try {
    const release = join(releases, await writeRelease(draft, modelFile));
    if (await damageTo(release)) {
      runTool("sync", "--file-system", draft);
      rmSync(release, { recursive: true, force: true });
      renameSync(draft, release);
    }
    return release;
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}

function writeSystemFiles(layout: Layout, config: Config | undefined): void {
  const shipped = (name: string): string => readFileSync(packageFile(`systemd/${name}`), "utf8");
  replaceFile(layout.unit, shipped("surefoot.service"));
  replaceFile(layout.tmpfiles, shipped("surefoot.tmpfiles"));
  const rule = config && udevRuleFor(config);
  if (rule) replaceFile(layout.udevRule, rule);
  else rmSync(layout.udevRule, { force: true });
  mkdirSync(dirname(layout.config), { recursive: true });
  if (config) runTool("systemctl", `--root=${layout.root}`, "enable", basename(layout.unit));
}

function addUser(layout: Layout): void {
  replaceFile(layout.sysusers, readFileSync(packageFile("systemd/surefoot.sysusers"), "utf8"));
  runTool("systemd-sysusers", `--root=${layout.root}`, basename(layout.sysusers));
}

function switchTo(release: string, { layout, report }: InstallOptions): void {
  const folder = stateFolderAt(layout.state);
  // Refuses while a daemon that was started by hand still uses the journal.
  const lock = existsSync(folder.lock) ? lockStateFolder(folder) : undefined;
  try {
    const rollback = planJournalRollback(folder.journal);
    if (rollback) {
      const kept = rollBackJournal(rollback);
      report(`The journal is back as it was before its migration. The newer one is kept as ${kept}.`);
    }
    const replaced = releaseBehind(layout.current);
    if (replaced && replaced !== release) replaceLink(layout.previous, replaced);
    replaceLink(layout.current, release);
    replaceLink(layout.command, join(layout.current, "surefoot"));
  } finally {
    lock?.release();
  }
}

function removeOlderReleases(layout: Layout): void {
  const kept = [layout.current, layout.previous].map((link) => basename(releaseBehind(link) ?? ""));
  for (const name of readdirSync(layout.releases).filter((each) => !kept.includes(each))) {
    rmSync(join(layout.releases, name), { recursive: true, force: true });
  }
}

/** It only reports: a rollback must go ahead even where the corrections cannot be read. */
async function replayCorrections(site: Site, { layout, modelFile, report }: InstallOptions): Promise<void> {
  try {
    const result = await recheck(layout.state, site, site.config.model.file ?? modelFile);
    if (result.replayed > 0) for (const line of recheckLines(result)) report(line);
  } catch (error) {
    report(`The corrections could not be replayed. ${messageOf(error)}`);
  }
}

async function installAlone(options: InstallOptions): Promise<void> {
  const { layout, report } = options;
  // Whatever can be refused is refused while the old release still runs.
  const site = existsSync(layout.config) ? loadServiceSite(layout) : undefined;
  const config = site?.config;
  planJournalRollback(stateFolderAt(layout.state).journal);
  const release = await storeRelease(options);
  if (site) await replayCorrections(site, options);
  addUser(layout);

  const booted = isBooted(layout);
  if (booted) stopService();
  switchTo(release, options);
  writeSystemFiles(layout, config);
  if (booted) applySystemFiles(layout);
  removeOlderReleases(layout);

  const previous = releaseBehind(layout.previous);
  report(`Installed ${basename(release)}.`);
  if (previous) report(`\`surefoot install --rollback\` brings back ${basename(previous)}.`);
  if (config && ![layout.maps, layout.state].some((folder) => config.map.startsWith(`${folder}/`))) {
    report(`The console and corrections cannot save ${config.map}. To let them, keep it in ${layout.maps}.`);
  }
  if (!config)
    report(`Write ${layout.config} and its map, then run \`surefoot install\` to start the service.`);
  else if (!booted) report("The service starts at the next boot.");
  else {
    const failure = startService();
    if (failure) throw new Error(`The service did not start.\n${failure}`);
    report("The service is running, disarmed.");
  }
}

/** One at a time, since each removes the releases that it does not know. */
export async function install(options: InstallOptions): Promise<void> {
  const { releases } = options.layout;
  mkdirSync(releases, { recursive: true });
  const folder = dirname(releases);
  let lock: { release(): void };
  try {
    lock = lockStateFolder({ ...stateFolderAt(folder), lock: join(folder, "install.lock") });
  } catch (error) {
    throw new Error(`Cannot lock ${folder}. Is another \`surefoot install\` running? ${messageOf(error)}`);
  }
  try {
    await installAlone(options);
  } finally {
    lock.release();
  }
}
