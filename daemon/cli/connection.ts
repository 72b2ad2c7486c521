import { setTimeout as sleep } from "node:timers/promises";
import { connect, type DaemonClient } from "../api/socket/client.ts";
import { type StateFolder, stateFolderOf } from "../config/state-folder.ts";
import { defaultConfigFile } from "../config/yaml-file.ts";
import type { Caller } from "../core/contract/caller.ts";
import type { Reply } from "../core/messages/replies.ts";
import { requestStop } from "../motion/stop-socket.ts";
import { stoppedReply } from "../supervisor/dialogue/replies.ts";

const PAUSE_WITHIN_MS = 2000;

export function folderOf(options: { config?: string }): StateFolder {
  return stateFolderOf(options.config ?? defaultConfigFile());
}

export async function withDaemon<Result>(
  options: { config?: string },
  use: (daemon: DaemonClient) => Promise<Result>,
  caller?: Caller,
): Promise<Result> {
  const daemon = await connect(folderOf(options).apiSocket, caller);
  try {
    return await use(daemon);
  } finally {
    daemon.close();
  }
}

/** Goes straight to the motion process, so it works while the supervisor is busy or frozen. */
export async function stopRobot(
  options: { config?: string },
  detail: string,
  caller?: Caller,
): Promise<void> {
  const { stopSocket } = folderOf(options);
  try {
    await requestStop(stopSocket, detail);
  } catch {
    // Motion is dead or frozen. The supervisor kills it and zeroes the board, if it is there to ask.
    await withDaemon(options, (daemon) => daemon.call("stop", { detail }), caller);
  }
}

/** A pause needs the supervisor. Without an answer from it, the robot is stopped, so that it cannot go on by itself. */
export function pauseRobot(options: { config?: string }): Promise<Reply> {
  const tooLate = (): Promise<never> =>
    sleep(PAUSE_WITHIN_MS, null, { ref: false }).then(() => Promise.reject());
  return withDaemon(options, (daemon) => Promise.race([daemon.call("pause", {}), tooLate()])).catch(
    async () => {
      await stopRobot(options, "a pause could not reach the supervisor");
      return stoppedReply(null);
    },
  );
}
