import { existsSync } from "node:fs";
import { connect } from "../../api/client.ts";
import { type Config, loadConfig } from "../../config/config.ts";
import { messageOf } from "../../config/input-error.ts";
import { stateFolderAt } from "../../config/state-folder.ts";
import { defaultConfigFile } from "../../config/yaml-file.ts";
import type { Status } from "../../supervisor/status.ts";
import { type Finding, failed, ok, type Result, skipped } from "./finding.ts";
import { checkNativeModule, checkNode, checkSystem, NATIVE_MODULES, thisMachine } from "./machine.ts";
import { checkPortAccess, checkPortHolders } from "./port.ts";
import { BOARD_FIX, checkBoard, checkMap, describeModel, tryModel } from "./robot.ts";
import { checkClock, checkDisk } from "./storage.ts";

/** One check that breaks must not hide the others. */
async function run(check: string, judge: () => Result | Promise<Result>): Promise<Finding> {
  try {
    return { check, ...(await judge()) };
  } catch (error) {
    return { check, ...failed(messageOf(error), "Mend what is named, then run `surefoot doctor` again.") };
  }
}

async function daemonStatus({ state_dir }: Config): Promise<Status | undefined> {
  const daemon = await connect(stateFolderAt(state_dir).apiSocket).catch(() => undefined);
  return daemon
    ?.call("status", {})
    .catch(() => undefined)
    .finally(() => daemon.close());
}

async function* examineBoard(config: Config, daemon: Status | undefined): AsyncGenerator<Finding> {
  const { driver } = config;
  let blocked = false;
  if ("port" in driver) {
    const access = await run("port", () => checkPortAccess(driver.port));
    yield access;
    const holders = await run("port-holders", () => {
      if (daemon) return skipped("the daemon is running, and holds the port");
      return access.verdict === "failed" ? skipped("it needs the port") : checkPortHolders(driver.port);
    });
    yield holders;
    blocked = access.verdict === "failed" || holders.verdict === "failed";
  }
  yield run("board", () => {
    if (daemon) return daemon.board.ready ? ok(daemon.board.detail) : failed(daemon.board.detail, BOARD_FIX);
    // Opening a port that is in use would restart the board under whoever is driving it.
    return blocked ? skipped("it needs the port") : checkBoard(config);
  });
}

/** Checks an installation, and moves nothing. A running daemon is asked, and not disturbed. */
export async function* examine(givenFile: string | undefined): AsyncGenerator<Finding> {
  const machine = thisMachine();
  yield run("system", () => checkSystem(machine));
  yield run("node", () => checkNode(machine));
  for (const name of Object.keys(NATIVE_MODULES)) yield run(name, () => checkNativeModule(name));

  let file: string | undefined;
  let config: Config | undefined;
  try {
    file = givenFile ?? defaultConfigFile();
    config = loadConfig(file);
    yield { check: "config", ...ok(file) };
  } catch (error) {
    const fix =
      file && existsSync(file) ? "Mend it; docs/configuration.md has every key." : "Run `surefoot init`.";
    yield { check: "config", ...failed(messageOf(error), fix) };
  }
  const daemon = config && (await daemonStatus(config));
  yield run("model", async () => {
    if (!config && file && existsSync(file)) return skipped("it needs the config");
    return describeModel(daemon?.model ?? (await tryModel(config?.model ?? {})), config && file);
  });
  if (config && file) {
    yield* examineBoard(config, daemon);
    yield run("map", () => checkMap(file));
    yield run("disk", () => checkDisk(config, daemon !== undefined));
  } else {
    for (const check of ["port", "board", "map", "disk"]) yield { check, ...skipped("it needs the config") };
  }
  yield run("clock", () => checkClock(config, Date.now()));
}
