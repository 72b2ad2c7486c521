// Saves a daemon's map and puts it in force, in two steps. Its limits bind at once, and its tables follow.

import { type Config, loadConfig } from "../config/config.ts";
import type { MapUpdate } from "../core/messages/status.ts";
import { fingerprint } from "../platform/fingerprint.ts";
import { InputError, messageOf } from "../platform/input-error.ts";
import { duringStep } from "../platform/steps.ts";
import { BusyError, type Progress } from "../platform/worker.ts";
import type { Written } from "./jobs.ts";
import { hasChangedOnDisk, type LoadedMap, wholeMap } from "./map-file.ts";
import type { MapChange } from "./maps/edit-map.ts";
import {
  assembleSite,
  changesNeedingRestart,
  checkReload,
  checkSite,
  hasSameFloor,
  type Site,
} from "./site.ts";
import { SiteWarnings } from "./site-warnings.ts";
import type { RoutedMap } from "./tables/routed-map.ts";
import { type MapWorkers, tablesFor } from "./workers.ts";

/** If a saved map's limits are still unknown after this long, the trip under way waits for them. */
const LONGEST_DOUBT_MS = 1500;
const MOST_SAVES = 8;

/** What drives on the site: the supervisor. An `Effect` says what a change did to the trip under way. */
export interface SiteUser<Effect> {
  readonly site: Site;
  status(): { unavailable: string[] };
  reload(site: Site, by?: string): Effect & { changed: string[] };
  restrictTrip(site: Site): Effect;
  useTables(map: RoutedMap): Site;
  noteMapUpdate(update: MapUpdate | undefined): void;
  noteMapWarnings(warnings: string[]): void;
  /** Gives something if the update failed. */
  mapUpdateEnded(): Promise<unknown>;
}

export interface ReloaderParts<Effect> {
  configFile: string;
  workers: MapWorkers;
  user: SiteUser<Effect>;
  /** Gives the function that takes one build's progress. */
  watchBuild(): Progress;
  onReady(site: Site): void;
}

type Reloaded<Effect> = Effect & { changed: string[] };

function notInForce(error: unknown): never {
  throw new Error(`The map is saved, but the daemon cannot drive on it: ${messageOf(error)}`);
}

export class Reloader<Effect extends { trip: string }> {
  /** How many of each are open. */
  private readonly open = { saves: 0, binds: 0, slowReads: 0 };
  /** How far the tables have got, while they are being built. */
  private share: number | undefined;
  /** Ends the work on a floor that has been replaced. */
  private floor = new AbortController();
  /** Why the saved files are not those in force, and why those in force have no tables. */
  private readonly failures: { files?: unknown; tables?: unknown } = {};
  private lastBind: Promise<unknown> = Promise.resolve();
  /** A bind that has not yet read anything, and so serves every save up to now. */
  private nextBind: Promise<Reloaded<Effect>> | undefined;
  private readonly nextAuthors = new Set<string>();
  private isClosed = false;
  readonly warnings: SiteWarnings;

  constructor(private readonly parts: ReloaderParts<Effect>) {
    this.warnings = new SiteWarnings(parts.workers, parts.user);
    this.warnings.check(parts.user.site);
  }

  /** Reads the config and the map again. Resolves once trips can start on them. A map that is not valid changes nothing. */
  async reload(by?: string): Promise<Reloaded<Effect>> {
    const reloaded = await this.bind(by);
    await this.measured();
    return reloaded;
  }

  async reloadIfBehind(): Promise<void> {
    const { configFile, user } = this.parts;
    const isSame = fingerprint(loadConfig(configFile)) === user.site.configId;
    if (!isSame || hasChangedOnDisk(user.site.map)) await this.reload();
  }

  /** Edits the map's file and puts it in force. Saves take turns, but none waits for another's tables. */
  async save(change: MapChange, by?: string): Promise<Written & { effect: Reloaded<Effect> }> {
    const { configFile, user, workers } = this.parts;
    if (this.open.saves >= MOST_SAVES)
      throw new BusyError("Too many changes to the map are waiting. Try again soon.");
    const config = loadConfig(configFile);
    const fixed = changesNeedingRestart(user.site.config, config);
    if (fixed.length > 0)
      throw new InputError(`The config's ${fixed.join(", ")} changed. Restart the daemon, then save.`);
    const [written, effect] = await this.counted("saves", async () => {
      const early = await this.foresee(config, change);
      const job = () => ({ config, change, closedIds: user.status().unavailable });
      const written = await workers.writer.run("write", job);
      const reloaded = await this.bind(by).catch(notInForce);
      return [written, early?.trip === "stopped" ? { ...reloaded, ...early } : reloaded] as const;
    });
    await this.measured().catch(notInForce);
    await this.warnings.checked;
    return { ...written, effect, warnings: [...new Set([...written.warnings, ...this.warnings.current])] };
  }

  close(): void {
    this.isClosed = true;
    this.floor.abort();
    this.warnings.close();
  }

