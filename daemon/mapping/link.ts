// The supervisor's way to a mapping run: in another process, or in its own for a virtual clock.
import { existsSync } from "node:fs";
import { programBeside } from "../platform/child.ts";
import { Worker } from "../platform/worker.ts";
import type { Site } from "../site/site.ts";
import { MappingRun, type SavedSite } from "./run.ts";

type Task = Exclude<keyof MappingRun, "useSite">;

export interface MappingLink {
  /** Whether a run was left open. */
  hasRun(): boolean;
  /** Tasks are done in turn. */
  run<Name extends Task>(
    site: Site,
    task: Name,
    ...input: Parameters<MappingRun[Name]>
  ): Promise<ReturnType<MappingRun[Name]>>;
}

interface Job {
  folder: string;
  /** Absent if it has not changed. */
  site: SavedSite | undefined;
  task: Task;
  input: unknown[];
}

export function mappingJobs(): { work(job: Job): unknown } {
  let run: MappingRun | undefined;
  return {
    work({ folder, site, task, input }) {
      if (run && site) run.useSite(site);
      run ??= new MappingRun(folder, site as SavedSite);
      const result = Reflect.apply(run[task], run, input);
      if (task === "close") run = undefined;
      return result;
    },
  };
}

function savedSiteOf({ map, config }: Site): SavedSite {
  const { floorPlan, lidarGrid, document } = map;
  return { radiusM: config.robot.radius_m, walls: document.walls ?? [], floorPlan, lidarGrid };
}

abstract class Link implements MappingLink {
  /** Of the map that the run holds. */
  protected mapId: string | undefined;

  constructor(private readonly folder: string) {}

  hasRun(): boolean {
    return existsSync(this.folder);
  }

  run<Name extends Task>(
    site: Site,
    task: Name,
    ...input: Parameters<MappingRun[Name]>
  ): Promise<ReturnType<MappingRun[Name]>> {
    return this.work(() => {
      const isHeld = this.mapId === site.map.id;
      this.mapId = task === "close" ? undefined : site.map.id;
      return { folder: this.folder, site: isHeld ? undefined : savedSiteOf(site), task, input };
    }) as Promise<ReturnType<MappingRun[Name]>>;
  }

  /** `job` is called when its turn comes. */
  protected abstract work(job: () => Job): Promise<unknown>;
}

export class LocalMapping extends Link {
  private readonly jobs = mappingJobs();

  protected async work(job: () => Job): Promise<unknown> {
    return this.jobs.work(job());
  }
}

/** The process ends when it has been idle, and the next one reads the recordings again. */
export class MappingProcess extends Link {
  private readonly worker = new Worker<ReturnType<typeof mappingJobs>>({
    name: "the mapping process",
    program: programBeside(import.meta.url, "main"),
    niceness: 10,
    idleS: 600,
    onLost: () => {
      this.mapId = undefined;
    },
  });

  close(): Promise<void> {
    return this.worker.close();
  }

  protected work(job: () => Job): Promise<unknown> {
    return this.worker.run("work", job);
  }
}
