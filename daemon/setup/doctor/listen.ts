import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:net";
import { DEFAULT_LISTEN, hostAndPort } from "../../api/http/addresses.ts";
import type { Config } from "../../config/config.ts";
import { stateFolderAt } from "../../config/state-folder.ts";
import { messageOf } from "../../platform/input-error.ts";
import { failed, ok, type Result, warning } from "./finding.ts";

const FIXES: Record<string, string> = {
  EADDRINUSE: "End the program that has that port, or set `listen` to another.",
  EACCES: "Set `listen` to a port above 1023.",
};
const ADDRESS_FIX = "Set `listen` to an address of this machine; 0.0.0.0 stands for all of them.";

/** Whether the console can have its address. A running daemon has noted the one that it got. */
export async function checkListen({ listen, state_dir }: Config, daemonRuns: boolean): Promise<Result> {
  const { url } = stateFolderAt(state_dir);
  if (daemonRuns && existsSync(url)) return ok(`the console is at ${readFileSync(url, "utf8")}`);
  const address = listen ?? DEFAULT_LISTEN;
  const { host, port } = hostAndPort(address);
  const server = createServer((socket) => socket.destroy());
  try {
    await once(server.listen(port, host), "listening");
    await once(server.close(), "close");
    return ok(`${address} is free for the console`);
  } catch (error) {
    const fix = FIXES[(error as NodeJS.ErrnoException).code ?? ""] ?? ADDRESS_FIX;
    if (listen === undefined)
      return warning(`${address} is taken, so the console will move to another port`, fix);
    return failed(`the console cannot listen on ${address}: ${messageOf(error)}`, fix);
  }
}
