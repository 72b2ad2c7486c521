import { connect, type DaemonClient } from "../api/client.ts";
import { type StateFolder, stateFolderOf } from "../config/state-folder.ts";
import { defaultConfigFile } from "../config/yaml-file.ts";

export function folderOf(options: { config?: string }): StateFolder {
  return stateFolderOf(options.config ?? defaultConfigFile());
}

export async function withDaemon<Result>(
  options: { config?: string },
  use: (daemon: DaemonClient) => Promise<Result>,
): Promise<Result> {
  const daemon = await connect(folderOf(options).apiSocket);
  try {
    return await use(daemon);
  } finally {
    daemon.close();
  }
}
