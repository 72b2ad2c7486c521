import type { ServerResponse } from "node:http";
import type { Caller } from "../../core/contract/caller.ts";
import type { Point } from "../../core/geometry/geometry.ts";
import type { Notice } from "../../core/messages/status.ts";
import { monotonicS } from "../../platform/clock.ts";
import { isFor } from "../../supervisor/dialogue/notices.ts";
import type { Supervisor } from "../../supervisor/supervisor.ts";
import { EventStream, type Frame, frameOf } from "./event-stream.ts";
import { HttpError } from "./http-error.ts";

export const MAX_STREAMS = { inAll: 128, forOneToken: 64 };
const HEARTBEAT_MS = 1000;
const UPDATE_MS = 100;
const SCAN_MS = 200;
/** Updates slow down before they take more than this share of the supervisor's time. */
const MAX_BUSY_SHARE = 0.1;

interface Viewer {
  caller: Caller;
  wantsScans: boolean;
  stream: EventStream;
}

/** A third of the bytes, and as fine as a lidar. */
function toCentimetre({ x, y }: Point): Point {
  return { x: Math.round(x * 100) / 100, y: Math.round(y * 100) / 100 };
}

/** Sends the daemon's news to every open stream. With none open, it runs no timer and hears nothing. */
export class Broadcast {
  private readonly viewers = new Set<Viewer>();
  private endWatch: (() => void) | undefined;
  private update: NodeJS.Timeout | undefined;
  private nextUpdateAtS = 0;

  constructor(private readonly supervisor: Supervisor) {}

  open(response: ServerResponse, caller: Caller, wantsScans: boolean): void {
    if (
      this.viewers.size >= MAX_STREAMS.inAll ||
      this.viewersNamed(caller.name).length >= MAX_STREAMS.forOneToken
    ) {
      throw new HttpError("too-many", "Too many event streams are open. Close one.");
    }
    // Its close has come and gone, so nothing would ever remove it.
    if (response.destroyed || !response.socket)
      throw new HttpError("unavailable", "The connection cannot carry a stream.");
    const viewer = { caller, wantsScans, stream: new EventStream(response) };
    response.writeHead(200, { "Content-Type": "text/event-stream", "X-Accel-Buffering": "no" });
    response.once("close", () => this.remove(viewer));
    this.viewers.add(viewer);
    this.endWatch ??= this.watch();
    this.showState([viewer]);
  }

  endStreamsOf(name: string): void {
    for (const { stream } of this.viewersNamed(name)) stream.end();
  }

  /** Open streams go on with the holder's new place. */
  replaceCaller(caller: Caller): void {
    for (const viewer of this.viewersNamed(caller.name)) viewer.caller = caller;
    this.updateSoon();
  }

  private viewersNamed(name: string): Viewer[] {
    return [...this.viewers].filter(({ caller }) => caller.name === name);
  }

  private remove(viewer: Viewer): void {
    this.viewers.delete(viewer);
    if (this.viewers.size > 0) return;
    this.endWatch?.();
    this.endWatch = undefined;
  }

  private watch(): () => void {
    const unsubscribe = this.supervisor.subscribe((event) => {
      if (event.type === "notice") this.tell(event.notice);
      else this.updateSoon();
    });
    const heartbeat = setInterval(() => {
      const atS = monotonicS();
      const frame = frameOf("heartbeat", { atS });
      for (const { stream } of this.viewers) stream.beat(frame, atS);
      this.updateSoon();
    }, HEARTBEAT_MS);
    const scans = this.supervisor.site.config.lidar && setInterval(() => this.showScan(), SCAN_MS);
    return () => {
      unsubscribe();
      clearInterval(scans);
      clearInterval(heartbeat);
      clearTimeout(this.update);
      this.update = undefined;
    };
  }

  private tell(notice: Notice): void {
    const frame = frameOf("notice", notice);
    for (const { caller, stream } of this.viewers) if (isFor(notice, caller)) stream.tell(frame);
  }

  private showScan(): void {
    const watching = [...this.viewers].filter(({ wantsScans }) => wantsScans);
    const scan = watching.length > 0 ? this.supervisor.scan() : null;
    if (!scan) return;
    const frame = frameOf("scan", {
      ...scan,
      points: scan.points.map(toCentimetre),
      clutter: scan.clutter.map(toCentimetre),
    });
    for (const { stream } of watching) stream.show(frame);
  }

  private updateSoon(): void {
    if (this.update || this.viewers.size === 0) return;
    this.update = setTimeout(
      () => {
        const startS = monotonicS();
        this.update = undefined;
        this.showState(this.viewers);
        this.nextUpdateAtS = startS + Math.max(UPDATE_MS / 1000, (monotonicS() - startS) / MAX_BUSY_SHARE);
      },
      Math.max(0, this.nextUpdateAtS - monotonicS()) * 1000,
    );
  }

  private showState(viewers: Iterable<Viewer>): void {
    const { supervisor } = this;
    try {
      const map = frameOf("map", { id: supervisor.site.map.id });
      const [newest] = supervisor.journal.rows({ last: 1 });
      const entries = frameOf("journal", { seq: newest?.seq ?? 0 });
      const statusByName = new Map<string, Frame>();
      for (const { caller, stream } of viewers) {
        const status = statusByName.get(caller.name) ?? frameOf("status", supervisor.status(caller));
        statusByName.set(caller.name, status);
        stream.show(status);
        stream.show(map);
        if (caller.role === "operator") stream.show(entries);
      }
    } catch {
      // A journal that cannot be read must neither end the daemon nor leave old state looking live.
      for (const { stream } of viewers) stream.end();
    }
  }
}
