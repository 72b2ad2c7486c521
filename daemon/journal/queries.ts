// What people ask of the journal. Each may read the whole file, so a daemon asks another process.

import { programBeside } from "../platform/child.ts";
import { Worker } from "../platform/worker.ts";
import { type Summary, summariseDay } from "./day-summary.ts";
import { type Explanation, explain } from "./explain.ts";
import type { JournalReader } from "./reader.ts";
import { type Search, type ShownRow, search } from "./search.ts";

export interface JournalQueries {
  /** Oldest first. */
  search(filter: Search): Promise<ShownRow[]>;
  /** By default, of today. */
  summary(day?: string): Promise<Summary>;
  /** By an instruction's id or an entry's `seq`. With neither, of the last stop. */
  explain(wanted?: string | number): Promise<Explanation | undefined>;
}

export function queryJobsOn(journal: JournalReader) {
  return {
    search: (wanted: Search): ShownRow[] => search(journal, wanted),
    summary: (day: string | undefined): Summary => summariseDay(journal, day),
    explain: (wanted: string | number | undefined): Explanation | undefined => explain(journal, wanted),
    unusedDocuments: (_nothing: undefined): string[] => journal.unusedDocuments(),
  };
}

/** In the caller's own process, for a daemon on a virtual clock. */
export function localQueries(journal: JournalReader): JournalQueries {
  const jobs = queryJobsOn(journal);
  return {
    search: async (filter) => jobs.search(filter),
    summary: async (day) => jobs.summary(day),
    explain: async (wanted) => jobs.explain(wanted),
  };
}

/** It starts at the first query, and ends after a minute with none. */
export class QueryProcess implements JournalQueries {
  private readonly worker: Worker<ReturnType<typeof queryJobsOn>>;

  constructor(journalFile: string) {
    this.worker = new Worker({
      name: "the process that reads the journal",
      program: programBeside(import.meta.url, "query-main"),
      args: [journalFile],
      niceness: 10,
      deadlineS: 120,
      mostWaiting: 32,
      idleS: 60,
    });
  }

  search(filter: Search): Promise<ShownRow[]> {
    return this.worker.run("search", () => filter);
  }

  summary(day?: string): Promise<Summary> {
    return this.worker.run("summary", () => day);
  }

  /** It reads by an index, so it goes before the queries that may not. */
  explain(wanted?: string | number): Promise<Explanation | undefined> {
    return this.worker.run("explain", () => wanted, { isUrgent: true });
  }

  /** For compaction, which tries again if this fails. */
  findUnused(answer: (ids: string[]) => void): void {
    this.worker.run("unusedDocuments", () => undefined).then(answer, () => {});
  }

  close(): Promise<void> {
    return this.worker.close();
  }
}
