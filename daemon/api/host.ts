import type { Caller } from "../core/contract/caller.ts";
import type { Effect } from "../core/messages/replies.ts";
import type { JournalQueries } from "../journal/queries.ts";
import type { Reloader } from "../site/reloader.ts";
import type { MapWorkers } from "../site/workers.ts";
import type { Corrections } from "../supervisor/records/corrections/corrections.ts";
import type { Supervisor } from "../supervisor/supervisor.ts";
import type { ConsoleAddresses } from "./http/addresses.ts";
import type { Tokens } from "./tokens.ts";

/** What the operations work with. */
export interface Host {
  supervisor: Supervisor;
  /** These run in another process. */
  queries: JournalQueries;
  /** Saves the map, or reads it and the config again, and puts them in force. */
  reloader: Pick<Reloader<Effect>, "reload" | "save" | "warnings">;
  maps: Pick<MapWorkers, "read" | "warnings" | "picture" | "preview">;
  corrections: Corrections;
  tokens: Tokens;
  /** Undefined while nothing listens. */
  consoleAddresses(): ConsoleAddresses | undefined;
  /** Resolves once the wheels have been sent their zero. */
  stopAndConfirm(caller: Caller): Promise<void>;
}
