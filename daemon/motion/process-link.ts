import { type ChildProcess, fork } from "node:child_process";
import { extname } from "node:path";
import { fileURLToPath } from "node:url";
import { shutdownStop } from "../core/contract/stop.ts";
import { monotonicS } from "../platform/clock.ts";
import type { MotionLink, MotionListener } from "./link.ts";
import { MotionWatchdog } from "./motion-watchdog.ts";
import {
  type MotionCommand,
  type MotionSettings,
  type MotionStatus,
  processMessageSchema,
} from "./protocol.ts";
import { zeroBoard } from "./zero-board.ts";

const MAIN = fileURLToPath(new URL(`./main${extname(import.meta.url)}`, import.meta.url));

const MOVING_WATCH_MS = 25;
const PARKED_WATCH_MS = 500;
const RESTART_MS = 200;
const RETRY_MS = 2000;
/** For Node to start on a small, busy computer. */
const FIRST_TICK_S = 30;
/** For an Arduino to come out of the reset that opening its port causes. */
const HANDSHAKE_S = 4.5;

/** One run of the motion process. */
interface Run {
  child: ChildProcess;
  startedAtS: number;
  /** When it first ticked, which shows that it holds the port. */
  tickingSinceS: number | null;
  /** Why it is ending, where that is known before it exits. */
  failure: string | null;
  ended: Promise<void>;
}

/** Resolves once the board has answered. Otherwise rejects, naming the port or socket at fault. */
export async function startMotionProcess(settings: MotionSettings): Promise<ProcessLink> {
  const link = new ProcessLink(settings);
  try {
    await link.ready;
    return link;
  } catch (error) {
    await link.close();
    throw error;
  }
}

/** Spawns motion and watches it. When it dies or freezes: kill, zero the board, start another. */
export class ProcessLink implements MotionLink {
  readonly ready: Promise<void>;

  private readonly settings: MotionSettings;
  private watchTimer: NodeJS.Timeout | undefined;
  private startup: { resolve(): void; reject(error: Error): void } | null = null;
  private firstWatchdog: MotionWatchdog | null = null;
  private run: Run | null = null;
  private restart: NodeJS.Timeout | undefined;
  private closing = false;

  constructor(settings: MotionSettings) {
    this.settings = settings;
    this.ready = new Promise((resolve, reject) => {
      this.startup = { resolve, reject };
    });
    this.keepWatching();
    this.spawn();
  }

  /** Undefined between a death and the restart. */
  get pid(): number | undefined {
    return this.run?.child.pid;
  }

  nowS(): number {
    return monotonicS();
  }

  status(): MotionStatus {
    return this.watchdog.status;
  }

  subscribe(listener: MotionListener): () => void {
    return this.watchdog.subscribe(listener);
  }

  send(command: MotionCommand): void {
    this.watchdog.sent(command);
    const { run } = this;
    if (!run || run.tickingSinceS === null) {
      queueMicrotask(() => this.watchdog.undelivered(command));
      return;
    }
    // A failure means that motion is gone, and its end answers whatever is open.
    run.child.send({ sentAtS: monotonicS(), command }, () => {});
  }

  async close(): Promise<void> {
    this.closing = true;
    clearTimeout(this.restart);
    const { run } = this;
    if (this.firstWatchdog && this.status().state !== "disarmed") {
      // Stopped by message first, so that the journal blames the shutdown and not a stray signal.
      this.subscribe((event) => event.type === "stopped" && run?.child.kill("SIGTERM"));
      this.send({ type: "stop", stop: shutdownStop("The daemon was shut down.") });
    } else {
      run?.child.kill("SIGTERM");
    }
    await run?.ended;
    clearTimeout(this.watchTimer);
  }

  private get watchdog(): MotionWatchdog {
    if (!this.firstWatchdog) throw new Error("The motion process has not started yet.");
    return this.firstWatchdog;
  }

  /** A simulated robot lives in the motion process, and must not jump home when that restarts. */
  private nextSettings(): MotionSettings {
    const { settings } = this;
    if (settings.driver.kind !== "simulator" || !this.firstWatchdog) return settings;
    return { ...settings, driver: { ...settings.driver, start: this.status().pose } };
  }

