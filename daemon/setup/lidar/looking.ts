import { setTimeout as sleep } from "node:timers/promises";
import type { Mounting, SerialLidarConfig } from "../../../drivers/lidar/config.ts";
import { LIDAR_POLL_S, type Lidar } from "../../../drivers/lidar/lidar.ts";
import { openLidar } from "../../../drivers/lidar/lidars.ts";
import type { Scan } from "../../core/world/scan.ts";
import { monotonicS } from "../../platform/clock.ts";

const SCANS_PER_LOOK = 7;
/** Enough for the slowest lidar to spin up. */
const PATIENCE_S = 5;

/** Several scans, all begun after the call. Rejects with the lidar's problem if they do not come. */
export type Look = () => Promise<Scan[]>;
export type WithLidar = <Result>(
  config: SerialLidarConfig,
  use: (look: Look) => Promise<Result>,
) => Promise<Result>;

/** Gives scans in the lidar's own frame, with the robot's body left in. */
export const UNMOUNTED: Mounting = { x_m: 0, y_m: 0, heading_deg: 0, upside_down: false, mask: [] };

async function lookThrough(lidar: Lidar): Promise<Scan[]> {
  const fromS = monotonicS();
  const scans: Scan[] = [];
  while (scans.length < SCANS_PER_LOOK) {
    await sleep(LIDAR_POLL_S * 1000);
    const { scan, problem } = lidar.poll(monotonicS());
    if (scan?.beams.every(({ ageS }) => scan.measuredAtS - ageS > fromS)) scans.push(scan);
    if (monotonicS() - (scans.at(-1)?.measuredAtS ?? fromS) > PATIENCE_S) {
      throw new Error(problem ?? "The lidar's scans are too old when they come.");
    }
  }
  return scans;
}

export const withLidar: WithLidar = async (config, use) => {
  const lidar = await openLidar(config);
  // Between looks too, since a lidar that is not polled is neither started nor kept running.
  let isLooking = false;
  const timer = setInterval(() => isLooking || lidar.poll(monotonicS()), LIDAR_POLL_S * 1000);
  try {
    return await use(() => {
      isLooking = true;
      return lookThrough(lidar).finally(() => {
        isLooking = false;
      });
    });
  } finally {
    clearInterval(timer);
    await lidar.close();
  }
};
