import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, constants, openSync } from "node:fs";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { SUREFOOT } from "./built-daemon.ts";
import { eventually } from "./motion-process-rig.ts";

const RELAY = fileURLToPath(new URL("./pty-relay.py", import.meta.url));

/** Runs the built command on a real pseudo-terminal, and types at it. */
export async function atTerminal(t, args: string[]) {
  const relay = spawn("python3", ["-S", RELAY], { stdio: ["pipe", "pipe", "inherit"] });
  const lines = createInterface({ input: relay.stdout });
  const [device] = await once(lines, "line");
  let screen = "";
  let readTo = 0;
  lines.on("line", (line) => {
    screen += Buffer.from(line.split(" ")[1], "hex").toString();
  });
  const fd = openSync(device, constants.O_RDWR | constants.O_NOCTTY);
  const child = spawn(process.execPath, [SUREFOOT, ...args], { stdio: [fd, fd, fd] });
  closeSync(fd);
  const ended = once(child, "exit").then(([status]) => status);
  t.after(async () => {
    child.kill("SIGKILL");
    relay.stdin.end();
    await ended;
  });

  /** Waits for text that has not been read yet. */
  async function read(pattern: RegExp) {
    const find = () => pattern.exec(screen.slice(readTo));
    const match = await eventually(String(pattern), find, 60).catch((error) => {
      throw new Error(`${error.message}\n${screen}`);
    });
    readTo += match.index + match[0].length;
    return match;
  }
  const type = (keys: string) => void relay.stdin.write(keys);
  async function answer(question: RegExp, text: string) {
    await read(question);
    type(`${text}\r`);
  }
  return { child, ended, read, type, answer, screen: () => screen, hangUp: () => relay.stdin.end() };
}
