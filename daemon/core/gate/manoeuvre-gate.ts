// The gate for bring-up, where there is no map or pose to check a route against.
import { z } from "zod";
import { MANOEUVRE_TOP_MPS, MOVES, type Move, manoeuvreSchema } from "../contract/moves.ts";
import type { Permit } from "../contract/permit.ts";
import { START_WITHIN_S } from "./gate.ts";
import { type Problem, unless } from "./rules.ts";
import { inputProblem, motionProblem, type Snapshot } from "./snapshot.ts";

const requestSchema = manoeuvreSchema.extend({ id: z.string().min(1), speedMps: z.number().positive() });

export type ManoeuvreRequest = z.infer<typeof requestSchema>;
export type Scene = Pick<Snapshot, "nowS" | "motion" | "policy" | "robot">;
export type ManoeuvreVerdict =
  { granted: true; permit: Permit } | { granted: false; check: string; reason: string; remedy: string };

const MOST_REACH_M = 1.2;
/** For the wheels to be seen at rest. */
const SETTLING_S = 10;

export function manoeuvreLimitMps(move: Move, { motion, policy, robot }: Scene): number {
  const { left, right } = MOVES[move];
  const turnMps = (robot.max_turn_radps * robot.track_width_m) / Math.abs(right - left);
  return Math.min(
    MANOEUVRE_TOP_MPS,
    motion.topSpeedMps,
    policy.max_speed_mps ?? Infinity,
    Math.max(turnMps, robot.min_speed_mps),
  );
}

/** How far the robot's centre would go; negative is backwards. */
function reachM({ move, speedMps, durationS }: ManoeuvreRequest): number {
  return ((MOVES[move].left + MOVES[move].right) / 2) * speedMps * durationS;
}

function missingSensor({ motion, policy }: Scene): Problem {
  const present = ["position", ...motion.inputs.map((input) => input.source)];
  const missing = policy.required_inputs.find((source) => !present.includes(source));
  return missing && `the policy requires the ${missing} input, and the robot has none`;
}

const DEFECT = "This is a defect. Report it with the journal.";

type Row = [check: string, problem: (request: ManoeuvreRequest, scene: Scene) => Problem, remedy: string];

const CHECKS: readonly Row[] = [
  [
    "well-formed",
    (request) => unless(requestSchema.safeParse(request).success, "the move is malformed"),
    DEFECT,
  ],
  ["motion", (_, scene) => motionProblem(scene), "Check the motor board's cable and power."],
  ["armed", (_, { motion }) => unless(motion.armId !== null, "the robot is disarmed"), "Arm it."],
  ["idle", (_, { motion }) => unless(motion.state === "idle", "another move is under way"), "Wait for it."],
  [
    "skill",
    (_, { policy }) => unless(policy.skills.length > 0, "the policy forbids all driving"),
    "See policy.skills in the config.",
  ],
  ["sensors", (_, scene) => missingSensor(scene) ?? inputProblem(scene), "Restore it, or feed it."],
  [
    "speed",
    ({ move, speedMps }, scene) =>
      unless(speedMps <= manoeuvreLimitMps(move, scene), `${speedMps} m/s is too fast for this move`),
    DEFECT,
  ],
  [
    "reach",
    (request) => unless(Math.abs(reachM(request)) <= MOST_REACH_M, `the move is over ${MOST_REACH_M} m long`),
    DEFECT,
  ],
];

export const MANOEUVRE_CHECKS: readonly string[] = CHECKS.map(([check]) => check);

/** The permit's route is the line that the wheels should count out, so the guard sees any straying from it. */
export function authoriseManoeuvre(
  request: ManoeuvreRequest,
  scene: Scene,
  switchedOff: readonly string[] = [],
): ManoeuvreVerdict {
  for (const [check, problem, remedy] of CHECKS) {
    const reason = switchedOff.includes(check) ? undefined : problem(request, scene);
    if (reason !== undefined) return { granted: false, check, reason, remedy };
  }
  const { id, speedMps, ...manoeuvre } = request;
  const { x, y, heading } = scene.motion.pose;
  const end = { x: x + reachM(request) * Math.cos(heading), y: y + reachM(request) * Math.sin(heading) };
  const permit: Permit = {
    id,
    armId: String(scene.motion.armId),
    manoeuvre,
    legs: [{ stopId: request.move, points: [{ x, y }, end], facingRad: null, clearanceM: null }],
    maxSpeedMps: speedMps,
    keepOut: [],
    slowZones: [],
    startByS: scene.nowS + START_WITHIN_S,
    expiresAtS: scene.nowS + request.durationS + SETTLING_S,
  };
  return { granted: true, permit };
}
