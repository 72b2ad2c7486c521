// What the checks on a move at the dock, and on one while a map is being made, have in common.
import type { Check } from "./checks.ts";
import { expiredCalibration, missingSensor, unless } from "./rules.ts";
import type { Snapshot, Source } from "./snapshot.ts";

interface MoveCase {
  request: { armId: string | null };
  snapshot: Snapshot;
}

export function check<Trial>(
  name: string,
  sources: Source[],
  problem: Check<Trial>["problem"],
  remedy: string,
): Check<Trial> {
  return { name, sources, stages: ["dispatch"], problem, remedy };
}

export const FREE_TO_MOVE: readonly Check<MoveCase>[] = [
  check(
    "armed",
    ["motion"],
    ({ request, snapshot: { motion } }) =>
      unless(motion.state === "idle" && motion.armId === request.armId, "the robot is not armed and at rest"),
    "Ask again once it is armed.",
  ),
  check("unpaused", [], ({ snapshot }) => unless(!snapshot.paused, "the robot is paused"), "Let it go on."),
];

export const WITHIN_POLICY: readonly Check<MoveCase>[] = [
  check(
    "skill",
    ["policy"],
    ({ snapshot }) => unless(snapshot.policy.skills.length > 0, "the policy forbids all driving"),
    "See policy.skills in the config.",
  ),
  check<MoveCase>("sensors", ["policy", "sensors"], missingSensor, "Restore it, or feed it."),
  check<MoveCase>("calibration", ["policy", "calibration"], expiredCalibration, "Measure the robot again."),
];
