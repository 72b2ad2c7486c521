import { randomInt } from "node:crypto";
import { operationsOf } from "../api/operations.ts";
import { serve } from "../api/server.ts";
import type { Assessor } from "../assess/assessor.ts";
import type { Config } from "../config/config.ts";
import { packageVersion } from "../config/package-root.ts";
import { loadSite } from "../config/site.ts";
import { stateFolderAt } from "../config/state-folder.ts";
import { openJournal } from "../journal/journal.ts";
import type { MotionLink } from "../motion/link.ts";
import { startMotionProcess } from "../motion/process-link.ts";
import type { MotionEvent } from "../motion/protocol.ts";
import { systemClock } from "./clock.ts";
import { lockStateFolder } from "./folder-lock.ts";
import { Supervisor, TICK_S } from "./supervisor.ts";

export type LogLevel = "critical" | "error" | "warning" | "info";

export interface DaemonOptions {
  configFile: string;
  startAssessor(model: Config["model"]): Assessor;
  /** Takes the lines that belong in the service's log. */
  log(line: string, level: LogLevel): void;
}

export interface Daemon {
  supervisor: Supervisor;
  assessor: Assessor;
  motion: MotionLink;
  config: Config;
  /** Stops the robot first, then everything else. */
  close(): Promise<void>;
}

/** Letters only, so that no spreadsheet takes an id for a number; none that look like another. */
const ID_LETTERS = "abcdefghjkmnpqrstuvwxyz";

export function randomId(): string {
  return Array.from({ length: 10 }, () => ID_LETTERS[randomInt(ID_LETTERS.length)]).join("");
}

function logLine(event: MotionEvent): string | undefined {
  if (event.type === "stopped") return `Stopped (${event.stop.cause}): ${event.stop.detail}`;
  if (event.type === "stop-unconfirmed") return `STOP NOT CONFIRMED: ${event.detail} Cut the motor power.`;
  return undefined;
}

/** Joins the supervisor to the real clock, journal, socket and processes. */
export async function startDaemon({ configFile, startAssessor, log }: DaemonOptions): Promise<Daemon> {
  const site = loadSite(configFile);
  const { driver, robot, inputs, model, state_dir } = site.config;
  const folder = stateFolderAt(state_dir);
  const undo: (() => unknown)[] = [];
  const unwind = async (): Promise<void> => {
    for (const step of undo.splice(0).reverse()) await step();
  };
  try {
    // Before the port is opened, so that a second daemon sends nothing.
    undo.push(lockStateFolder(folder).release);
    const journal = openJournal(folder.journal);
    undo.push(() => journal.close());
    const assessor = startAssessor(model);
    undo.push(() => assessor.close());
    assessor.prepare?.(site.map.places);
    const motion = await startMotionProcess({ driver, robot, inputs, stopSocketPath: folder.stopSocket });
    undo.push(() => motion.close());
    motion.subscribe((event) => {
      const line = logLine(event);
      if (line) log(line, event.type === "stopped" ? "warning" : "critical");
    });

    const version = packageVersion();
    const supervisor = new Supervisor({
      site,
      clock: systemClock,
      assessor,
      journal,
      motion,
      newId: randomId,
      version,
    });
    const server = await serve(
      folder.apiSocket,
      operationsOf(supervisor, () => {
        const reloaded = loadSite(configFile);
        assessor.prepare?.(reloaded.map.places);
        return reloaded;
      }),
    );
    const timer = setInterval(() => supervisor.tick(), TICK_S * 1000);
    undo.pop();
    undo.push(async () => {
      clearInterval(timer);
      await motion.close();
      const problem = supervisor.finish();
      if (problem) log(`The last entries could not be written to the journal: ${problem}`, "error");
      // Lets those who wait on the trip be told how it ended.
      await new Promise(setImmediate);
      await server.close();
    });
    let closing: Promise<void> | undefined;
    return { supervisor, assessor, motion, config: site.config, close: () => (closing ??= unwind()) };
  } catch (error) {
    await unwind();
    throw error;
  }
}
