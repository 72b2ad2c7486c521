import { operationsOfFeed } from "../api/operations.ts";
import { serve } from "../api/server.ts";
import type { Config } from "../config/config.ts";
import { stateFolderAt } from "../config/state-folder.ts";
import { openJournal } from "../journal/journal.ts";
import { startMotionProcess } from "../motion/process-link.ts";
import { systemClock } from "../supervisor/clock.ts";
import { randomId } from "../supervisor/daemon.ts";
import { lockStateFolder } from "../supervisor/folder-lock.ts";
import { Bench } from "./bench.ts";

/** Runs motion on a config for as long as `use` lasts, and stops the robot however that ends. */
export type WithBench = <Result>(config: Config, use: (bench: Bench) => Promise<Result>) => Promise<Result>;

export interface Workshop {
  withBench: WithBench;
  /** Stops whichever bench is running. */
  stop(detail: string): void;
  close(): Promise<void>;
}

/** Takes the daemon's place on its state folder, so that `stop`, `feed` and the journal work as they do there. */
export async function openWorkshop(stateDir: string, warn: (line: string) => void): Promise<Workshop> {
  const folder = stateFolderAt(stateDir);
  const lock = lockStateFolder(folder);
  const journal = openJournal(folder.journal);
  let bench: Bench | undefined;
  const server = await serve(
    folder.apiSocket,
    operationsOfFeed((input) => bench?.motion.send({ type: "input", input })),
  );

  const withBench: WithBench = async (config, use) => {
    const { driver, robot } = config;
    const { position: _, ...inputs } = config.inputs;
    const settings = { driver, robot, inputs, stopSocketPath: folder.stopSocket, bringUp: true };
    const motion = await startMotionProcess(settings);
    try {
      motion.subscribe((event) => event.type === "stop-unconfirmed" && warn(event.detail));
      bench = new Bench({ config, motion, journal, clock: systemClock, newId: randomId });
      return await use(bench);
    } finally {
      const problem = await (bench ?? motion).close();
      bench = undefined;
      if (problem) warn(`The last entries could not be written to the journal: ${problem}`);
    }
  };
  return {
    withBench,
    stop: (detail) => bench?.stop(detail),
    async close(): Promise<void> {
      await server.close();
      journal.close();
      lock.release();
    },
  };
}
