// Drives the built supervisor back and forth on a real journal until it is killed: SETUP.json
// It prints each trip's id, unbuffered, when the simulated board is first told to turn a wheel.
import { readFileSync, writeSync } from "node:fs";
import { VirtualDaemon } from "../../dist/daemon/app/virtual-daemon.js";
import { parseConfig } from "../../dist/daemon/config/config.js";
import { openJournal } from "../../dist/daemon/journal/journal.js";
import { prepareMap } from "../../dist/daemon/site/map-file.js";
import { siteOf } from "../../dist/daemon/site/site.js";

const { file, config, map, assessment } = JSON.parse(readFileSync(process.argv[2], "utf8"));
const site = siteOf(parseConfig(config), prepareMap(map));
const state = { state: "ready", file: "none", sha256: "0", backend: "none", pid: 0 };
const assessor = { model: () => state, assess: async ({ text }) => ({ ...assessment, plan: [text] }) };

writeSync(1, "opening\n");
const daemon = new VirtualDaemon({ site, assessor, journal: openJournal(file) });
let printed;
daemon.motion.simulator.onCommand = ({ leftMps, rightMps }) => {
  const id = daemon.motion.status().trip?.permitId;
  if (id === printed || (leftMps === 0 && rightMps === 0)) return;
  printed = id;
  writeSync(1, `${id}\n`);
};
await daemon.supervisor.arm();
for (let trips = 0; trips < 5000; trips++) {
  await daemon.supervisor.ask({ text: trips % 2 ? "sofa" : "coat_rack", approve: true });
  // Short trips, so that many kills fall in a write.
  daemon.motion.advance(0.2);
  const cancelling = daemon.supervisor.cancel();
  daemon.finishTrip();
  await cancelling;
}
