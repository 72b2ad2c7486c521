import { programBeside } from "../platform/child.ts";
import { messageOf } from "../platform/input-error.ts";
import { BusyError, Worker } from "../platform/worker.ts";
import { plainMap } from "../site/map-file.ts";
import type { Site } from "../site/site.ts";
import { builtOf } from "../site/tables/routed-map.ts";
import type { PlanJob, PlanningJobs, SiteMessage } from "./main.ts";
import type { Planned, Planner, RouteRequest } from "./planner.ts";

/** Far longer than the hardest trip on the largest map takes. */
const DEADLINE_S = 30;
const MOST_WAITING = 32;

function refusalFor(error: unknown): Planned {
  const reason =
    error instanceof BusyError
      ? "too many routes are being planned"
      : `no route could be planned. ${messageOf(error).replace(/\.$/, "")}`;
  return { route: { check: "planner", reason, remedy: "Ask again in a moment." } };
}

/** Plans in another process, one request at a time, each on the very site that it names. */
export class PlanningProcess implements Planner {
  private readonly worker: Worker<PlanningJobs>;
  /** What the process holds, or will when it has read what was sent. */
  private sent: Site | undefined;
  private newest: Site | undefined;

  constructor(deadlineS: number = DEADLINE_S) {
    this.worker = new Worker({
      name: "the planning process",
      program: programBeside(import.meta.url, "main"),
      niceness: 5,
      deadlineS,
      mostWaiting: MOST_WAITING,
      idleS: Infinity,
      onLost: (hadWorked) => {
        this.sent = undefined;
        // One that cannot even start is tried again at the next request, and not for ever.
        if (hadWorked && this.newest) this.prepare(this.newest);
      },
    });
  }

  get pid(): number | undefined {
    return this.worker.pid;
  }

  /** Sends a site ahead, so that the first request on it does not wait for that. */
  prepare(site: Site): void {
    this.newest = site;
    // The next request reports a failure.
    this.worker.run("plan", () => this.jobOn(this.newest ?? site)).catch(() => {});
  }

  plan({ site, ...request }: RouteRequest, answer: (planned: Planned) => void): void {
    const { isUrgent } = request;
    const attempt = () => this.worker.run("plan", () => this.jobOn(site, request), { isUrgent });
    // A refusal would end the trip that waits for this route, so the next process has a try too.
    void (isUrgent ? attempt().catch(attempt) : attempt())
      .catch(refusalFor)
      .then((planned) => answer(planned as Planned));
  }

  close(): Promise<void> {
    return this.worker.close();
  }

  private jobOn(site: Site, request?: PlanJob["request"]): PlanJob {
    const isHeld = site.map === this.sent?.map && site.configId === this.sent.configId;
    const message = isHeld ? undefined : this.messageOf(site);
    this.sent = site;
    return { site: message, mapId: site.map.id, configId: site.configId, request };
  }

  private messageOf(site: Site): SiteMessage {
    const { tables } = site.map;
    const isKept = tables === this.sent?.map.tables;
    return { ...site, map: plainMap(site.map), tables: tables && (isKept ? "kept" : builtOf(tables)) };
  }
}
