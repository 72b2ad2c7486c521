import { join } from "node:path";
import type { Host } from "../api/host.ts";
import { MqttService } from "../api/mqtt/mqtt-service.ts";
import { performerOn, serve } from "../api/socket/server.ts";
import type { Config } from "../config/config.ts";
import { lockStateFolder } from "../config/folder-lock.ts";
import { stateFolderAt } from "../config/state-folder.ts";
import { UNATTENDED } from "../core/errands/unattended.ts";
import { GATE } from "../core/gate/gate.ts";
import { QueryProcess } from "../journal/queries.ts";
import { recoverJournal } from "../journal/recovery.ts";
import { type LidarProcess, startLidarProcess } from "../lidar/process-link.ts";
import { MappingProcess } from "../mapping/link.ts";
import { runFolderOf } from "../mapping/run-folder.ts";
import type { MotionLink } from "../motion/link.ts";
import { startMotionProcess } from "../motion/process-link.ts";
import type { MotionEvent } from "../motion/protocol.ts";
import { openStopMark } from "../motion/stop-mark.ts";
import { PlanningProcess } from "../planning/process-link.ts";
import { systemClock } from "../platform/clock.ts";
import { messageOf } from "../platform/input-error.ts";
import type { LogLevel } from "../platform/log.ts";
import { packageVersion } from "../platform/package-root.ts";
import { randomId } from "../platform/random-id.ts";
import { beginStep } from "../platform/steps.ts";
import { systemTimeSource } from "../platform/time-source.ts";
import type { Assessor } from "../reader/assessor.ts";
import { Reloader } from "../site/reloader.ts";
import { type Site, simulatedWorld } from "../site/site.ts";
import { MapWorkers } from "../site/workers.ts";
import { Speaker } from "../speech/speaker.ts";
import { Supervisor } from "../supervisor/supervisor.ts";
import { wireApi } from "./api-host.ts";

export interface DaemonOptions {
  configFile: string;
  startAssessor(model: Config["model"]): Assessor;
  /** Takes the lines that belong in the service's log. */
  log(line: string, level: LogLevel): void;
}

export interface Daemon extends Host {
  assessor: Assessor;
  motion: MotionLink;
  config: Config;
  /** Stops the robot first, then everything else. */
  close(): Promise<void>;
}

/** A stop that is confirmed, or asked for again, is one line. */
function stopLogger(log: (line: string, level: LogLevel) => void): (event: MotionEvent) => void {
  let lastLine: string | undefined;
  return (event) => {
    if (event.type === "armed") lastLine = undefined;
    if (event.type === "stop-unconfirmed")
      log(`STOP NOT CONFIRMED: ${event.detail} Cut the motor power.`, "critical");
    if (event.type !== "stopped") return;
    const line = `Stopped (${event.stop.cause}): ${event.stop.detail}`;
    if (line !== lastLine) log(line, "warning");
    lastLine = line;
  };
}

/** Tables that take less than this to build are built in silence. */
const PROGRESS_EVERY_S = 2;

function progressLog(log: DaemonOptions["log"]): (share: number) => void {
  let dueAtS = systemClock.nowS() + PROGRESS_EVERY_S;
  return (share) => {
    if (systemClock.nowS() < dueAtS) return;
    dueAtS = systemClock.nowS() + PROGRESS_EVERY_S;
    log(`Measuring the map's distances: ${Math.floor(100 * share)}%.`, "info");
  };
}

/** Ticks as often as the supervisor asks. Returns the function that ends it. */
function keepTicking(supervisor: Supervisor): () => void {
  let periodS = supervisor.tickS;
  const tick = (): void => {
    beginStep("the tick");
    supervisor.tick();
  };
  let timer = setInterval(tick, periodS * 1000);
  const unsubscribe = supervisor.subscribe(() => {
    if (supervisor.tickS === periodS) return;
    periodS = supervisor.tickS;
    clearInterval(timer);
    timer = setInterval(tick, periodS * 1000);
  });
  return () => {
    unsubscribe();
    clearInterval(timer);
  };
}

