// Finds which way a lidar faces without moving the robot, from a box that a person stands beside it.
import type { Mounting, SerialLidarConfig } from "../../../drivers/lidar/config.ts";
import { wrapRad } from "../../core/geometry/plane.ts";
import type { Beam, Scan } from "../../core/world/scan.ts";
import type { Dialogue } from "../dialogue.ts";
import { bodyMask } from "./body.ts";
import { type Look, UNMOUNTED, type WithLidar } from "./looking.ts";
import { DEGREE_RAD, mounted, tidyHeadingDeg, type View, viewOf } from "./view.ts";

const BOX_M = 0.5;
const FARTHEST_M = 0.9;
const LEAST_CHANGE_M = 0.1;
const LEAST_WIDTH_DEG = 5;
/** A box is placed by eye. */
const SLACK_DEG = 20;

/** The bearing of the middle of what has appeared near the lidar; null unless that is one thing. */
function newcomerRad(before: View, after: View, radiusM: number): number | null {
  const isNew = (beam: Beam, degree: number): boolean =>
    [-1, 0, 1].every(
      (aside) => (before.at((degree + aside) % 360)?.rangeM ?? Infinity) > beam.rangeM + LEAST_CHANGE_M,
    );
  const bearingsRad = after.flatMap((beam, degree) =>
    beam && beam.rangeM < radiusM + FARTHEST_M && isNew(beam, degree) ? beam.bearingRad : [],
  );
  const sum = (part: (angleRad: number) => number): number =>
    bearingsRad.reduce((total, each) => total + part(each), 0);
  const [x, y] = [sum(Math.cos), sum(Math.sin)];
  const isOneThing = Math.hypot(x, y) > 0.95 * bearingsRad.length;
  return bearingsRad.length >= LEAST_WIDTH_DEG && isOneThing ? Math.atan2(y, x) : null;
}

async function findBoxRad(
  look: Look,
  dialogue: Dialogue,
  empty: Scan[],
  where: string,
  radiusM: number,
): Promise<number> {
  await dialogue.ask(`Stand a box ${BOX_M} m ${where}, at the lidar's height. Step away, and press Enter.`);
  const bearingRad = newcomerRad(viewOf(empty), viewOf(await look()), radiusM);
  if (bearingRad === null) throw new Error("The lidar did not see one new thing near the robot.");
  return bearingRad;
}

export function findMountingByBox(
  lidar: SerialLidarConfig,
  radiusM: number,
  withLidar: WithLidar,
  dialogue: Dialogue,
): Promise<Mounting> {
  return withLidar({ ...lidar, ...UNMOUNTED }, async (look) => {
    await dialogue.ask("Clear a metre all round the robot, and press Enter.");
    const empty = await look();
    const frontRad = await findBoxRad(look, dialogue, empty, "straight in front of the lidar", radiusM);
    const leftRad = await findBoxRad(
      look,
      dialogue,
      empty,
      "to its left instead, as seen from behind the robot",
      radiusM,
    );
    const apartRad = wrapRad(leftRad - frontRad);
    if (Math.abs(Math.abs(apartRad) / DEGREE_RAD - 90) > 2 * SLACK_DEG) {
      throw new Error("The box's two places were not about a quarter turn apart.");
    }
    const upside_down = apartRad < 0;
    const heading_deg = tidyHeadingDeg(upside_down ? frontRad : -frontRad, SLACK_DEG);
    const pose = { x_m: lidar.x_m, y_m: lidar.y_m, heading_deg, upside_down };
    return { ...pose, mask: bodyMask([empty.map((scan) => mounted(scan, pose))], radiusM) };
  });
}
