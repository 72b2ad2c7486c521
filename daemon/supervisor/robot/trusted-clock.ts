import { type Caller, requireRole } from "../../core/contract/caller.ts";
import type { ClockView } from "../../core/messages/status.ts";
import type { Clock } from "../../platform/clock.ts";
import type { TimeSource } from "../../platform/time-source.ts";
import type { Recorder } from "../records/recorder.ts";

const ASK_SYSTEM_EVERY_S = 30;
/** A smaller difference is the network's delay. A larger one is a wrong clock, and needs an operator's word. */
const DIFFERENCE_MS = { least: 5000, most: 120_000 };

/** The date and time that schedules go by. A computer with no clock battery does not know them when it starts. */
export class TrustedClock {
  private isSystemTrusted = false;
  private askAtS = -Infinity;
  /** A person's word for the time at which the monotonic clock read zero. */
  private told: { originMs: number; by: string } | undefined;

  constructor(
    private readonly clock: Clock,
    private readonly source: TimeSource,
    private readonly recorder: Recorder,
  ) {
    const last = recorder.journal.newest("clock");
    if (last?.bootId === source.bootId) this.told = last;
  }

  nowMs(): number | undefined {
    const nowS = this.clock.nowS();
    if (!this.isSystemTrusted && nowS >= this.askAtS) {
      this.isSystemTrusted = this.source.isTrusted();
      this.askAtS = nowS + ASK_SYSTEM_EVERY_S;
    }
    if (this.isSystemTrusted) return this.clock.wallMs();
    return this.told && Math.round(this.told.originMs + 1000 * nowS);
  }

  /** The computer's own clock is left as it is, since the daemon may not set it. */
  confirm(nowMs: number, caller: Caller): ClockView {
    requireRole(caller, "user", "confirm the time");
    const differenceMs = Math.abs(nowMs - (this.nowMs() ?? Infinity));
    const mayChange = !this.told || caller.role === "operator" || differenceMs <= DIFFERENCE_MS.most;
    if (!this.isSystemTrusted && mayChange && differenceMs > DIFFERENCE_MS.least) {
      this.told = { originMs: nowMs - 1000 * this.clock.nowS(), by: caller.name };
      const aheadS = Math.round((nowMs - this.clock.wallMs()) / 1000);
      this.recorder.note(null, { type: "clock", ...this.told, bootId: this.source.bootId, aheadS });
    }
    return this.view();
  }

  view(): ClockView {
    const trusted = this.nowMs() !== undefined;
    return { trusted, confirmedBy: (!this.isSystemTrusted && this.told?.by) || null };
  }
}
