import { type Remedy, remedyWith } from "../contract/remedy.ts";
import { falseWaiver, wrongApproval } from "./consent.ts";
import { proposalSchema } from "./proposal.ts";
import { crossedRoom } from "./rooms.ts";
import type { Case, Problem } from "./rules.ts";
import * as rules from "./rules.ts";
import type { Source } from "./snapshot.ts";

/** Before a proposal is shown; when it is approved; and in a trip, after a reload or a closed place. */
export type Stage = "review" | "dispatch" | "trip";

export interface Check<Trial = Case> extends Remedy {
  name: string;
  /** If any of these has failed, the check is not run and its verdict is "unknown". */
  sources: readonly Source[];
  stages: readonly Stage[];
  problem(trial: Trial): Problem;
  /** The state has moved on, so the same stops may be proposed afresh. */
  renewable?: true;
}

const ALWAYS: readonly Stage[] = ["review", "dispatch", "trip"];
const BEFORE: readonly Stage[] = ["review", "dispatch"];
const DISPATCH: readonly Stage[] = ["dispatch"];
const ASK_AGAIN = "Give the instruction again.";
const APPROVE_AGAIN = "Look over the new proposal, and approve that.";

function unchanged<Name extends "map" | "policy" | "calibration" | "model">(
  source: Name,
): Check & { name: `same-${Name}` } {
  const key = `${source}Id` as const;
  return {
    name: `same-${source}`,
    sources: [source],
    stages: BEFORE,
    problem: ({ proposal, snapshot }) =>
      rules.unless(
        proposal.basis[key] === snapshot[key],
        `the ${source} has changed since the proposal was made`,
      ),
    remedy: APPROVE_AGAIN,
    renewable: true,
  };
}

/** A refusal names the first of these that does not pass. */
export const GATE_CHECKS = [
  {
    name: "well-formed",
    sources: [],
    stages: BEFORE,
    problem: ({ proposal }) =>
      proposalSchema
        .safeParse(proposal)
        .error?.issues.map((issue) => `the proposal's ${issue.path.join(".")} is malformed`)[0],
    remedy: ASK_AGAIN,
  },
  {
    name: "approval-unused",
    sources: [],
    stages: DISPATCH,
    problem: ({ proposal, snapshot }) =>
      rules.unless(!snapshot.permitted.includes(proposal.id), "this proposal has already had its permit"),
    remedy: ASK_AGAIN,
  },
  {
    name: "armed",
    sources: ["motion"],
    stages: BEFORE,
    problem: ({ proposal, snapshot: { motion } }) =>
      rules.unless(motion.state !== "disarmed", "the robot is disarmed") ??
      rules.unless(
        motion.armId === proposal.basis.armId,
        "the instruction came before the robot was last armed",
      ),
    ...remedyWith(
      "arm",
      "Give the instruction again once it is armed.",
      (command) => `Once it is armed, with ${command}, give the instruction again.`,
    ),
  },
  {
    name: "idle",
    sources: ["motion"],
    stages: BEFORE,
    problem: ({ snapshot }) =>
      rules.unless(snapshot.motion.state !== "moving", "another trip is under way") ??
      rules.unless(!snapshot.mapping, "a map is being made"),
    ...remedyWith("cancel", "Wait for it to end.", (command) => `Wait for it, or run ${command}.`),
  },
  {
    name: "unpaused",
    sources: [],
    stages: DISPATCH,
    problem: ({ snapshot }) => rules.unless(!snapshot.paused, "the robot is paused"),
    ...remedyWith("continue", "", (command) => `Run ${command}.`),
  },
  {
    name: "approval-matches",
    sources: [],
    stages: DISPATCH,
    problem: wrongApproval,
    remedy: "Approve this proposal by its own id.",
  },
  {
    name: "approval-fresh",
    sources: ["policy"],
    stages: DISPATCH,
    problem: rules.lateApproval,
    remedy: ASK_AGAIN,
  },
  unchanged("map"),
  unchanged("policy"),
  unchanged("calibration"),
  unchanged("model"),
  {
    name: "same-pose",
    sources: ["pose"],
    stages: BEFORE,
    problem: rules.shiftedPose,
    remedy: APPROVE_AGAIN,
    renewable: true,
  },
  {
    name: "waiver",
    sources: ["policy", "map", "pose"],
    stages: DISPATCH,
    problem: falseWaiver,
    remedy: "Have a person approve it.",
  },
  {
    name: "skill",
    sources: ["policy"],
    stages: ALWAYS,
    problem: ({ proposal, snapshot }) =>
      rules.unless(
        snapshot.policy.skills.some((skill) => skill === proposal.skill),
        `the policy does not permit the skill "${proposal.skill}"`,
      ),
    remedy: "See policy.skills in the config.",
  },
  {
    name: "sensors",
    sources: ["policy", "sensors"],
    stages: BEFORE,
    problem: rules.missingSensor,
    remedy: "List it under `inputs` in the config, and feed it.",
  },
  {
    name: "calibration",
    sources: ["policy", "calibration"],
    stages: ALWAYS,
    problem: rules.expiredCalibration,
    ...remedyWith(
      "reload",
      "Measure the robot again, and set calibration.date in the config.",
      (command) => `Measure the robot again, set calibration.date in the config, and run ${command}.`,
    ),
  },
  {
    name: "known-place",
    sources: ["map"],
    stages: ALWAYS,
    problem: rules.unknownPlace,
    remedy: "Name a place that is on the map.",
  },
  {
    name: "permitted-place",
    sources: ["map", "policy"],
    stages: ALWAYS,
    problem: rules.forbiddenPlace,
    remedy: "Choose another place, or see policy.places in the config.",
  },
  {
    name: "available-place",
    sources: ["map"],
    stages: ALWAYS,
    problem: rules.unavailablePlace,
    ...remedyWith("open-place", "", (command) => `When it is free again, run ${command}.`),
  },
  {
    name: "avoidable",
    sources: ["map"],
    stages: ALWAYS,
    problem: rules.unboundedAvoid,
    remedy: "Give the room an outline in the map, or ask without avoiding it.",
  },
  { name: "route-start", sources: ["pose"], stages: BEFORE, problem: rules.brokenRoute, remedy: ASK_AGAIN },
  {
    name: "route-end",
    sources: ["map"],
    stages: ALWAYS,
    problem: rules.missedPlace,
    remedy: "Have the route planned again.",
  },
  {
    name: "walls",
    sources: ["map"],
    stages: ALWAYS,
    problem: rules.hitWall,
    remedy: "Have the route planned again.",
  },
  {
    name: "keep-out",
    sources: ["map", "policy", "calibration", "pose"],
    stages: ALWAYS,
    problem: rules.enteredZone,
    remedy: "Have the route planned again.",
  },
  {
    name: "rooms",
    sources: ["map"],
    stages: ALWAYS,
    problem: crossedRoom,
    remedy: "Have the route planned again.",
    renewable: true,
  },
  {
    name: "speed",
    sources: ["policy", "motion"],
    stages: BEFORE,
    problem: rules.overspeed,
    remedy: ASK_AGAIN,
  },
] as const satisfies readonly Check[];

export type GateCheck = (typeof GATE_CHECKS)[number]["name"];
