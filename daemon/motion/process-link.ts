import { type Stop, shutdownStop } from "../core/contract/stop.ts";
import { afterReading, Child, programBeside } from "../platform/child.ts";
import { monotonicS } from "../platform/clock.ts";
import { describeStall } from "../platform/steps.ts";
import type { MotionLink, MotionListener } from "./link.ts";
import { MotionWatchdog } from "./motion-watchdog.ts";
import {
  type MotionCommand,
  type MotionSettings,
  type MotionStatus,
  processMessageSchema,
} from "./protocol.ts";
import { zeroBoard } from "./zero-board.ts";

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
  child: Child;
  startedAtS: number;
  /** When it first ticked, which shows that it holds the port. */
  tickingSinceS: number | null;
  isKilled: boolean;
  /** The zero that follows its end. */
  zeroed?: Promise<void>;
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
  /** What held this process up, once motion has said that the lease lapsed. */
  private stall: string | undefined;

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
    // If motion is gone, its end answers whatever is open.
    void run.child.send({ sentAtS: monotonicS(), command });
  }

  async close(): Promise<void> {
    this.closing = true;
    clearTimeout(this.restart);
    const { run } = this;
    if (this.firstWatchdog && this.status().state !== "disarmed") {
      // Stopped by message first, so that the journal blames the shutdown and not a stray signal.
      this.subscribe((event) => event.type === "stopped" && run?.child.terminate());
      this.send({ type: "stop", stop: shutdownStop("The daemon was shut down.") });
    } else {
      run?.child.terminate();
    }
    await run?.child.ended;
    await run?.zeroed;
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
    const child = new Child({
      name: "the motion process",
      program: programBeside(import.meta.url, "main"),
      args: [JSON.stringify(this.nextSettings())],
      // Motion outlives a Ctrl-Z or a kill of ours, and stops the robot.
      detached: true,
      onMessage: (message) => this.hear(run, message),
      onEnd: (reason, exitCode) => this.bury(run, reason, exitCode),
    });
    const run: Run = { child, startedAtS: monotonicS(), tickingSinceS: null, isKilled: false };
    this.run = run;
  }

  private hear(run: Run, raw: unknown): void {
    const message = processMessageSchema.safeParse(raw).data;
    const nowS = monotonicS();
    if (!message) {
      this.kill(run, "sent a message that cannot be read");
    } else if (message.type === "failed") {
      run.child.failure ??= message.detail;
    } else if (message.type === "status") {
      run.tickingSinceS ??= nowS;
      this.firstWatchdog ??= new MotionWatchdog(message.status, nowS);
      if (message.status.trip) this.send({ type: "lease" });
      if (message.status.stop) this.nameStall(message.status.stop);
      this.watchdog.heard(message, nowS);
      if (!message.status.board.ready) return;
      this.startup?.resolve();
      this.startup = null;
    } else {
      if (message.type === "armed") this.stall = undefined;
      if (message.type === "stopped") this.nameStall(message.stop);
      if (message.type === "trip-started") this.keepWatching();
      this.watchdog.heard(message, nowS);
    }
  }

  /** Motion knows only that its lease was late. The cause is in this process. */
  private nameStall(stop: Stop): void {
    if (stop.cause !== "lease") return;
    this.stall ??= describeStall();
    stop.detail = `${stop.detail} ${this.stall}`;
  }

  private keepWatching(): void {
    const waitMs = this.firstWatchdog?.status.state === "moving" ? MOVING_WATCH_MS : PARKED_WATCH_MS;
    clearTimeout(this.watchTimer);
    this.watchTimer = setTimeout(() => {
      afterReading((nowS) => this.watch(nowS));
      this.keepWatching();
    }, waitMs);
  }

  private watch(nowS: number): void {
    const { run } = this;
    if (!run) return;
    if (run.tickingSinceS === null) {
      if (nowS - run.startedAtS > FIRST_TICK_S) this.kill(run, "did not start");
    } else if (this.watchdog.isOverdue(nowS)) {
      this.kill(run, "froze, and was killed");
    } else if (this.startup && nowS - run.tickingSinceS > HANDSHAKE_S) {
      this.startup.reject(new Error(this.status().board.detail));
    }
  }

  private kill(run: Run, fault: string): void {
    if (run.isKilled) return;
    run.isKilled = true;
    run.child.kill(fault);
    // A process stuck in the kernel may take long to die, and the zero does not wait for that.
    void this.zero(run);
  }

  private bury(run: Run, detail: string, exitCode: number | null): void {
    this.run = null;
    // Motion exits with 0 only after it has sent its own zero and reported its own stop.
    const orderly = exitCode === 0 && this.firstWatchdog?.status.state === "disarmed";
    if (!orderly) run.zeroed = this.zero(run);
    if (this.startup) {
      this.startup.reject(new Error(detail));
    } else {
      const neverRan = run.tickingSinceS === null;
      if (!this.closing) this.restart = setTimeout(() => this.spawn(), neverRan ? RETRY_MS : RESTART_MS);
      this.watchdog.lost(detail, orderly || neverRan);
    }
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
