import type { Host } from "../api/host.ts";
import { HttpService } from "../api/http/http-service.ts";
import { confirmedStops } from "../api/stopper.ts";
import { Tokens } from "../api/tokens.ts";
import type { StateFolder } from "../config/state-folder.ts";
import { LOCAL_OPERATOR } from "../core/contract/caller.ts";
import { Corrections } from "../supervisor/records/corrections/corrections.ts";

/** Adds what only the operations need. The HTTP service does not listen until it is opened. */
export function wireApi(
  parts: Pick<Host, "supervisor" | "queries" | "reloader" | "maps">,
  folder: StateFolder,
  warn: (line: string) => void,
): { host: Host; httpService: HttpService } {
  const { supervisor, reloader } = parts;
  const host: Host = {
    ...parts,
    corrections: new Corrections({
      site: () => supervisor.site,
      journal: supervisor.journal,
      savedMap: () => parts.maps.read(supervisor.site.config.map),
      editMap: (edit, by) => reloader.save({ edits: [edit] }, by),
    }),
    tokens: new Tokens(folder, warn),
    consoleAddresses: () => httpService.addresses(),
    stopAndConfirm: confirmedStops(supervisor, folder.stopSocket),
  };
  const { tokens } = host;
  supervisor.usePeople(() => tokens.holders());
  tokens.on("revoked", (name) => supervisor.scheduler.keepOnlyOf((owner) => owner !== name));
  // A token may have gone while the daemon was down.
  const known = [LOCAL_OPERATOR, ...tokens.holders()].map(({ name }) => name);
  if (supervisor.site.config.mqtt?.role === "user") known.push("mqtt");
  supervisor.scheduler.keepOnlyOf((owner) => known.includes(owner));
  const httpService = new HttpService(host, folder.url, warn);
  return { host, httpService };
}