/** Joins the supervisor to the real clock, journal, transports and processes. */
export async function startDaemon(options: DaemonOptions): Promise<Daemon> {
  const { configFile, startAssessor, log } = options;
  const warn = (line: string): void => log(line, "warning");
  const undo: (() => unknown)[] = [];
  const unwind = async (): Promise<void> => {
    for (const step of undo.splice(0).reverse()) await step();
  };
  try {
    const maps = new MapWorkers();
    undo.push(() => maps.close());
    const site = await maps.load(configFile, progressLog(log));
    for (const warning of site.map.warnings) log(warning, "warning");
    const { driver, robot, inputs, model, state_dir, lidar: lidarConfig } = site.config;
    const folder = stateFolderAt(state_dir);
    // Before the port is opened, so that a second daemon sends nothing.
    undo.push(lockStateFolder(folder).release);
    const stopMark = openStopMark(folder.stopSocket);
    const queries = new QueryProcess(folder.journal);
    const journal = recoverJournal(folder.journal, warn, (answer) => queries.findUnused(answer));
    // The last connection to close tidies the log away, and only the writer can.
    undo.push(() => queries.close().then(() => journal.close()));
    const assessor = startAssessor(model);
    undo.push(() => assessor.close());
    const planner = new PlanningProcess();
    undo.push(() => planner.close());
    const mapping = new MappingProcess(runFolderOf(state_dir));
    undo.push(() => mapping.close());
    const prepare = (ready: Site): void => {
      assessor.prepare?.(ready.map.places);
      planner.prepare(ready);
    };
    prepare(site);
    const lidarSettings = lidarConfig && {
      lidar: lidarConfig,
      socketPath: join(state_dir, "lidar.sock"),
      rehearsal: driver.kind === "simulator" ? { scene: driver, bodyM: robot.radius_m } : undefined,
    };
    const motion = await startMotionProcess({
      driver,
      robot,
      inputs,
      stopSocketPath: folder.stopSocket,
      lidar: lidarSettings && { socketPath: lidarSettings.socketPath },
    });
    let lidar: LidarProcess | undefined;
    // Motion first, so that the stop is put down to the shutdown and not to a blind lidar.
    const closeRobot = (): Promise<void> => motion.close().then(() => lidar?.close());
    undo.push(closeRobot);
    if (lidarSettings)
      lidar = await startLidarProcess(lidarSettings, site.map.lidarGrid ?? null, simulatedWorld(site.config));
    motion.subscribe(stopLogger(log));

    const version = packageVersion();
    const supervisor = new Supervisor({
      site,
      clock: systemClock,
      timeSource: systemTimeSource(),
      assessor,
      journal,
      motion,
      lidar,
      stopMark,
      gate: GATE,
      unattended: UNATTENDED,
      planner,
      mapping,
      newId: randomId,
      version,
    });
    const reloader = new Reloader({
      configFile,
      workers: maps,
      user: supervisor,
      watchBuild: () => progressLog(log),
      onReady: prepare,
    });
    const { host, httpService } = wireApi({ supervisor, queries, reloader, maps }, folder, warn);
    const server = await serve(folder.apiSocket, performerOn(host));
    // A save that came while the tables were being built found no daemon to tell.
    reloader.reloadIfBehind().catch((error) => log(messageOf(error), "error"));
    const stopTicking = keepTicking(supervisor);
    let mqtt: MqttService | undefined;
    const speaker = site.config.speech && new Speaker(supervisor, site.config.speech, systemClock, warn);
    undo.pop();
    undo.push(async () => {
      stopTicking();
      reloader.close();
      await Promise.all([closeRobot(), speaker?.close()]);
      const problem = supervisor.finish();
      if (problem) log(`The last entries could not be written to the journal: ${problem}`, "error");
      // Lets those who wait on the trip be told how it ended.
      await new Promise(setImmediate);
      await Promise.all([server.close(), httpService.close(), mqtt?.close()]);
    });
    if (site.config.mqtt) mqtt = new MqttService(host, site.config.mqtt, log);
    await httpService.open();
    let closing: Promise<void> | undefined;
    return { ...host, assessor, motion, config: site.config, close: () => (closing ??= unwind()) };
  } catch (error) {
    await unwind();
    throw error;
  }
}
