import { existsSync } from "node:fs";
import { messageOf } from "../../platform/input-error.ts";
import type { Layout } from "./layout.ts";
import { runTool } from "./tools.ts";

const UNIT = "surefoot.service";
const LOG_LINES_SHOWN = 15;

/** False for an image that is being prepared: it gets the files, and the rest happens when it boots. */
export function isBooted(layout: Layout): boolean {
  return layout.root === "/" && existsSync("/run/systemd/system");
}

export function stopService(): void {
  const state = runTool("systemctl", "show", "--property=ActiveState", "--value", UNIT).trim();
  if (state !== "inactive") runTool("systemctl", "stop", UNIT);
}

/** Makes the running system take up the files that were just written. */
export function applySystemFiles(layout: Layout): void {
  runTool("systemd-tmpfiles", "--create", layout.tmpfiles);
  runTool("systemctl", "daemon-reload");
  // A container has no udev, and is handed its devices.
  if (!existsSync("/run/udev/control")) return;
  runTool("udevadm", "control", "--reload");
  runTool("udevadm", "trigger", "--subsystem-match=tty", "--settle");
}

function lastLogLines(): string {
  try {
    return runTool("journalctl", "--unit", UNIT, "--output=cat", `--lines=${LOG_LINES_SHOWN}`).trim();
  } catch (error) {
    return messageOf(error);
  }
}

/** Waits until the daemon is ready. If it fails to start, gives the end of its log. */
export function startService(): string | undefined {
  try {
    runTool("systemctl", "start", UNIT);
    return undefined;
  } catch (error) {
    return `${messageOf(error)}\n${lastLogLines()}`;
  }
}
