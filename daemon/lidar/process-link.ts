import type { Pose } from "../core/geometry/geometry.ts";
import type { LidarView } from "../core/messages/status.ts";
import type { OccupancyGrid } from "../core/world/grid.ts";
import { afterReading, Child, programBeside } from "../platform/child.ts";
import { monotonicS } from "../platform/clock.ts";
import type { Correction, LidarLink, Located, LocateRequest } from "./link.ts";
import { notFound } from "./locate.ts";
import { type LidarCommand, type LidarSettings, lidarMessageSchema } from "./protocol.ts";
import { isSameGrid } from "./same-grid.ts";
import { blindView } from "./scan-processor.ts";

const WATCH_MS = 1000;
const RESTART_MS = 1000;
const CLOSING_MS = 1000;
/** Motion stops the robot long before either. `busy` is for starting, a new floor plan or a search. */
const SILENCE_S = { usual: 3, busy: 60 };
/** An older view is not shown as the present. */
const STALE_VIEW_S = 1;
const MOST_LOCATES = 4;

/** Resolves once the lidar's port is open. Otherwise rejects, naming the port at fault. */
export async function startLidarProcess(
  settings: LidarSettings,
  floorPlan: OccupancyGrid | null,
  world?: OccupancyGrid,
): Promise<LidarProcess> {
  const link = new LidarProcess(settings, floorPlan, world);
  try {
    await link.ready;
    return link;
  } catch (error) {
    await link.close();
    throw error;
  }
}

/** Spawns the lidar process, and another whenever it dies or freezes. Stopping the robot then is motion's job. */
export class LidarProcess implements LidarLink {
  readonly ready: Promise<void>;

  private readonly watchdog = setInterval(() => afterReading((nowS) => this.watch(nowS)), WATCH_MS);
  private readonly locates = new Map<number, (located: Located) => void>();
  private startup: { resolve(): void; reject(error: Error): void } | null = null;
  private child: Child | null = null;
  private restart: NodeJS.Timeout | undefined;
  private newest = blindView("The lidar's process is starting.");
  private heardAtS = 0;
  private floorPlansUnread = 0;
  private locatesSent = 0;
  private closing = false;

  constructor(
    private readonly settings: LidarSettings,
    private floorPlan: OccupancyGrid | null,
    private readonly world?: OccupancyGrid,
  ) {
    this.ready = new Promise((resolve, reject) => {
      this.startup = { resolve, reject };
    });
    this.spawn();
  }

  /** Undefined between a death and the restart. */
  get pid(): number | undefined {
    return this.child?.pid;
  }

  view(): LidarView {
    const { newest } = this;
    const isStale = newest.measuredAtS !== null && monotonicS() - newest.measuredAtS > STALE_VIEW_S;
    if (!isStale) return newest;
    return blindView(this.locates.size > 0 ? "Searching the floor plan." : "The lidar's scans have ceased.");
  }

  async locate(request: LocateRequest): Promise<Located> {
    if (!this.child)
      return notFound(this.newest.detail, { remedy: "It restarts by itself. Try again in a moment." });
    if (this.locates.size >= MOST_LOCATES)
      return notFound("The lidar is still searching.", { remedy: "Try again in a moment." });
    const id = ++this.locatesSent;
    this.send({ type: "locate", id, request });
    return new Promise((resolve) => this.locates.set(id, resolve));
  }

  useFloorPlan(floorPlan: OccupancyGrid | null): void {
    if (isSameGrid(floorPlan, this.floorPlan)) return;
    this.floorPlan = floorPlan;
    this.sendFloorPlan();
  }

  startMapping(file: string, pose: Pose): void {
    this.send({ type: "start-mapping", file, pose });
  }

  correctMapping(correction: Correction): void {
    this.send({ type: "correct-mapping", ...correction });
  }

  endMapping(): void {
    this.send({ type: "end-mapping" });
  }

  async close(): Promise<void> {
    this.closing = true;
    clearInterval(this.watchdog);
    clearTimeout(this.restart);
    const { child } = this;
    if (!child) return;
    const impatience = setTimeout(() => child.kill("was shut down"), CLOSING_MS);
    child.terminate();
    await child.ended;
    clearTimeout(impatience);
  }

  private send(command: LidarCommand): void {
    // If the process is gone, its end answers whatever is open.
    void this.child?.send(command);
  }

  private sendFloorPlan(): void {
    this.floorPlansUnread += 1;
    this.send({ type: "floor-plan", floorPlan: this.floorPlan, world: this.world });
  }

  private spawn(): void {
    this.child = new Child({
      name: "the lidar's process",
      program: programBeside(import.meta.url, "main"),
      args: [JSON.stringify(this.settings)],
      // It outlives a Ctrl-C, so that the stop is put down to the shutdown.
      detached: true,
      isBinary: true,
      onMessage: (message) => this.hear(message),
      onEnd: (reason) => this.bury(reason),
    });
    this.heardAtS = monotonicS();
    this.floorPlansUnread = 0;
    this.sendFloorPlan();
  }

  private hear(raw: unknown): void {
    const message = lidarMessageSchema.safeParse(raw).data;
    if (!message) {
      this.child?.kill("sent a message that cannot be read");
    } else if (message.type === "failed") {
      if (this.child) this.child.failure ??= message.detail;
    } else if (message.type === "floor-plan-read") {
      this.floorPlansUnread -= 1;
      this.heardAtS = monotonicS();
    } else if (message.type === "located") {
      this.locates.get(message.id)?.(message.located);
      this.locates.delete(message.id);
    } else {
      this.newest = message.view;
      this.heardAtS = monotonicS();
      this.startup?.resolve();
      this.startup = null;
    }
  }

  private watch(nowS: number): void {
    const allowedS = this.locates.size + this.floorPlansUnread > 0 ? SILENCE_S.busy : SILENCE_S.usual;
    if (nowS - this.heardAtS > allowedS) this.child?.kill("froze, and was killed");
  }

  private bury(detail: string): void {
    this.child = null;
    this.newest = blindView(detail);
    for (const answer of this.locates.values())
      answer(notFound(detail, { remedy: "Try again in a moment." }));
    this.locates.clear();
    if (this.startup) this.startup.reject(new Error(detail));
    else if (!this.closing) this.restart = setTimeout(() => this.spawn(), RESTART_MS);
  }
}
