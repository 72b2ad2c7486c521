import { admit } from "../api/operations/operation.ts";
import { ROBOT } from "../api/operations/robot.ts";
import { serve } from "../api/socket/server.ts";
import type { Config } from "../config/config.ts";
import { lockStateFolder } from "../config/folder-lock.ts";
import { stateFolderAt } from "../config/state-folder.ts";
import { recoverJournal } from "../journal/recovery.ts";
import { startMotionProcess } from "../motion/process-link.ts";
import { systemClock } from "../platform/clock.ts";
import { randomId } from "../platform/random-id.ts";
import { BringUpController } from "./bring-up-controller.ts";

/** Runs motion on a config for as long as `use` lasts, and stops the robot however that ends. */
export type WithController = <Result>(
  config: Config,
  use: (controller: BringUpController) => Promise<Result>,
) => Promise<Result>;

export interface BringUpSession {
  withController: WithController;
  /** Stops whichever controller is running. */
  stop(detail: string): void;
  close(): Promise<void>;
}

/** Takes the daemon's place on its state folder, so that `stop`, `feed` and the journal work as they do there. */
export async function openBringUpSession(
  stateDir: string,
  warn: (line: string) => void,
): Promise<BringUpSession> {
  const folder = stateFolderAt(stateDir);
  const lock = lockStateFolder(folder);
  const journal = recoverJournal(folder.journal, warn);
  let controller: BringUpController | undefined;
  // There is no supervisor, but the sensors that the guard requires must still be heard.
  const server = await serve(folder.apiSocket, async (name, request, caller) => {
    if (name !== "feed")
      throw new Error("`surefoot jog` or `surefoot calibrate-wheels` has the robot. No daemon is running.");
    const input = admit(ROBOT.feed, request, caller);
    if (input.source !== "position") controller?.motion.send({ type: "input", input });
  });

  const withController: WithController = async (config, use) => {
    const { driver, robot } = config;
    const { position: _, ...inputs } = config.inputs;
    const settings = { driver, robot, inputs, stopSocketPath: folder.stopSocket, bringUp: true };
    const motion = await startMotionProcess(settings);
    try {
      motion.subscribe((event) => event.type === "stop-unconfirmed" && warn(event.detail));
      controller = new BringUpController({ config, motion, journal, clock: systemClock, newId: randomId });
      return await use(controller);
    } finally {
      const problem = await (controller ?? motion).close();
      controller = undefined;
      if (problem) warn(`The last entries could not be written to the journal: ${problem}`);
    }
  };
  return {
    withController,
    stop: (detail) => controller?.stop(detail),
    async close(): Promise<void> {
      await server.close();
      journal.close();
      lock.release();
    },
  };
}
