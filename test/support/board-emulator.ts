import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { monotonicS } from "../../daemon/platform/clock.ts";
import { BridgeFirmware } from "./bridge-firmware.ts";

export { EMULATED_ROBOT, isMoving } from "./bridge-firmware.ts";

const RELAY = fileURLToPath(new URL("./pty-relay.py", import.meta.url));

export type BoardEmulator = Awaited<ReturnType<typeof startBoardEmulator>>;

/**
 * A board, by default ros_arduino_bridge, on a real pseudo-terminal. It answers from this process's event loop,
 * so a test that blocks, as with `spawnSync`, makes the board go silent.
 */
export async function startBoardEmulator(
  options: { start?: { x: number; y: number; heading: number }; firmware? } = {},
) {
  const firmware = options.firmware ?? new BridgeFirmware(options.start);
  const folder = mkdtempSync(join(tmpdir(), "surefoot-board-"));
  const path = join(folder, "tty");
  const line = { delayMs: 0 };
  let relay = await connect(firmware, path, line);

  async function unplug() {
    rmSync(path, { force: true });
    relay.child.stdin.end();
    await relay.closed;
  }

  return {
    path,
    /** Set its fields to inject faults. */
    firmware,
    /** Stamped on the monotonic clock as they came off the wire. */
    commands: firmware.commands,
    /** How long each reply is held back. */
    set delayMs(value: number) {
      line.delayMs = value;
    },
    /** Where the robot really is. */
    pose() {
      firmware.advanceTo(monotonicS());
      const { x, y, heading } = firmware.pose;
      return { x, y, heading: Math.atan2(Math.sin(heading), Math.cos(heading)) };
    },
    unplug,
    async replug() {
      firmware.advanceTo(monotonicS());
      firmware.reboot();
      relay = await connect(firmware, path, line);
    },
    async close() {
      await unplug();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

async function connect(firmware: BridgeFirmware, path: string, link: { delayMs: number }) {
  const child = spawn("python3", ["-S", RELAY], { stdio: ["pipe", "pipe", "inherit"] });
  const closed = once(child, "close");
  const lines = createInterface({ input: child.stdout });
  const [device] = await Promise.race([
    once(lines, "line"),
    closed.then(() => Promise.reject(new Error("python3 could not open a pseudo-terminal."))),
  ]);
  lines.on("line", (line) => {
    const [stamp, hex] = line.split(" ");
    const reply = firmware.receive(Buffer.from(hex, "hex").toString("latin1"), Number(stamp));
    const send = () => reply && child.stdin.writable && child.stdin.write(reply, "latin1");
    if (link.delayMs > 0) setTimeout(send, link.delayMs);
    else send();
  });
  symlinkSync(device, path);
  return { child, closed };
}
