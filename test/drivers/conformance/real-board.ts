// `npm run test:hardware -- --config FILE`: the conformance checks, on the board and the lidar that FILE names.
import { resolve } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { loadConfig } from "../../../daemon/config/config.ts";
import { TICK_S } from "../../../daemon/core/contract/limits.ts";
import { monotonicS } from "../../../daemon/platform/clock.ts";
import { LIDAR_POLL_S } from "../../../drivers/lidar/lidar.ts";
import { type Bench, openBench, type Surroundings } from "./bench.ts";
import { CHECKS, type Check } from "./checks.ts";
import { type LidarSurroundings, openLidarBench } from "./lidar-bench.ts";
import { LIDAR_CHECKS } from "./lidar-checks.ts";

const USAGE = "Usage: npm run test:hardware -- --config FILE [--only board|lidar] [--wheels-off-the-floor]";

let answers: AsyncIterator<string> | undefined;
let bench: Bench | undefined;

function exit(status: number, message: string): never {
  bench?.driver.zero();
  console.error(message);
  process.exit(status);
}

/** Anything but a yes is a no, and so is the end of the input. */
async function confirm(question: string) {
  answers ??= createInterface({ input: process.stdin })[Symbol.asyncIterator]();
  console.log(`${question} [y/N]`);
  return /^y(es)?$/i.test((await answers.next()).value?.trim() ?? "");
}

async function insist(question: string) {
  if (!(await confirm(question))) throw new Error(`Not confirmed: ${question}`);
}

const way = (travelM: number) => ["turn backwards", "stand still", "turn forwards"][Math.sign(travelM) + 1];

const room: Surroundings = {
  nowS: monotonicS,
  pass: () => sleep(TICK_S * 1000),
  unplug: () => insist("Unplug the board's cable from this computer. Is it out?"),
  replug: () => insist("Plug it in again. Is it in?"),
  witness: ([leftM, rightM]) =>
    insist(`Did the left wheel ${way(leftM)}, and the right wheel ${way(rightM)}?`),
};

const BOX_REQUESTS = {
  front: "Stand a box in front of the robot, at the lidar's height, 0.5 m from midway between the wheels.",
  left: "Move the box to the robot's left, as seen from behind it, and as far away.",
};

const lidarRoom: LidarSurroundings = {
  nowS: monotonicS,
  pass: () => sleep(LIDAR_POLL_S * 1000),
  unplug: () => insist("Unplug the lidar's cable from this computer. Is it out?"),
  replug: room.replug,
  placeBox: (side) =>
    insist(side ? `${BOX_REQUESTS[side]} Is it there?` : "Step away, and keep still. Ready?"),
};

function readOptions() {
  try {
    const text = { type: "string" } as const;
    const options = { config: text, only: text, "wheels-off-the-floor": { type: "boolean" } } as const;
    const { config, only, "wheels-off-the-floor": unattended } = parseArgs({ options }).values;
    if (!config) throw new Error("No board was tested: --config must name its config.");
    if (only && only !== "board" && only !== "lidar")
      throw new Error(`--only takes board or lidar, not "${only}".`);
    const { driver, robot, lidar } = loadConfig(resolve(process.env.INIT_CWD ?? ".", config));
    if (only === "lidar" && !lidar?.port)
      throw new Error("No lidar was tested: the config names no real one.");
    if (only !== "lidar" && driver.kind === "simulator") {
      throw new Error("No board was tested: the config names the simulator.");
    }
    // A robot on blocks does not turn, whatever its wheels do.
    const onBlocks = driver.kind === "waveshare" ? { ...driver, gyro: false } : driver;
    return { driver: only !== "lidar" && onBlocks, lidar: only !== "board" && lidar, robot, unattended };
  } catch (error) {
    exit(2, `${error.message}\n${USAGE}`);
  }
}

const { driver, lidar, robot, unattended } = readOptions();

async function onBoard(run: Check["run"]) {
  bench = await openBench(driver, robot, room);
  return run(bench).finally(bench.close);
}

async function onLidar(run) {
  const lidarBench = await openLidarBench(lidar, lidarRoom);
  return run(lidarBench).finally(lidarBench.close);
}

async function runChecks({ kind, port }, checks: Check<never>[], onDevice) {
  let passed = 0;
  for (const { name, needs, run } of checks) {
    if (needs === "emulator" || (needs === "person" && unattended)) {
      console.log(`not run  ${name} (needs ${needs === "person" ? "a person" : "an emulator"})`);
      continue;
    }
    // A board that fails one check is not driven through the rest.
    const found = await onDevice(run).catch((error) =>
      exit(1, `FAILED   ${name}\n         ${error.message}`),
    );
    passed += 1;
    console.log(`passed   ${name}${found ? `\n         ${found}` : ""}`);
  }
  console.log(`${kind} on ${port}: ${passed} passed, ${checks.length - passed} not run.`);
}

for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => exit(1, "Interrupted."));

if (driver) {
  await onBoard((each) => each.ready()).catch((error) => exit(1, `No board was tested. ${error.message}`));
  const areLifted =
    unattended || (await confirm("The wheels will turn. Are they off the floor, and clear of everything?"));
  if (!areLifted)
    exit(1, "No board was tested. Lift the wheels, and answer yes or pass --wheels-off-the-floor.");
  console.log("This takes about two minutes. Watch the wheels: you may be asked which way they turned.");
  await runChecks(driver, CHECKS, onBoard);
}
if (lidar) {
  await onLidar((each) => each.ready()).catch((error) => exit(1, `No lidar was tested. ${error.message}`));
  console.log("The lidar's scans are compared with each other, so let nothing move near it.");
  await runChecks(lidar, LIDAR_CHECKS, onLidar);
}
process.exit(0);