  /** Holds the trip to an edit before it is written, since a write waits for the disk and the robot drives on. */
  private async foresee(config: Config, change: MapChange): Promise<Effect | undefined> {
    const { user, workers } = this.parts;
    if (change.floorPlan !== undefined) return undefined;
    let edited: LoadedMap;
    try {
      const plain = await this.reading(() =>
        workers.reader.run("foresee", () => ({ file: config.map, change })),
      );
      if (!plain) return undefined;
      edited = wholeMap(plain);
      checkSite(config, edited);
    } catch {
      // The write refuses a bad edit, and says why. One that it accepts binds afterwards.
      return undefined;
    }
    const site = assembleSite(config, edited);
    return duringStep("checking the trip against an edit", () => user.restrictTrip(site));
  }

  /** Resolves once the files' zones, walls and policy hold. */
  private bind(by: string | undefined): Promise<Reloaded<Effect>> {
    if (by) this.nextAuthors.add(by);
    this.nextBind ??= this.counted("binds", async () => {
      await this.lastBind;
      this.nextBind = undefined;
      const authors = [...this.nextAuthors].join(" and ") || undefined;
      this.nextAuthors.clear();
      return this.readAndApply(authors);
    });
    this.lastBind = this.nextBind.catch(() => {});
    return this.nextBind;
  }

  private async measured(): Promise<void> {
    if (await this.parts.user.mapUpdateEnded()) throw this.failures.files ?? this.failures.tables;
  }

  private async readAndApply(by: string | undefined): Promise<Reloaded<Effect>> {
    const { configFile, user, workers } = this.parts;
    let { config } = user.site;
    let problem: unknown;
    try {
      config = loadConfig(configFile);
    } catch (error) {
      // A typo in the config must not hide a zone that was saved in the map, so the running config stands in.
      problem = error;
    }
    const map = await this.reading(async (slowly) => {
      try {
        return await workers.read(config.map, slowly);
      } catch (error) {
        if (error instanceof InputError || this.isClosed) throw error;
        this.failures.files = error;
        slowly();
        throw error;
      }
    });
    return duringStep("putting the map in force", () => this.apply(config, map, problem, by));
  }

  /** `slowly` holds the trip until the read has ended, as does a long wait. */
  private async reading<Result>(read: (slowly: () => void) => Promise<Result>): Promise<Result> {
    let isSlow = false;
    const slowly = (): void => {
      if (!isSlow) this.open.slowReads += 1;
      isSlow = true;
      this.publish();
    };
    const timer = setTimeout(slowly, LONGEST_DOUBT_MS);
    try {
      return await read(slowly);
    } finally {
      clearTimeout(timer);
      if (isSlow) this.open.slowReads -= 1;
    }
  }

  private apply(config: Config, map: LoadedMap, problem: unknown, by: string | undefined): Reloaded<Effect> {
    const { user, configFile } = this.parts;
    const old = user.site;
    try {
      if (problem) throw problem;
      checkSite(config, map, configFile);
      checkReload(old.config, config);
    } catch (error) {
      const isOnOldMap =
        map.id !== old.map.id || fingerprint(config.policy.zones) !== fingerprint(old.config.policy.zones);
      this.failures.files = isOnOldMap ? error : undefined;
      if (isOnOldMap) user.restrictTrip(assembleSite({ ...config, robot: old.config.robot }, map));
      throw error;
    }
    this.failures.files = undefined;
    // The old tables serve the trip under way, whose every route the gate checks on the new map.
    const site = assembleSite(config, { ...map, tables: map.grid && old.map.tables });
    const reloaded = user.reload(site, by);
    if (!this.isClosed) this.warnings.check(site);
    if (!hasSameFloor(old, site) || this.failures.tables) this.build(site);
    return reloaded;
  }

  private build({ config, map }: Site): void {
    const { user, watchBuild, onReady } = this.parts;
    this.floor.abort();
    this.floor = new AbortController();
    this.share = undefined;
    this.failures.tables = undefined;
    if (!map.grid) return void onReady(user.site);
    const { signal } = this.floor;
    this.share = 0;
    const report = watchBuild();
    const onProgress = (share: number): void => {
      if (signal.aborted) return;
      this.share = share;
      report(share);
      this.publish();
    };
    const end = (step: () => void): void => {
      if (signal.aborted) return;
      this.share = undefined;
      duringStep("taking in the tables", step);
      this.publish();
    };
    tablesFor(config, map, { onProgress, signal }).then(
      (routed) => end(() => onReady(user.useTables(routed))),
      (error) => end(() => Object.assign(this.failures, { tables: error })),
    );
  }

  /** Keeps new trips back while the work lasts. */
  private async counted<Result>(kind: "saves" | "binds", work: () => Promise<Result>): Promise<Result> {
    this.open[kind] += 1;
    this.publish();
    try {
      return await work();
    } finally {
      this.open[kind] -= 1;
      this.publish();
    }
  }

  private publish(): void {
    if (!this.isClosed) this.parts.user.noteMapUpdate(this.update());
  }

  private update(): MapUpdate | undefined {
    const { saves, binds, slowReads } = this.open;
    const failure = this.failures.files ?? this.failures.tables;
    if (slowReads > 0) return { stage: "reading", detail: "its floor plan and masks are being read" };
    if (saves > 0) return { stage: "saving", detail: "an edit is being written" };
    if (binds > 0) return { stage: "saving", detail: "its file is being read" };
    if (failure) return { stage: "failed", detail: messageOf(failure) };
    if (this.share === undefined) return undefined;
    const percent = Math.floor(100 * this.share);
    return { stage: "measuring", detail: `its distances are being measured (${percent}%)` };
  }
}
