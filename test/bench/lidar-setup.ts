// How well calibration finds a lidar's mounting in made-up rooms, and what each driver costs.
//   node --import tsx test/bench/lidar-setup.ts [TRIALS]
// Prints JSON, and exits with 1 if an answer is the wrong way up, or 5 degrees or 5 cm out.

import { wrapRad } from "../../daemon/core/geometry/plane.ts";
import { mountingFrom } from "../../daemon/setup/lidar/mounting.ts";
import { lidarConfigSchema, SERIAL_LIDAR_KINDS } from "../../drivers/lidar/config.ts";
import { LIDAR_POLL_S } from "../../drivers/lidar/lidar.ts";
import { openLidar } from "../../drivers/lidar/lidars.ts";
import { Dice } from "../../drivers/simulator/dice.ts";
import { lidarFirmware, lidarOnPty } from "../drivers/emulators/lidar.ts";
import { box, ROOM, viewFrom, worldOfOutlines } from "../drivers/emulators/views.ts";
import { noisyScans, POSTS } from "../support/bring-up.ts";

const DEGREE = Math.PI / 180;
const STREAMED_S = 120;

/** A rectangular room with up to four boxes, and wheels that are up to 10% out and veer. */
function trial(seed: number) {
  const dice = new Dice(seed, "mounting");
  const room = box(0, 0, 2);
  const [west, east, south, north] = [-1, 1, -1, 1].map((sign) => sign * dice.between(1, 4));
  const walls = room.map(([x, y]) => [x < 0 ? west : east, y < 0 ? south : north]);
  const boxes = Array.from({ length: seed % 5 }, () => [dice.between(west, east), dice.between(south, north)])
    .filter(([x, y]) => Math.hypot(x, y) > 1.1)
    .map(([x, y]) => box(x, y, dice.between(0.1, 0.6)));
  const truth = {
    x_m: dice.around(0, 0.05),
    y_m: dice.around(0, 0.05),
    heading_deg: dice.around(0, 180),
    upside_down: dice.chance(0.5),
  };
  const [heading, runM, veerRad] = [dice.around(0, Math.PI), dice.around(0.5, 0.05), dice.around(0, 0.1)];
  const ahead = { x: runM * Math.cos(heading + veerRad / 2), y: runM * Math.sin(heading + veerRad / 2) };
  const stands = [
    { x: 0, y: 0, heading },
    { ...ahead, heading: heading + veerRad },
    { ...ahead, heading: heading + veerRad + dice.around(60, 6) * DEGREE },
  ].map((pose) =>
    noisyScans(
      viewFrom(worldOfOutlines(walls, ...boxes), () => pose, truth, POSTS),
      dice,
    ),
  );
  const found = mountingFrom({ stands, runM: 0.5, turnRad: 60 * DEGREE }, 0.17);
  return (
    found && {
      flipped: found.upside_down !== truth.upside_down,
      degrees: Math.abs(wrapRad((found.heading_deg - truth.heading_deg) * DEGREE)) / DEGREE,
      metres: Math.hypot(found.x_m - truth.x_m, found.y_m - truth.y_m),
    }
  );
}

/** Only the polls are timed: the emulator runs between them, on a virtual clock. */
async function percentOfCore(kind: string) {
  const view = viewFrom(worldOfOutlines(ROOM), () => ({ x: 0, y: 0, heading: 0 }));
  const device = lidarOnPty(lidarFirmware(kind, view));
  const mask = [-90, 0, 90].map((degrees) => ({ from_deg: degrees, to_deg: degrees + 10, within_m: 0.2 }));
  const lidar = await openLidar(lidarConfigSchema.parse({ kind, port: device.port, mask }));
  let spentMs = 0;
  let scans = 0;
  for (let nowS = 0; nowS < STREAMED_S; nowS += LIDAR_POLL_S) {
    device.runTo(nowS);
    const before = process.cpuUsage();
    scans += Number(lidar.poll(nowS).scan !== null);
    const { user, system } = process.cpuUsage(before);
    spentMs += (user + system) / 1000;
  }
  await lidar.close().finally(device.close);
  return { kind, scans, percentOfCore: Number((spentMs / STREAMED_S / 10).toFixed(2)) };
}

const trials = Array.from({ length: Number(process.argv[2] ?? 100) }, (_, seed) => trial(seed));
const answers = trials.filter(Boolean);
const wrong = answers.filter(
  ({ flipped, degrees, metres }) => flipped || degrees > 5 || metres > 0.05,
).length;
function spread(key: string) {
  const errors = answers.map((answer) => Number(answer[key].toFixed(3))).sort((a, b) => a - b);
  return { median: errors[errors.length >> 1], worst: errors.at(-1) };
}
const drivers = [];
for (const kind of SERIAL_LIDAR_KINDS) drivers.push(await percentOfCore(kind));
const mounting = {
  trials: trials.length,
  answered: answers.length,
  wrong,
  degrees: spread("degrees"),
  metres: spread("metres"),
};
console.log(JSON.stringify({ mounting, drivers }, null, 2));
process.exitCode = wrong > 0 ? 1 : 0;
