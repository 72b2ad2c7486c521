import type { Entry, Stamp, Stamped } from "../../journal/entries.ts";
import type { Journal } from "../../journal/journal.ts";
import { messageOf } from "../../platform/input-error.ts";
import { storedMap } from "../../site/map-file.ts";
import type { Situation } from "../situation.ts";

const MAX_WAITING_ENTRIES = 1000;
const RETRY_EVERY_S = 1;
const PRUNE_EVERY_S = 600;

/** The supervisor's pen. It never throws: what cannot be written waits, in order, until it can. */
export class Recorder {
  /** Why the last write failed; undefined once one has worked. */
  problem: string | undefined;
  /** Hears each entry that has been noted or committed. */
  onEntry: (entry: Stamped) => void = () => {};
  private waiting: Stamped[] = [];
  private lost = 0;
  private readonly documents = new Map<string, unknown>();
  private retryAtS = 0;
  private pruneAtS = 0;
  private pruned = false;

  constructor(
    readonly journal: Journal,
    private readonly situation: Pick<Situation, "site" | "clock" | "motion" | "nowS" | "dateMs" | "modelId">,
    private readonly onFailure: (problem: string) => void,
  ) {}

  /** Stores the map and config that are now in force along with the next entry. */
  noteSite(): void {
    const { map, configId, config } = this.situation.site;
    this.documents.set(map.id, storedMap(map)).set(configId, config);
  }

  /** For what has happened: it is written now, or as soon as it can be. */
  note(id: string | null, entry: Entry): void {
    // When the queue is full, stops are the last thing to be given up.
    const room = entry.type === "stop" ? 2 * MAX_WAITING_ENTRIES : MAX_WAITING_ENTRIES;
    const stamped = this.stamp(id, entry);
    if (this.waiting.length < room) this.waiting.push(stamped);
    else this.lost += 1;
    this.onEntry(stamped);
    if (this.problem === undefined) this.write([]);
  }

  /** For what may happen only once it is on disk. If this gives false, the entries are dropped. */
  commit(id: string | null, entries: Entry[], requestId: string | null = null): boolean {
    const stamped = entries.map((entry) => ({ ...this.stamp(id, entry), requestId }));
    const isWritten = this.write(stamped);
    if (isWritten) for (const entry of stamped) this.onEntry(entry);
    return isWritten;
  }

  /** Whether the journal is up to date, after trying to make it so. */
  catchUp(): boolean {
    return this.problem === undefined || this.write([]);
  }

  /** `keep` gives the errands that are open, whose entries must not be pruned. */
  tick(isQuiet: boolean, keep: () => string[] = () => []): void {
    const nowS = this.situation.nowS();
    if (this.problem !== undefined && nowS >= this.retryAtS) this.write([]);
    if (isQuiet && nowS >= this.pruneAtS) this.prune(nowS, keep());
  }

  /** A slice on each tick, so that a large backlog never holds up the event loop. */
  private prune(nowS: number, keep: string[]): void {
    const limits = this.situation.site.config.journal;
    const before = new Date(
      Math.max(0, this.situation.dateMs() - limits.max_age_days * 86_400_000),
    ).toISOString();
    try {
      const removed = this.journal.prune({ before, maxBytes: limits.max_size_mb * 2 ** 20, keep });
      if (removed === 0 && this.pruned) this.journal.compact();
      this.pruned = removed > 0;
    } catch {
      // A locked or full journal is reported by the next write. Pruning can wait.
      this.pruned = false;
    }
    if (!this.pruned) this.pruneAtS = nowS + PRUNE_EVERY_S;
  }

  private write(entries: Stamped[]): boolean {
    const gap = this.lost > 0 ? [this.stamp(null, { type: "gap", lost: this.lost })] : [];
    // In a trip, waiting on a slow disk would starve motion's lease. The trip's end is flushed.
    const flush = this.situation.motion.status().state !== "moving";
    try {
      this.journal.append({
        entries: [...this.waiting, ...gap, ...entries],
        documents: this.documents,
        flush,
      });
    } catch (error) {
      this.problem = messageOf(error);
      this.retryAtS = this.situation.nowS() + RETRY_EVERY_S;
      this.onFailure(this.problem);
      return false;
    }
    this.waiting = [];
    this.lost = 0;
    this.documents.clear();
    this.problem = undefined;
    return true;
  }

  private stamp(id: string | null, entry: Entry): Entry & Stamp {
    const { site, clock } = this.situation;
    return {
      ...entry,
      at: new Date(clock.wallMs()).toISOString(),
      monotonicS: clock.nowS(),
      id,
      requestId: null,
      mapId: site.map.id,
      configId: site.configId,
      modelId: this.situation.modelId(),
    };
  }
}
