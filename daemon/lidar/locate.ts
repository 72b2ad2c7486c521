import { type Remedy, remedyWith } from "../core/contract/remedy.ts";
import type { Pose } from "../core/geometry/geometry.ts";
import type { Outline } from "../core/localize/outline.ts";
import { confirmed, GIVEN, likelyPlaces, REMEMBERED } from "../core/localize/placing.ts";
import type { WallField } from "../core/localize/wall-field.ts";
import type { Located, LocateRequest } from "./link.ts";

/** More than a person would read through. */
const MOST_CANDIDATES = 6;

export function notFound(reason: string, remedy: Remedy): Located {
  return { found: false, candidates: [], reason, ...remedy };
}

/** Where a standing robot is, from one scan. */
export function locate(
  field: WallField,
  outline: Outline,
  request: LocateRequest & { tracking?: Pose | undefined },
): Located {
  if (request.at) {
    const pose = confirmed(field, outline, request.at, GIVEN);
    if (pose) return { found: true, pose, by: "given" };
    return notFound(
      "The lidar's scan does not fit the floor plan at that pose.",
      remedyWith(
        "arm",
        "Check the position and the heading, or give no pose, so that it searches the map.",
        (command) => `Check the position and the heading, or run ${command} with no pose to search the map.`,
      ),
    );
  }
  for (const by of ["tracking", "last", "home"] as const) {
    const remembered = request[by];
    const pose = remembered && confirmed(field, outline, remembered, REMEMBERED);
    if (pose) return { found: true, pose, by };
  }
  const { poses, sure } = likelyPlaces(field, outline);
  const [best] = poses;
  if (best && sure) return { found: true, pose: best, by: "search" };
  if (!best) {
    return notFound(
      "The lidar's scan fits no place on the floor plan.",
      remedyWith(
        "calibrate-lidar",
        "Stand clear of the robot, or move it to a mapped room.",
        (command) =>
          `Stand clear of the robot, or move it to a mapped room. If the lidar has been moved, run ${command}.`,
      ),
    );
  }
  const candidates = poses.slice(0, MOST_CANDIDATES);
  if (poses.length === 1) {
    const remedy = remedyWith(
      "arm-at",
      "Confirm it, or give the pose.",
      (command) => `Confirm it, or give the pose: ${command}.`,
    );
    return {
      found: false,
      candidates,
      reason: "The lidar's scan fits one place, but not closely.",
      ...remedy,
    };
  }
  const remedy = remedyWith(
    "arm-at",
    "Say which, or give the pose.",
    (command) => `Say which, or give the pose: ${command}.`,
  );
  return { found: false, candidates, reason: `The lidar's scan fits ${poses.length} places.`, ...remedy };
}
