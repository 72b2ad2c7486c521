import { accessOperations } from "../api/access.ts";
import { correctionOperations } from "../api/correction-operations.ts";
import { HttpService } from "../api/http/http-service.ts";
import type { ServedOperations } from "../api/served.ts";
import { summaryOperations } from "../api/summary-operations.ts";
import { type Daemon, type DaemonOptions, type PlugIn, startDaemon } from "./daemon.ts";

export type ServedDaemon = Daemon & { httpService: HttpService };

export async function startServedDaemon(options: Omit<DaemonOptions, "plugIns">): Promise<ServedDaemon> {
  let httpService!: HttpService;
  const access: PlugIn = (host) => {
    httpService = new HttpService(host, (line) => options.log(line, "warning"));
    return accessOperations(host, httpService.tokens, () => httpService.addresses());
  };
  const daemon = await startDaemon({
    ...options,
    plugIns: [access, correctionOperations, summaryOperations],
  });
  const close = async (): Promise<void> => void (await Promise.all([daemon.close(), httpService.close()]));
  try {
    await httpService.open(daemon.operations as ServedOperations);
  } catch (error) {
    await close();
    throw error;
  }
  return { ...daemon, httpService, close };
}
