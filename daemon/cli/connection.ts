import { connect, type DaemonClient } from "../api/socket/client.ts";
import { type StateFolder, stateFolderOf } from "../config/state-folder.ts";
import { defaultConfigFile } from "../config/yaml-file.ts";
import type { Caller } from "../core/contract/caller.ts";
import { requestStop } from "../motion/stop-socket.ts";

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
