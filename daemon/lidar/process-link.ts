import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { extname } from "node:path";
import { fileURLToPath } from "node:url";
import type { OccupancyGrid } from "../core/world/grid.ts";
import { monotonicS } from "../platform/clock.ts";
import type { LidarLink, LidarView, Located, LocateRequest } from "./link.ts";
import { notFound } from "./locate.ts";
import { type LidarCommand, type LidarSettings, lidarMessageSchema } from "./protocol.ts";
import { isSameGrid } from "./same-grid.ts";
import { blindView } from "./scan-processor.ts";

const MAIN = fileURLToPath(new URL(`./main${extname(import.meta.url)}`, import.meta.url));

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
): Promise<LidarProcess> {
  const link = new LidarProcess(settings, floorPlan);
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

  private readonly watchdog = setInterval(() => setImmediate(() => this.watch()), WATCH_MS);
  private readonly locates = new Map<number, (located: Located) => void>();
  private startup: { resolve(): void; reject(error: Error): void } | null = null;
  private child: ChildProcess | null = null;
  private restart: NodeJS.Timeout | undefined;
  private newest = blindView("The lidar's process is starting.");
  private heardAtS = 0;
  private floorPlansUnread = 0;
  private failure: string | null = null;
  private locatesSent = 0;
  private closing = false;

  constructor(
    private readonly settings: LidarSettings,
    private floorPlan: OccupancyGrid | null,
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
    if (!this.child) return notFound(this.newest.detail, "It restarts by itself. Try again in a moment.");
    if (this.locates.size >= MOST_LOCATES)
      return notFound("The lidar is still searching.", "Try again in a moment.");
    const id = ++this.locatesSent;
    this.send({ type: "locate", id, request });
    return new Promise((resolve) => this.locates.set(id, resolve));
  }

  useFloorPlan(floorPlan: OccupancyGrid | null): void {
    if (isSameGrid(floorPlan, this.floorPlan)) return;
    this.floorPlan = floorPlan;
    this.sendFloorPlan();
  }

  async close(): Promise<void> {
    this.closing = true;
    clearInterval(this.watchdog);
    clearTimeout(this.restart);
    const { child } = this;
    if (!child) return;
    const impatience = setTimeout(() => child.kill("SIGKILL"), CLOSING_MS);
    child.kill("SIGTERM");
    await once(child, "close");
    clearTimeout(impatience);
  }

  private send(command: LidarCommand): void {
    // A failure means that the process is gone, and its end answers whatever is open.
    this.child?.send(command, () => {});
  }

  private sendFloorPlan(): void {
    this.floorPlansUnread += 1;
    this.send({ type: "floor-plan", floorPlan: this.floorPlan });
  }

  private spawn(): void {
    const child = fork(MAIN, [JSON.stringify(this.settings)], {
      // In its own group it outlives a Ctrl-C, so that the stop is put down to the shutdown.
      detached: true,
      serialization: "advanced",
      stdio: ["ignore", "ignore", "inherit", "ipc"],
    });
    this.child = child;
    this.failure = null;
    this.heardAtS = monotonicS();
    this.floorPlansUnread = 0;
    child.on("message", (message) => this.hear(message));
    child.on("error", (error) => this.kill(`The lidar's process failed: ${error.message}.`));
    child.once("close", (code, signal) => this.bury(signal ?? `status ${code}`));
    this.sendFloorPlan();
  }

  private hear(raw: unknown): void {
    const message = lidarMessageSchema.safeParse(raw).data;
    if (!message) {
      this.kill("The lidar's process sent a message that cannot be read.");
    } else if (message.type === "failed") {
      this.failure ??= message.detail;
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

  private watch(): void {
    const allowedS = this.locates.size + this.floorPlansUnread > 0 ? SILENCE_S.busy : SILENCE_S.usual;
    if (monotonicS() - this.heardAtS > allowedS) this.kill("The lidar's process froze, and was killed.");
  }

  private kill(failure: string): void {
    this.failure ??= failure;
    this.child?.kill("SIGKILL");
  }

  private bury(ending: string): void {
    const detail = this.failure ?? `The lidar's process ended (${ending}).`;
    this.child = null;
    this.newest = blindView(detail);
    for (const answer of this.locates.values()) answer(notFound(detail, "Try again in a moment."));
    this.locates.clear();
    if (this.startup) this.startup.reject(new Error(detail));
    else if (!this.closing) this.restart = setTimeout(() => this.spawn(), RESTART_MS);
  }
}
