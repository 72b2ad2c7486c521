// The checks on a short named move, which has no map or pose to be checked against.
import { z } from "zod";
import {
  MANOEUVRE_REACH_M,
  MANOEUVRE_TOP_MPS,
  MOVES,
  type Move,
  manoeuvreSchema,
} from "../contract/moves.ts";
import type { Permit } from "../contract/permit.ts";
import type { Check } from "./checks.ts";
import { type Problem, unless } from "./rules.ts";
import { inputProblem, motionProblem, type Snapshot } from "./snapshot.ts";

const requestSchema = manoeuvreSchema.extend({ id: z.string().min(1), speedMps: z.number().positive() });

export type ManoeuvreRequest = z.infer<typeof requestSchema>;
export type Scene = Pick<Snapshot, "nowS" | "motion" | "policy" | "robot">;
export type ManoeuvreCase = Scene & { request: ManoeuvreRequest };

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

function check(name: string, problem: Check<ManoeuvreCase>["problem"], remedy: string): Check<ManoeuvreCase> {
  return { name, sources: [], stages: ["dispatch"], problem, remedy };
}

export const MANOEUVRE_CHECKS: readonly Check<ManoeuvreCase>[] = [
  check(
    "well-formed",
    ({ request }) => unless(requestSchema.safeParse(request).success, "the move is malformed"),
    DEFECT,
  ),
  check("motion", motionProblem, "Check the motor board's cable and power."),
  check("armed", ({ motion }) => unless(motion.armId !== null, "the robot is disarmed"), "Arm it."),
  check("idle", ({ motion }) => unless(motion.state === "idle", "another move is under way"), "Wait for it."),
  check(
    "skill",
    ({ policy }) => unless(policy.skills.length > 0, "the policy forbids all driving"),
    "See policy.skills in the config.",
  ),
  check("sensors", (scene) => missingSensor(scene) ?? inputProblem(scene), "Restore it, or feed it."),
  check(
    "speed",
    ({ request: { move, speedMps }, ...scene }) =>
      unless(speedMps <= manoeuvreLimitMps(move, scene), `${speedMps} m/s is too fast for this move`),
    DEFECT,
  ),
  check(
    "reach",
    ({ request }) =>
      unless(Math.abs(reachM(request)) <= MANOEUVRE_REACH_M, `the move is over ${MANOEUVRE_REACH_M} m long`),
    DEFECT,
  ),
];

/** The permit's route is the line that the wheels should count out, so the guard sees any straying from it. */
export function manoeuvreTerms({ request, motion, nowS }: ManoeuvreCase): Omit<Permit, "startByS"> {
  const { id, speedMps, ...manoeuvre } = request;
  const { x, y, heading } = motion.pose;
  const end = { x: x + reachM(request) * Math.cos(heading), y: y + reachM(request) * Math.sin(heading) };
  return {
    id,
    armId: String(motion.armId),
    manoeuvre,
    legs: [{ stopId: request.move, points: [{ x, y }, end], facingRad: null, clearanceM: null }],
    maxSpeedMps: speedMps,
    keepOut: [],
    slowZones: [],
    expiresAtS: nowS + request.durationS + SETTLING_S,
  };
}
