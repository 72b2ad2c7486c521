import { existsSync } from "node:fs";
import { connect } from "../../api/socket/client.ts";
import { type Config, loadConfig } from "../../config/config.ts";
import { stateFolderAt } from "../../config/state-folder.ts";
import { defaultConfigFile } from "../../config/yaml-file.ts";
import type { Status } from "../../core/messages/status.ts";
import { messageOf } from "../../platform/input-error.ts";
import type { Site } from "../../site/site.ts";
import { type Finding, failed, ok, type Result, skipped } from "./finding.ts";
import { checkFit, checkMounting, describeRunningLidar, tryLidar } from "./lidar.ts";
import { checkListen } from "./listen.ts";
import { checkNativeModule, checkNode, checkSystem, NATIVE_MODULES, thisMachine } from "./machine.ts";
import { checkFloorPlan, tryMap } from "./map.ts";
import { checkMotors } from "./motors.ts";
import { checkPortAccess, checkPortHolders } from "./port.ts";
import { BOARD_FIX, checkBoard, describeModel, tryModel } from "./robot.ts";
import { checkClock, checkDisk, checkJournal } from "./storage.ts";

/** One check that breaks must not hide the others. */
async function run(check: string, judge: () => Result | Promise<Result>): Promise<Finding> {
  try {
    return { check, ...(await judge()) };
  } catch (error) {
    return { check, ...failed(messageOf(error), "Mend what is named, then run `surefoot doctor` again.") };
  }
}

export async function daemonStatus({ state_dir }: Config): Promise<Status | undefined> {
  const daemon = await connect(stateFolderAt(state_dir).apiSocket).catch(() => undefined);
  return daemon
    ?.call("status", {})
    .catch(() => undefined)
    .finally(() => daemon.close());
}

/** Returns whether the port may be opened. Opening one that is in use would restart the device under its user. */
async function* examinePort(
  check: string,
  key: string,
  port: string,
  daemonRuns: boolean,
): AsyncGenerator<Finding, boolean> {
  const access = await run(check, () => checkPortAccess(port, key));
  yield access;
  const holders = await run(`${check}-holders`, () => {
    if (daemonRuns) return skipped("the daemon is running, and holds the port");
    return access.verdict === "failed" ? skipped("it needs the port") : checkPortHolders(port);
  });
  yield holders;
  return access.verdict !== "failed" && holders.verdict !== "failed";
}

async function* examineBoard(config: Config, daemon: Status | undefined): AsyncGenerator<Finding> {
  const { driver } = config;
  const isFree =
    !("port" in driver) || (yield* examinePort("port", "driver.port", driver.port, daemon !== undefined));
  yield run("board", () => {
    if (daemon) return daemon.board.ready ? ok(daemon.board.detail) : failed(daemon.board.detail, BOARD_FIX);
    return isFree ? checkBoard(config) : skipped("it needs the port");
  });
  if ("port" in driver) yield run("motors", () => checkMotors(config.robot));
}

async function* examineLidar(
  { lidar, robot }: Config,
  site: Site | undefined,
  daemon: Status | undefined,
): AsyncGenerator<Finding> {
  if (!lidar || lidar.kind === "simulator") return;
  const isFree = yield* examinePort("lidar-port", "lidar.port", lidar.port, daemon !== undefined);
  if (daemon || !isFree) {
    yield { check: "lidar", ...(daemon ? describeRunningLidar(daemon.lidar) : skipped("it needs the port")) };
    return;
  }
  const { result, scans } = await tryLidar(lidar);
  yield { check: "lidar", ...result };
  if (!scans) return;
  yield run("lidar-mounting", () => checkMounting(scans, robot.radius_m));
  const floorPlan = site?.map.lidarGrid;
  yield run("lidar-fit", () => (floorPlan ? checkFit(scans, floorPlan) : skipped("it needs a floor plan")));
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
      file && existsSync(file)
        ? "Mend it; docs/reference/configuration.md has every key."
        : "Run `surefoot init`.";
    yield { check: "config", ...failed(messageOf(error), fix) };
  }
  const daemon = config && (await daemonStatus(config));
  yield run("model", async () => {
    if (!config && file && existsSync(file)) return skipped("it needs the config");
    const model = daemon?.model ?? (await tryModel(config?.model ?? {}));
    return describeModel(model, config && file, config?.model.gpu === "cuda");
  });
  if (config && file) {
    yield* examineBoard(config, daemon);
    const { result, site } = tryMap(file);
    yield { check: "map", ...result };
    yield run("floor-plan", () => (site ? checkFloorPlan(site) : skipped("it needs the map")));
    yield* examineLidar(config, site, daemon);
    yield run("listen", () => checkListen(config, daemon !== undefined));
    yield run("disk", () => checkDisk(config, daemon !== undefined));
    yield run("journal", () => checkJournal(config));
  } else {
    for (const check of ["port", "board", "map", "disk"]) yield { check, ...skipped("it needs the config") };
  }
  yield run("clock", () => checkClock(config, Date.now()));
}
