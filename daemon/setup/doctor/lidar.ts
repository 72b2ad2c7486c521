import type { SerialLidarConfig } from "../../../drivers/lidar/config.ts";
import { mirrorImage, outlineOf } from "../../core/localize/outline.ts";
import { EVERY_LIKELY_PLACE } from "../../core/localize/placing.ts";
import { forMatching, searchEverywhere } from "../../core/localize/search.ts";
import { WallField } from "../../core/localize/wall-field.ts";
import type { LidarView } from "../../core/messages/status.ts";
import type { OccupancyGrid } from "../../core/world/grid.ts";
import type { Scan } from "../../core/world/scan.ts";
import { messageOf } from "../../platform/input-error.ts";
import { bodyMask } from "../lidar/body.ts";
import { withLidar } from "../lidar/looking.ts";
import { degreeOf, viewOf } from "../lidar/view.ts";
import { failed, ok, type Result, skipped, warning } from "./finding.ts";

const LIDAR_FIX =
  "Check the lidar's power and cover, and that lidar.kind and lidar.port are those of this lidar.";
const CALIBRATE = "`surefoot calibrate-wheels --only lidar`";
const DIRECTIONS = [
  "ahead",
  "ahead and left",
  "left",
  "behind and left",
  "behind",
  "behind and right",
  "right",
  "ahead and right",
];

/** Gives the scans too, for the checks that need them. */
export async function tryLidar(lidar: SerialLidarConfig): Promise<{ result: Result; scans?: Scan[] }> {
  try {
    const scans = await withLidar(lidar, (look) => look());
    const gapsS = scans.slice(1).map((scan, index) => scan.measuredAtS - (scans[index] as Scan).measuredAtS);
    const turnS = gapsS.sort((one, other) => one - other)[gapsS.length >> 1] as number;
    const returns = Math.round(scans.flatMap(({ beams }) => beams).length / scans.length);
    return {
      result: ok(`${lidar.kind} turns ${(1 / turnS).toFixed(1)} times a second, with ${returns} returns`),
      scans,
    };
  } catch (error) {
    return { result: failed(messageOf(error), LIDAR_FIX) };
  }
}

export function describeRunningLidar(view: Pick<LidarView, "state" | "detail"> | null | undefined): Result {
  if (!view) return warning("the daemon was started without it", "Restart the daemon.");
  if (view.state === "blind") return failed(view.detail, LIDAR_FIX);
  if (view.state !== "lost") return ok(view.detail);
  return warning(view.detail, `Run \`surefoot arm\`. If it is soon lost again, run ${CALIBRATE}.`);
}

/** A standing robot cannot tell which way its lidar faces, so this says what the person can check by eye. */
export function checkMounting(scans: Scan[], radiusM: number): Result {
  const body = bodyMask([scans], radiusM);
  if (body.length > 0) {
    const where = body.map(({ from_deg, to_deg }) => `${from_deg} to ${to_deg}`).join(", ");
    return warning(
      `it sees something within robot.radius_m that lidar.mask does not cover, at ${where} degrees`,
      `Move away whatever touches the robot. If that is its own body, or the lidar was turned, run ${CALIBRATE}.`,
    );
  }
  const [nearest] = viewOf(scans)
    .filter((beam) => beam !== undefined)
    .sort((one, other) => one.rangeM - other.rangeM);
  if (!nearest) return skipped("it sees nothing steadily");
  const direction = DIRECTIONS[Math.round(degreeOf(nearest.bearingRad) / 45) % DIRECTIONS.length];
  return ok(
    `the nearest thing is ${nearest.rangeM.toFixed(2)} m away, ${direction}; if it is not, run ${CALIBRATE}`,
  );
}

/** An upside-down lidar sees the mirror image of the room. */
export function checkFit(scans: Scan[], floorPlan: OccupancyGrid): Result {
  const field = new WallField(floorPlan);
  const beams = viewOf(scans).filter((beam) => beam !== undefined);
  const outline = forMatching(outlineOf({ ...(scans[0] as Scan), beams }));
  const [seen, mirrored] = [outline, mirrorImage(outline)].map(
    (each) => searchEverywhere(field, each, { ...EVERY_LIKELY_PLACE, margin: 0 }).matches[0],
  );
  if (
    mirrored &&
    mirrored.misfit < (seen?.misfit ?? EVERY_LIKELY_PLACE.mostCost) - EVERY_LIKELY_PLACE.margin
  ) {
    return failed(
      "the scan's mirror image fits the floor plan: lidar.upside_down is wrong",
      `Run ${CALIBRATE}.`,
    );
  }
  if (!seen) {
    return warning(
      "the scan fits nowhere on the floor plan",
      "Put the robot in a mapped room. The plan must show what is there at the lidar's height.",
    );
  }
  const { x, y, heading } = seen.pose;
  return ok(
    `the scan fits the floor plan best at ${[x, y, heading].map((each) => each.toFixed(2)).join(",")}`,
  );
}
