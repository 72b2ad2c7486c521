// Preloaded by the benchmark. In the motion process it notes when each tick runs; as a program of
// its own it is the empty loop. Either way it writes the times to a folder when it exits.
import { writeFileSync } from "node:fs";
import { join } from "node:path";

const program = process.argv[1] ?? "";
const ticks = [];

function saveOnExit(name) {
  process.on("exit", () => writeFileSync(join(process.env.TICK_FOLDER, name), JSON.stringify(ticks)));
}

if (program.endsWith("motion/main.js")) {
  const { Motion } = await import("../../dist/daemon/motion/motion.js");
  const { tick } = Motion.prototype;
  Motion.prototype.tick = function (nowS) {
    tick.call(this, nowS);
    ticks.push({ atS: nowS, periodS: this.periodS });
  };
  saveOnExit("motion.json");
} else if (program.endsWith("tick-probe.mjs")) {
  const { TICK_S } = await import("../../dist/daemon/core/contract/limits.js");
  const { startTicker } = await import("../../dist/daemon/motion/ticker.js");
  startTicker(
    () => TICK_S,
    (atS) => ticks.push({ atS, periodS: TICK_S }),
  );
  process.on("disconnect", () => process.exit());
  saveOnExit("empty.json");
}
