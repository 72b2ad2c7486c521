// The lidar process: gives `ScanProcessor` a clock, a port and a line to motion. The supervisor starts it.
import { appendFile } from "node:fs/promises";
import { LIDAR_POLL_S, type Lidar } from "../../drivers/lidar/lidar.ts";
import { openLidar } from "../../drivers/lidar/lidars.ts";
import { monotonicS } from "../platform/clock.ts";
import { messageOf } from "../platform/input-error.ts";
import { exitCleanlyIfTerminalIsLost } from "../platform/lost-terminal.ts";
import { FieldBuilder } from "./field-builder.ts";
import { LocateQueue } from "./locate-queue.ts";
import { joinMotion } from "./motion-socket.ts";
import { type LidarMessage, lidarCommandSchema, lidarSettingsSchema } from "./protocol.ts";
import { ScanProcessor } from "./scan-processor.ts";
import { RemoteSimulatedLidar } from "./simulated.ts";

const VIEW_EVERY_S = 0.19;
const FAREWELL_MS = 500;

let lidar: Lidar | undefined;

function post(message: LidarMessage, then: () => void = () => {}): void {
  // A failure means that the supervisor is gone, which the "disconnect" event deals with.
  process.send?.(message, undefined, undefined, then);
}

async function run(): Promise<void> {
  const {
    lidar: config,
    socketPath,
    rehearsal,
  } = lidarSettingsSchema.parse(JSON.parse(process.argv[2] ?? "null"));
  const source =
    config.kind === "simulator" ? new RemoteSimulatedLidar(config, rehearsal) : await openLidar(config);
  lidar = source;
  const simulated = source instanceof RemoteSimulatedLidar ? source : undefined;
  let written = Promise.resolve();
  const scanProcessor: ScanProcessor = new ScanProcessor({
    floorPlan: null,
    tell: (reading) => motion.post(reading),
    // A slow disk must not hold up the next scan.
    append(file, line) {
      written = written
        .then(() => appendFile(file, line))
        .catch((error) => scanProcessor.loseMapping(`The scans cannot be recorded: ${messageOf(error)}.`));
    },
  });
  const motion = joinMotion(socketPath, {
    wheels(sample) {
      scanProcessor.readWheels(sample);
      if (sample.truePose) simulated?.follow(sample.atS, sample.truePose);
    },
    gone: () => scanProcessor.forgetWheels(),
  });
  const queue = new LocateQueue(
    (request) => scanProcessor.locate(request),
    (id, located) => {
      post({ type: "view", view: scanProcessor.view() });
      post({ type: "located", id, located });
    },
    monotonicS,
  );
  const fields = new FieldBuilder((field) => scanProcessor.useField(field));
  process.on("message", (message) => {
    const command = lidarCommandSchema.parse(message);
    if (command.type === "locate") queue.add(command.id, command.request);
    else if (command.type === "start-mapping") scanProcessor.startMapping(command.file, command.pose);
    else if (command.type === "correct-mapping") scanProcessor.correctMapping(command);
    else if (command.type === "end-mapping") fields.whenDone(() => scanProcessor.endMapping());
    else {
      fields.build(command.floorPlan);
      simulated?.useFloorPlan(command.world ?? command.floorPlan, command.world !== undefined);
      post({ type: "floor-plan-read" });
    }
  });
  // Before it knows the floor plan, it would tell motion that there is none.
  process.once("message", () => keepPolling(source, scanProcessor, queue, fields));
}

function keepPolling(
  source: Lidar,
  scanProcessor: ScanProcessor,
  queue: LocateQueue,
  fields: FieldBuilder,
): void {
  let scannedAtS = Number.NEGATIVE_INFINITY;
  let viewDueAtS = 0;
  setInterval(() => {
    const nowS = monotonicS();
    const { scan, problem } = source.poll(nowS);
    if (problem !== null) {
      scanProcessor.goBlind(problem, nowS);
    } else if (scan) {
      scanProcessor.readScan(scan);
      scannedAtS = scan.measuredAtS;
    }
    if (!fields.isBusy) queue.serve(scannedAtS);
    if (nowS < viewDueAtS) return;
    // Views do not pile up while the supervisor is not reading.
    viewDueAtS = Number.POSITIVE_INFINITY;
    post({ type: "view", view: scanProcessor.view() }, () => {
      viewDueAtS = nowS + VIEW_EVERY_S;
    });
  }, LIDAR_POLL_S * 1000);
}

/** Closing the lidar stops its motor. */
function shutDown(exitCode: number): void {
  setTimeout(() => process.exit(exitCode), FAREWELL_MS);
  void (lidar?.close() ?? Promise.resolve()).finally(() => process.exit(exitCode));
}

function fail(error: unknown): void {
  post({ type: "failed", detail: messageOf(error) }, () => shutDown(1));
}

exitCleanlyIfTerminalIsLost();
for (const event of ["SIGTERM", "SIGINT", "SIGHUP", "disconnect"]) process.on(event, () => shutDown(0));
process.on("uncaughtException", fail);
if (process.connected) run().catch(fail);
else shutDown(1);
