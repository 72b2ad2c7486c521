// `npm run test:hardware -- --config FILE`: the conformance checks, on the board that FILE names.
import { resolve } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { loadConfig } from "../../../daemon/config/config.ts";
import { TICK_S } from "../../../daemon/core/control/limits.ts";
import { monotonicS } from "../../../daemon/motion/clock.ts";
import { type Bench, openBench, type Surroundings } from "./bench.ts";
import { CHECKS, type Check } from "./checks.ts";

const USAGE = "Usage: npm run test:hardware -- --config FILE [--wheels-off-the-floor]";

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

function readOptions() {
  try {
    const options = { config: { type: "string" }, "wheels-off-the-floor": { type: "boolean" } } as const;
    const { values } = parseArgs({ options });
    if (!values.config) throw new Error("No board was tested: --config must name its config.");
    const { driver, robot } = loadConfig(resolve(process.env.INIT_CWD ?? ".", values.config));
    if (driver.kind === "simulator") throw new Error("No board was tested: the config names the simulator.");
    // A robot on blocks does not turn, whatever its wheels do.
    const onBlocks = driver.kind === "waveshare" ? { ...driver, gyro: false } : driver;
    return { driver: onBlocks, robot, unattended: values["wheels-off-the-floor"] };
  } catch (error) {
    exit(2, `${error.message}\n${USAGE}`);
  }
}

const { driver, robot, unattended } = readOptions();

async function onBoard(run: Check["run"]) {
  bench = await openBench(driver, robot, room);
  try {
    return await run(bench);
  } finally {
    await bench.close();
  }
}

for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => exit(1, "Interrupted."));

await onBoard((each) => each.ready()).catch((error) => exit(1, `No board was tested. ${error.message}`));
if (
  !unattended &&
  !(await confirm("The wheels will turn. Are they off the floor, and clear of everything?"))
) {
  exit(1, "No board was tested. Lift the wheels, and answer yes or pass --wheels-off-the-floor.");
}

let passed = 0;
let notRun = 0;
for (const { name, needs, run } of CHECKS) {
  if (needs === "emulator" || (needs === "person" && unattended)) {
    notRun += 1;
    console.log(`not run  ${name} (needs ${needs === "person" ? "a person" : "an emulator"})`);
    continue;
  }
  const found = await onBoard(run).catch((error) => {
    // A board that fails one check is not driven through the rest.
    exit(1, `FAILED   ${name}\n         ${error.message}`);
  });
  passed += 1;
  console.log(`passed   ${name}${found ? `\n         ${found}` : ""}`);
}
console.log(`${driver.kind} on ${driver.port}: ${passed} passed, ${notRun} not run.`);
process.exit(0);
