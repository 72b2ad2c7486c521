import {
  accessSync,
  constants,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  statSync,
} from "node:fs";
import { messageOf } from "../../platform/input-error.ts";
import { listSerialPorts, maySwap, stableNameFor } from "../serial-ports.ts";
import { failed, ok, type Result, warning } from "./finding.ts";

/** Processes come and go while /proc is read, and other users' are closed to us. */
function orNothing<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

function groupName(gid: number): string {
  const groups = (orNothing(() => readFileSync("/etc/group", "utf8")) ?? "").split("\n");
  return (
    groups.map((line) => line.split(":")).find((fields) => fields[2] === String(gid))?.[0] ?? String(gid)
  );
}

function accessFix(port: string): string {
  const { gid, mode } = statSync(port);
  if (gid === 0 || (mode & 0o060) !== 0o060) {
    return 'Add a udev rule that gives the device GROUP="dialout" and MODE="0660", and plug it in again.';
  }
  return `Run \`sudo usermod -aG ${groupName(gid)} $USER\`, then log out and in again.`;
}

export function checkPortAccess(port: string, key = "driver.port"): Result {
  const stats = orNothing(() => statSync(port));
  if (!stats?.isCharacterDevice()) {
    const others = listSerialPorts().map(({ path }) => path);
    const fix =
      others.length > 0
        ? `Set ${key} to one of ${others.join(", ")}.`
        : "No serial port is present: check the device's power, and that its cable carries data.";
    return failed(`${port} ${stats ? "is not a serial device" : "does not exist"}`, fix);
  }
  try {
    accessSync(port, constants.R_OK | constants.W_OK);
  } catch (error) {
    return failed(`this user cannot read and write ${port} (${messageOf(error)})`, accessFix(port));
  }
  if (maySwap(port)) {
    const fix = `Set ${key} to this device's name in /dev/serial/by-path, and keep it in that USB socket.`;
    return warning(`${port} may pass to an identical adapter at the next start`, fix);
  }
  const stableName = stableNameFor(port);
  if (stableName) return warning(`${port} may get another name`, `Set ${key} to ${stableName}.`);
  return ok(`${port} can be read and written`);
}

/** The lock on a port is advisory, so a program that ignores it is found only by its descriptor. */
export function checkPortHolders(port: string): Result {
  const device = realpathSync(port);
  const holders: string[] = [];
  let hidden = 0;
  for (const pid of readdirSync("/proc").filter((name) => /^\d+$/.test(name))) {
    const descriptors = orNothing(() => readdirSync(`/proc/${pid}/fd`));
    if (!descriptors) hidden += 1;
    const files = (descriptors ?? []).map((fd) => orNothing(() => readlinkSync(`/proc/${pid}/fd/${fd}`)));
    // A bridge such as socat keeps both ends of its pseudo-terminal open, and is the port, not a rival.
    const isBridge = device.startsWith("/dev/pts/") && files.some((file) => file?.endsWith("/ptmx"));
    if (!files.includes(device) || isBridge) continue;
    holders.push(`${orNothing(() => readFileSync(`/proc/${pid}/comm`, "utf8").trim())} (pid ${pid})`);
  }
  if (holders.length > 0) {
    const fix =
      "End that program, and disable whatever starts it: ModemManager, a serial console, or the maker's own app.";
    return failed(`${port} is held by ${holders.join(", ")}`, fix);
  }
  return ok(
    hidden > 0 ? "none of this user's programs holds it; only root can see the rest" : "nothing holds it",
  );
}
