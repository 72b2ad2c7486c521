import { messageOf } from "../platform/input-error.ts";
import type { Site } from "./site.ts";
import type { MapWorkers } from "./workers.ts";

interface Audience {
  noteMapWarnings(warnings: string[]): void;
  mapUpdateEnded(): Promise<unknown>;
}

/** Keeps the warnings of the site in force. Those about its places stand until a new site's have been checked. */
export class SiteWarnings {
  /** Resolves once the newest site has been checked. It never rejects. */
  checked: Promise<void> = Promise.resolve();
  private ofFiles: string[] = [];
  private ofPlaces: string[] = [];
  private ending = new AbortController();

  constructor(
    private readonly workers: MapWorkers,
    private readonly user: Audience,
  ) {}

  get current(): string[] {
    return [...this.ofFiles, ...this.ofPlaces];
  }

  check(site: Site): void {
    this.ending.abort();
    this.ending = new AbortController();
    this.ofFiles = site.map.warnings;
    this.user.noteMapWarnings(this.current);
    this.checked = this.checkPlaces(site, this.ending.signal);
  }

  close(): void {
    this.ending.abort();
    this.checked = Promise.resolve();
  }

  private async checkPlaces(site: Site, signal: AbortSignal): Promise<void> {
    // After the tables are built, since memory may not hold both at once.
    await this.user.mapUpdateEnded();
    const found = await this.workers
      .check(site, signal)
      .catch((error) => [`the places could not be checked: ${messageOf(error)}`]);
    if (signal.aborted) return this.checked;
    this.ofPlaces = found;
    this.user.noteMapWarnings(this.current);
  }
}
