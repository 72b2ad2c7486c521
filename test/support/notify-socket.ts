import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { packageFile } from "../../daemon/platform/package-root.ts";
import { scratchFolder } from "./built-daemon.ts";

/** A reason to skip, if one of these command lines fails here. */
export function needs(...commands: string[]) {
  const failing = commands.find((command) => spawnSync("sh", ["-c", command]).status !== 0);
  return failing ? `\`${failing}\` does not work here` : false;
}

/** A real notify socket. Daemons that are started from now on find it in their environment. */
export async function listenAsSystemd(t, watchdogS: number) {
  const path = join(scratchFolder(t), "notify");
  const child = spawn("python3", ["-S", packageFile("test/support/notify-socket.py"), path]);
  t.after(() => child.kill());
  const lines = createInterface({ input: child.stdout });
  await once(lines, "line");
  const messages = [];
  lines.on("line", (line) => messages.push(JSON.parse(line)));
  Object.assign(process.env, { NOTIFY_SOCKET: path, WATCHDOG_USEC: String(watchdogS * 1e6) });
  return (line: string, afterS = 0) =>
    messages.filter((each) => each.atS > afterS && each.lines.includes(line));
}
