// The motion process: gives `Motion` a clock, a port and its two sockets. The supervisor starts it.
import { setTimeout as sleep } from "node:timers/promises";
import { openDriver } from "../../drivers/boards/boards.ts";
import type { Driver } from "../../drivers/driver.ts";
import { Simulator } from "../../drivers/simulator/simulator.ts";
import { inputsConfigSchema } from "../core/contract/inputs.ts";
import { operatorStop, shutdownStop } from "../core/contract/stop.ts";
import type { WheelSample } from "../lidar/link.ts";
import { type Line, serveLidar } from "../lidar/motion-socket.ts";
import { monotonicS } from "../platform/clock.ts";
import { exitCleanlyIfTerminalIsLost } from "../platform/lost-terminal.ts";
import { Motion } from "./motion.ts";
import { Outbox } from "./outbox.ts";
import { type MotionEvent, type MotionSettings, motionSettingsSchema } from "./protocol.ts";
import { markStop } from "./stop-mark.ts";
import { serveStops } from "./stop-socket.ts";
import { startTicker, type Ticker } from "./ticker.ts";

type LidarLine = Line<WheelSample> | undefined;

const FAREWELL_S = 0.25;

const outbox = new Outbox();
let driver: Driver | undefined;
let motion: Motion | undefined;
let ticker: Ticker | undefined;
let marking: Promise<void> | undefined;

async function run(): Promise<void> {
  const settings = motionSettingsSchema.parse(JSON.parse(process.argv[2] ?? "null"));
  // The socket comes first, so that a second daemon gives up before it touches the port.
  const stops = await serveStops(settings.stopSocketPath, (detail) => {
    motion?.stop(operatorStop(detail), monotonicS());
    // The supervisor's journal has the stop too, so a full disk is no fault here.
    marking ??= markStop(settings.stopSocketPath)
      .catch(() => {})
      .finally(() => {
        marking = undefined;
      });
  });
  process.once("exit", () => stops.close());
  driver = await openDriver(settings.driver, settings.robot);
  const lidar =
    settings.lidar &&
    (await serveLidar(settings.lidar.socketPath, (reading) => motion?.senseLidar(reading, monotonicS())));
  process.once("exit", () => lidar?.close());
  if (driver instanceof Simulator) runSimulated(settings, driver, lidar);
  else runReal(settings, driver, lidar);
  process.on("message", (message) => {
    motion?.receive(message, monotonicS());
    ticker?.wake();
  });
}

function periodS(): number {
  return motion?.periodS ?? Number.POSITIVE_INFINITY;
}

function runReal({ robot, inputs, bringUp }: MotionSettings, board: Driver, lidar: LidarLine): void {
  const emit = (event: MotionEvent): void => outbox.post(event);
  motion = new Motion({ driver: board, robot, inputs, bringUp, emit, tellLidar: lidar?.post }, monotonicS());
  ticker = startTicker(periodS, (nowS) => motion?.tick(nowS));
}

/** With no lidar to find it, a simulated robot stands wherever it is armed, and is its own position source. */
function runSimulated(
  { robot, inputs, bringUp }: MotionSettings,
  simulator: Simulator,
  lidar: LidarLine,
): void {
  const emit = (event: MotionEvent): void => {
    if (event.type === "armed" && !lidar) simulator.truePose = event.pose;
    outbox.post(event);
  };
  const fixesItself = !lidar && !inputs.position;
  const withFixes = inputsConfigSchema.parse({ position: {}, ...inputs });
  const tellLidar =
    lidar && ((sample: WheelSample) => lidar.post({ ...sample, truePose: simulator.truePose }));
  const parts = { driver: simulator, robot, knownPose: simulator.truePose, emit, bringUp, tellLidar };
  motion = new Motion({ ...parts, inputs: fixesItself ? withFixes : inputs }, monotonicS());
  ticker = startTicker(periodS, (nowS) => {
    motion?.tick(nowS);
    if (fixesItself) motion?.sense({ source: "position", measuredAtS: nowS, pose: simulator.truePose }, nowS);
  });
}

/** The zero is written before this returns; what follows it may be cut short. */
function shutDown(exitCode: number, detail: string): void {
  const dying = motion;
  motion = undefined;
  ticker?.end();
  driver?.zero(monotonicS());
  if (exitCode !== 0) outbox.post({ type: "failed", detail });
  else if (dying?.armed) dying.stop(shutdownStop(detail), monotonicS());
  void exitWhenHeard(exitCode);
}

async function exitWhenHeard(exitCode: number): Promise<void> {
  const deadlineS = monotonicS() + FAREWELL_S;
  while ((marking || !outbox.isEmpty) && monotonicS() < deadlineS) await sleep(2);
  process.exit(exitCode);
}

function fail(error: unknown): void {
  shutDown(1, error instanceof Error ? error.message : String(error));
}

exitCleanlyIfTerminalIsLost();
for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"] as const) {
  process.on(signal, () => shutDown(0, `The motion process received ${signal}.`));
}
process.on("disconnect", () => shutDown(0, "The supervisor died."));
process.on("uncaughtException", fail);
if (process.connected) run().catch(fail);
else fail(new Error("The motion process needs a supervisor."));
