import type { StateFolder } from "../config/state-folder.ts";
import type { JournalQueries } from "../journal/queries.ts";
import type { JournalReader } from "../journal/reader.ts";
import type { Assessor } from "../reader/assessor.ts";
import type { Reloader } from "../site/reloader.ts";
import type { MapWorkers } from "../site/workers.ts";
import type { Supervisor } from "../supervisor/supervisor.ts";

/** What a module's own operations may work with. */
export interface Host {
  supervisor: Supervisor;
  assessor: Assessor;
  journal: JournalReader;
  configFile: string;
  folder: StateFolder;
  /** These run in another process. `journal` is for look-ups by an id alone. */
  queries: JournalQueries;
  /** Saves the map, or reads it and the config again, and puts them in force. */
  reloader: Pick<Reloader<ReturnType<Supervisor["restrictTrip"]>>, "reload" | "save">;
  maps: Pick<MapWorkers, "warnings" | "picture" | "preview">;
}
