import type { StateFolder } from "../config/state-folder.ts";
import type { JournalReader } from "../journal/reader.ts";
import type { Assessor } from "../reader/assessor.ts";
import type { Reloader } from "../supervisor/robot/reloader.ts";
import type { Supervisor } from "../supervisor/supervisor.ts";

/** What a module's own operations may work with. */
export interface Host {
  supervisor: Supervisor;
  assessor: Assessor;
  journal: JournalReader;
  configFile: string;
  folder: StateFolder;
  /** Reads the config and the map again, and puts them in force. */
  reloader: Pick<Reloader, "reload" | "bind" | "whileSaving" | "measured">;
}
