// Runs on Arm. Drives a simulated trip into the config's journal, and prints the model's state: CONFIG TEXT
// The clock is virtual, since the watchdogs would rightly stop a robot that runs as slowly as an emulator.
import { mkdirSync } from "node:fs";
import { VirtualDaemon } from "../../dist/daemon/app/virtual-daemon.js";
import { withModel } from "../../dist/daemon/cli/model.js";
import { stateFolderOf } from "../../dist/daemon/config/state-folder.js";
import { openJournal } from "../../dist/daemon/journal/journal.js";
import { loadSite } from "../../dist/daemon/site/site.js";

const [configFile, text] = process.argv.slice(2);
const site = loadSite(configFile);
const folder = stateFolderOf(configFile);
mkdirSync(folder.path);
const journal = openJournal(folder.journal);
await withModel(site.config.model, async (assessor) => {
  const daemon = new VirtualDaemon({ site, assessor, journal });
  await daemon.supervisor.arm();
  await daemon.supervisor.ask({ text, approve: true });
  daemon.finishTrip();
  daemon.motion.advance(1);
  console.log(JSON.stringify(assessor.model()));
});
journal.close();
