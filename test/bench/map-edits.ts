// How soon a zone or wall that is saved 2 m ahead binds the trip, on a plan of 100 m by 100 m with 200 places.
//   npm run build && node --import tsx test/bench/map-edits.ts [TRIES]
// Exits with 1 if the wheels ever take 0.5 s to be slowed, or it stops for another cause.
import { statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { monotonicS } from "../../daemon/platform/clock.ts";
import { isMoving } from "../support/board-emulator.ts";
import { hall } from "../support/hall.ts";
import { eventually } from "../support/motion-process-rig.ts";

const speedOf = ({ left, right }) => left + right;

function spread(timesMs: number[]): string {
  const sorted = timesMs.toSorted((a, b) => a - b);
  return `a median of ${sorted[sorted.length >> 1]} ms, at worst ${sorted.at(-1)} ms`;
}

const tries = Number(process.argv[2] ?? 5);
const cleanUps = [];
try {
  const site = await hall(
    { after: (step) => cleanUps.push(step) },
    { lengthM: 100, widthM: 100, boxes: 198, board: true },
  );
  const { board, api, status } = site;
  for (const [name, { file, save }] of Object.entries(site.ways)) {
    const [slowedMs, zeroMs, falseStops] = [[], [], []];
    while (zeroMs.length < tries) {
      board.firmware.pose = { x: 0, y: 0, heading: 0 };
      await site.setOff(board.pose());
      await sleep(1000);
      const { mapId, pose } = await status();
      const askedAtS = monotonicS();
      const saving = save(pose.x + 2, 0, mapId);
      const since = () => board.commands.filter((command) => command.atS > askedAtS);
      const zero = await eventually("a zero", () => since().find((command) => !isMoving(command)));
      const cruising = board.commands.findLast((command) => command.atS <= askedAtS);
      const slowed = since().find((command) => speedOf(command) < 0.95 * speedOf(cruising));
      const ageS = file && (Date.now() - statSync(join(site.folder, file)).mtimeMs) / 1000;
      const savedAtS = file ? monotonicS() - ageS : askedAtS;
      slowedMs.push(Math.round(1000 * (slowed.atS - savedAtS)));
      zeroMs.push(Math.round(1000 * (zero.atS - savedAtS)));
      await eventually("the rebuild", async () => (await status()).mapUpdate?.stage === "measuring", 120);
      const cause = (await status()).stop?.cause;
      if (![undefined, "keep-out", "walls"].includes(cause)) falseStops.push(cause);
      await api.call("stop", { detail: "The benchmark asked." });
      await Promise.all([site.undo(), saving]);
    }
    console.log(`${name}: slowing after ${spread(slowedMs)}; zero after ${spread(zeroMs)}`);
    if (falseStops.length > 0) console.log(`  It also stopped for: ${falseStops.join(", ")}`);
    if (slowedMs.some((ms) => ms < 0 || ms >= 500) || falseStops.length > 0) process.exitCode = 1;
  }
} finally {
  for (const step of cleanUps) await step();
}
