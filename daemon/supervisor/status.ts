import type { ModelState } from "../assess/assessor.ts";
import type { Stop } from "../core/control/stop.ts";
import type { Pose } from "../core/world/geometry.ts";
import type { MotionStatus } from "../motion/protocol.ts";
import type { ProposalView } from "./drafting.ts";

export interface Status {
  /** False until the model has loaded, or failed to, for the first time. */
  ready: boolean;
  state: MotionStatus["state"];
  pose: Pose;
  poseTrusted: boolean;
  speedMps: number;
  topSpeedMps: number;
  /** The first cause since the robot was last armed. */
  stop: Stop | null;
  stopUnconfirmed: boolean;
  /** What to do, in order, for the robot to drive again. */
  recovery: string[];
  trip: { id: string; remaining: string[]; holding: boolean } | null;
  /** The stops that `resume` would propose. */
  resumable: string[];
  proposal: ProposalView | null;
  question: string | null;
  unavailable: string[];
  model: ModelState;
  board: MotionStatus["board"];
  inputs: MotionStatus["inputs"];
  journalProblem: string | null;
  mapId: string;
  configId: string;
}

export function recoverySteps(status: Omit<Status, "recovery">): string[] {
  const { stop, model, board, journalProblem, resumable } = status;
  const steps: string[] = [];
  if (status.stopUnconfirmed)
    steps.push("STOP NOT CONFIRMED: the wheels may be turning. Cut the motor power.");
  if (stop) steps.push(stop.remedy);
  if (!board.ready) steps.push(`Get the motor board to answer: ${board.detail}`);
  if (journalProblem) steps.push(`Make the journal writable: ${journalProblem}`);
  if (model.state === "failed") steps.push(model.reason);
  for (const { source, problem } of status.inputs) {
    if (problem) steps.push(`Mend the ${source} input: ${problem}`);
  }
  if (status.state === "disarmed" && !status.poseTrusted) {
    steps.push("Say where the robot stands, and arm it: `surefoot arm --at X,Y,HEADING`.");
  } else if (status.state === "disarmed" && !stop?.remedy.includes("surefoot arm")) {
    steps.push("Run `surefoot arm`.");
  }
  if (resumable.length > 0) steps.push(`To go on to ${resumable.join(", ")}, run \`surefoot resume\`.`);
  return steps;
}
