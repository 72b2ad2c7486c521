import { join } from "node:path";
import { problemsError } from "../platform/input-error.ts";
import { besideConfig, readConfigKey } from "./yaml-file.ts";

export interface StateFolder {
  path: string;
  journal: string;
  lock: string;
  apiSocket: string;
  stopSocket: string;
  ownerToken: string;
  /** The hashes of the paired tokens. */
  tokens: string;
  /** Holds the console's address while the daemon listens. */
  url: string;
}

export function stateFolderAt(path: string): StateFolder {
  return {
    path,
    journal: join(path, "journal.sqlite"),
    lock: join(path, "daemon.lock"),
    apiSocket: join(path, "api.sock"),
    stopSocket: join(path, "stop.sock"),
    ownerToken: join(path, "token"),
    tokens: join(path, "tokens.json"),
    url: join(path, "url"),
  };
}

/** How a command finds its daemon, without validating the rest of the config. */
export function stateFolderOf(configFile: string): StateFolder {
  const path = readConfigKey(configFile, "state_dir");
  if (typeof path !== "string" || path === "")
    throw problemsError(configFile, ["state_dir: expected a path"]);
  return stateFolderAt(besideConfig(configFile, path));
}