  private spawn(): void {
    const child = fork(MAIN, [JSON.stringify(this.nextSettings())], {
      // In its own group, motion outlives a Ctrl-Z or a kill of ours, and stops the robot.
      detached: true,
      stdio: ["ignore", "ignore", "inherit", "ipc"],
    });
    const ended = new Promise<void>((resolve) => {
      child.once("close", (code, signal) => resolve(this.bury(run, code, signal)));
    });
    const run: Run = { child, startedAtS: monotonicS(), tickingSinceS: null, failure: null, ended };
    this.run = run;
    child.on("message", (message) => this.hear(run, message));
    child.on("error", (error) => this.kill(run, `The motion process failed: ${error.message}.`));
  }

  private hear(run: Run, raw: unknown): void {
    const message = processMessageSchema.safeParse(raw).data;
    const nowS = monotonicS();
    if (!message) {
      this.kill(run, "The motion process sent a message that cannot be read.");
    } else if (message.type === "failed") {
      run.failure ??= message.detail;
    } else if (message.type === "status") {
      run.tickingSinceS ??= nowS;
      this.firstWatchdog ??= new MotionWatchdog(message.status, nowS);
      if (message.status.trip) this.send({ type: "lease" });
      this.watchdog.heard(message, nowS);
      if (!message.status.board.ready) return;
      this.startup?.resolve();
      this.startup = null;
    } else {
      if (message.type === "trip-started") this.keepWatching();
      this.watchdog.heard(message, nowS);
    }
  }

  private keepWatching(): void {
    const waitMs = this.firstWatchdog?.status.state === "moving" ? MOVING_WATCH_MS : PARKED_WATCH_MS;
    clearTimeout(this.watchTimer);
    this.watchTimer = setTimeout(() => {
      // After a pause of our own, timers fire before waiting messages are read. Read those first.
      const dueAtS = monotonicS();
      setImmediate(() => this.watch(dueAtS));
      this.keepWatching();
    }, waitMs);
  }

  /** `nowS` is from before the messages were read, since a pause after that would be held against motion. */
  private watch(nowS: number): void {
    const { run } = this;
    if (!run) return;
    if (run.tickingSinceS === null) {
      if (nowS - run.startedAtS > FIRST_TICK_S) this.kill(run, "The motion process did not start.");
    } else if (this.watchdog.isOverdue(nowS)) {
      this.kill(run, "The motion process froze, and was killed.");
    } else if (this.startup && nowS - run.tickingSinceS > HANDSHAKE_S) {
      this.startup.reject(new Error(this.status().board.detail));
    }
  }

  private kill(run: Run, failure: string): void {
    if (run.child.killed && run.failure !== null) return;
    run.failure ??= failure;
    run.child.kill("SIGKILL");
    // A process stuck in the kernel may take long to die, and the zero does not wait for that.
    void this.zero(run);
  }

  private async bury(run: Run, code: number | null, signal: string | null): Promise<void> {
    this.run = null;
    // Motion exits with 0 only after it has sent its own zero and reported its own stop.
    const orderly = code === 0 && this.firstWatchdog?.status.state === "disarmed";
    const zeroed = orderly ? undefined : this.zero(run);
    const detail = run.failure ?? `The motion process ended (${signal ?? `status ${code}`}).`;
    if (this.startup) {
      this.startup.reject(new Error(detail));
    } else {
      const neverRan = run.tickingSinceS === null;
      if (!this.closing) this.restart = setTimeout(() => this.spawn(), neverRan ? RETRY_MS : RESTART_MS);
      this.watchdog.lost(detail, orderly || neverRan);
    }
    await zeroed;
  }

  private async zero(run: Run): Promise<void> {
    // A run that never ticked may have found the port in another daemon's hands.
    if (run.tickingSinceS === null) return;
    await zeroBoard(this.settings.driver).catch((error: Error) => {
      const detail = `Stop not confirmed. ${error.message} Cut the motors' power.`;
      this.watchdog.heard({ type: "stop-unconfirmed", detail }, monotonicS());
    });
  }
}
