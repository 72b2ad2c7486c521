// Puts a saved map in force in two steps. Its limits bind at once; its tables follow from another process.
import { setTimeout as sleep } from "node:timers/promises";
import { type Config, loadConfig } from "../../config/config.ts";
import { fingerprint } from "../../platform/fingerprint.ts";
import { InputError, messageOf } from "../../platform/input-error.ts";
import { type LoadedMap, loadMapOver } from "../../site/map-file.ts";
import { assembleSite, checkReload, checkSite, hasSameFloor, type Site, tablesFor } from "../../site/site.ts";
import { readMapInBackground } from "../../site/tables/routed-map.ts";
import type { Reloaded, Supervisor } from "../supervisor.ts";
import type { MapUpdate } from "./map-update.ts";

export interface ReloaderParts {
  configFile: string;
  supervisor: Supervisor;
  /** Gives the function that takes one build's progress. */
  watchBuild(): (share: number) => void;
  onReady(site: Site): void;
}

/** A typo in the config must not hide a zone that was saved in the map, so the running config stands in. */
interface SavedConfig {
  config: Config;
  problem?: unknown;
}

/** On a large map, the steps together could outlast motion's lease. A tick that is due renews it between them. */
function letTick(): Promise<void> {
  return sleep(0);
}

export class Reloader {
  /** Each is set while its process runs. A newer save ends it. */
  private reading: AbortController | undefined;
  private building: AbortController | undefined;
  private saves = 0;
  private share = 0;
  private isClosed = false;
  /** Why the saved files are not those in force, and why those in force have no tables. */
  private readonly failures: { files?: unknown; tables?: unknown } = {};
  private latest: Promise<Reloaded> | undefined;

  constructor(private readonly parts: ReloaderParts) {}

  async reload(): Promise<Reloaded> {
    const reloaded = await this.bind();
    await this.measured();
    return reloaded;
  }

  /** Resolves once the files' zones, walls and policy hold. A map that is not valid changes nothing. */
  async bind(): Promise<Reloaded> {
    const saved = this.savedConfig();
    await letTick();
    const map = loadMapOver(saved.config.map, this.parts.supervisor.site.map);
    await letTick();
    this.reading?.abort();
    this.reading = undefined;
    this.latest = map ? this.apply(saved, map) : this.readThenApply(saved);
    return this.latest;
  }

  /** Keeps new trips back from the moment that a save is asked for. */
  async whileSaving<Result>(save: () => Promise<Result>): Promise<Result> {
    this.saves += 1;
    this.publish();
    try {
      return await save();
    } finally {
      this.saves -= 1;
      this.publish();
    }
  }

  /** Resolves once trips can start on the newest map. */
  async measured(): Promise<void> {
    if (await this.parts.supervisor.mapUpdateEnded()) throw this.failures.files ?? this.failures.tables;
  }

  async reloadIfBehind(): Promise<void> {
    const { site } = this.parts.supervisor;
    const config = loadConfig(this.parts.configFile);
    const isSame =
      fingerprint(config) === site.configId && loadMapOver(config.map, site.map)?.id === site.map.id;
    if (!isSame) await this.reload();
  }

  close(): void {
    this.isClosed = true;
    for (const running of [this.reading, this.building]) running?.abort();
  }

  private savedConfig(): SavedConfig {
    try {
      return { config: loadConfig(this.parts.configFile) };
    } catch (problem) {
      return { config: this.parts.supervisor.site.config, problem };
    }
  }

  private async readThenApply(saved: SavedConfig): Promise<Reloaded> {
    const reading = new AbortController();
    this.reading = reading;
    this.publish();
    const read = await readMapInBackground(saved.config.map, reading.signal).catch((error: Error) => error);
    if (reading.signal.aborted)
      return this.isClosed ? Promise.reject(read) : (this.latest as Promise<Reloaded>);
    this.reading = undefined;
    if (!(read instanceof Error)) return this.apply(saved, read);
    if (!(read instanceof InputError)) this.failures.files = read;
    this.publish();
    throw read;
  }

  private async apply({ config, problem }: SavedConfig, map: LoadedMap): Promise<Reloaded> {
    const { supervisor, configFile } = this.parts;
    const old = supervisor.site;
    // The old tables serve the trip under way, whose every route the gate checks on the new map.
    const site = assembleSite(config, { ...map, tables: map.grid && old.map.tables });
    try {
      if (problem) throw problem;
      checkSite(config, map, configFile);
      checkReload(old.config, config);
    } catch (error) {
      const isOnOldMap =
        map.id !== old.map.id || fingerprint(config.policy.zones) !== fingerprint(old.config.policy.zones);
      this.failures.files = isOnOldMap ? error : undefined;
      if (isOnOldMap) supervisor.restrictTrip(assembleSite({ ...config, robot: old.config.robot }, map));
      this.publish();
      throw error;
    }
    this.failures.files = undefined;
    const reloaded = supervisor.reload(site);
    if (!hasSameFloor(old, site) || this.failures.tables) this.build(site);
    this.publish();
    return reloaded;
  }

  private build({ config, map }: Site): void {
    const { supervisor, watchBuild, onReady } = this.parts;
    this.building?.abort();
    this.building = undefined;
    this.failures.tables = undefined;
    if (!map.grid) return void onReady(supervisor.site);
    const building = new AbortController();
    this.building = building;
    this.share = 0;
    const report = watchBuild();
    const onProgress = (share: number): void => {
      this.share = share;
      report(share);
      this.publish();
    };
    const end = (step: () => void): void => {
      if (building.signal.aborted) return;
      this.building = undefined;
      step();
      this.publish();
    };
    letTick()
      .then(() => tablesFor(config, map, { onProgress, signal: building.signal }))
      .then(
        (routed) => end(() => onReady(supervisor.useTables(routed))),
        (error) => end(() => Object.assign(this.failures, { tables: error })),
      );
  }

  private publish(): void {
    this.parts.supervisor.noteMapUpdate(this.update());
  }

  private update(): MapUpdate | undefined {
    const failure = this.failures.files ?? this.failures.tables;
    if (this.reading) return { stage: "reading", detail: "its floor plan and masks are being read" };
    if (this.saves > 0) return { stage: "saving", detail: "an edit is being written" };
    if (failure) return { stage: "failed", detail: messageOf(failure) };
    if (!this.building) return undefined;
    return {
      stage: "measuring",
      detail: `its distances are being measured (${Math.floor(100 * this.share)}%)`,
    };
  }
}
