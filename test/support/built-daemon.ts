import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { stringify } from "yaml";
import { connect } from "../../daemon/api/socket/client.ts";
import { packageFile } from "../../daemon/platform/package-root.ts";
import { startBoardEmulator } from "./board-emulator.ts";
import { CONFIG, HOME, READINGS } from "./home.ts";
import { eventually } from "./motion-process-rig.ts";

export const SUREFOOT = packageFile("dist/daemon/cli/main.js");
const RECORDED_DAEMON = packageFile("test/support/recorded-daemon.mjs");

function launch(args: string[]) {
  const child = spawn(process.execPath, args);
  const output = { stdout: "", stderr: "" };
  child.stdin.on("error", () => {});
  for (const stream of ["stdout", "stderr"]) {
    child[stream].setEncoding("utf8").on("data", (text) => {
      output[stream] += text;
    });
  }
  const ended = once(child, "close").then(([status]) => ({ status, ...output }));
  return { child, output, ended };
}

export function startSurefoot(args: string[]) {
  return launch([SUREFOOT, ...args]);
}

/** Runs the built command without blocking, since an emulated board answers from this process. */
export function surefoot(args: string[], input = "") {
  const { child, ended } = startSurefoot(args);
  child.stdin.end(input);
  return ended;
}

export function parseLines(text: string) {
  return text
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}

export function scratchFolder(t) {
  const folder = mkdtempSync(join(tmpdir(), "surefoot-test-"));
  t.after(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/**
 * A config and the built-in home in a scratch folder, and the built daemon to run on them. `board: true`
 * puts it on an emulated board, by default a bridge; `model: true` runs `surefoot run` itself, with the real model.
 */
export async function installation(
  t,
  { config = {}, map = {}, board: wantsBoard = false, model = false, firmware = undefined } = {},
) {
  const runs = [];
  const clients = [];
  const board = wantsBoard ? await startBoardEmulator({ firmware }) : undefined;
  t.after(async () => {
    for (const client of clients) client.close();
    for (const { child } of runs) for (const signal of ["SIGCONT", "SIGTERM"]) child.kill(signal);
    await Promise.all(runs.map((run) => run.ended));
    await board?.close();
  });
  const folder = scratchFolder(t);
  const write = (name: string, text: string) => {
    writeFileSync(join(folder, name), text);
    return join(folder, name);
  };
  const driver = board ? { kind: "ros-arduino-bridge", port: board.path } : CONFIG.driver;
  const configure = (changes = {}, name = "surefoot.yaml") =>
    write(name, stringify({ ...CONFIG, listen: "127.0.0.1:0", driver, ...config, ...changes }));
  const configFile = configure();
  write("home.json", JSON.stringify({ ...HOME, ...map }));
  const readingsFile = write("readings.json", JSON.stringify([...READINGS]));
  const cli = (...args: string[]) => surefoot([...args, "--config", configFile]);
  const stateFolder = join(folder, config.state_dir ?? "state");
  const socket = join(stateFolder, "api.sock");

  async function start(limitS = 60) {
    const run = model
      ? startSurefoot(["run", "--config", configFile])
      : launch([RECORDED_DAEMON, configFile, readingsFile]);
    runs.push(run);
    const reach = () => {
      assert.equal(run.child.exitCode, null, run.output.stderr);
      return connect(socket).catch(() => undefined);
    };
    const api = await eventually("the daemon's socket", reach, limitS);
    clients.push(api);
    const status = () => api.call("status", {});
    await eventually("the daemon to be ready", async () => (await status()).ready, 60);
    const pair = async (name: string, role: string, place?: string) =>
      (await api.call("pair", { name, role, place })).token;
    const urlFile = join(stateFolder, "url");
    const url = existsSync(urlFile) ? readFileSync(urlFile, "utf8") : undefined;
    return { ...run, api, status, pair, url };
  }

  const log = async (...filter: string[]) => parseLines((await cli("log", "--json", ...filter)).stdout);
  return { folder, stateFolder, configFile, socket, board, write, configure, cli, log, start };
}
