import { existsSync, readFileSync } from "node:fs";

/** What the operating system knows of its own calendar. */
export interface TimeSource {
  /** It changes whenever the monotonic clock starts again. */
  bootId: string;
  isTrusted(): boolean;
}

const AGREES_WITHIN_S = 120;
/** A hardware clock with no battery starts again from a year before this one. */
const EARLIEST_S = Date.UTC(2026, 0, 1) / 1000;

/** Trusted once systemd-timesyncd has reached a server, or while a hardware clock agrees. */
export function systemTimeSource(root = ""): TimeSource {
  const read = (file: string): string | undefined => {
    try {
      return readFileSync(root + file, "utf8").trim();
    } catch {
      return undefined;
    }
  };
  return {
    bootId: read("/proc/sys/kernel/random/boot_id") ?? `process ${process.pid}`,
    isTrusted() {
      if (existsSync(`${root}/run/systemd/timesync/synchronized`)) return true;
      const hardwareS = Number(read("/sys/class/rtc/rtc0/since_epoch"));
      return hardwareS >= EARLIEST_S && Math.abs(hardwareS - Date.now() / 1000) <= AGREES_WITHIN_S;
    },
  };
}
