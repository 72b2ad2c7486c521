import { fstatSync } from "node:fs";
import { warn } from "./terminal.ts";

export type LogLevel = "critical" | "error" | "warning" | "info";

const SYSLOG_PRIORITY: Record<LogLevel, number> = { critical: 2, error: 3, warning: 4, info: 6 };

/** The variable is inherited, so it counts only while it names our own standard error. */
function isLoggingToSystemd(): boolean {
  const { dev, ino } = fstatSync(2, { bigint: true });
  return process.env.JOURNAL_STREAM === `${dev}:${ino}`;
}

/** Writes to standard error; under systemd with a priority on each line, for `journalctl -p`. */
export function log(message: string, level: LogLevel): void {
  warn(isLoggingToSystemd() ? message.replace(/(?<=^|\n)/g, `<${SYSLOG_PRIORITY[level]}>`) : message);
}
