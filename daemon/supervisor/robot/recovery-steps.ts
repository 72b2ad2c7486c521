import { commandOf, firstThen, remedyOf, remedyWith } from "../../core/contract/remedy.ts";
import type { Status } from "../../core/messages/status.ts";

/** What to do, in order, for the robot to drive again. */
export function recoverySteps(status: Omit<Status, "recovery" | "recoverySteps">): Status["recoverySteps"] {
  const { stop, model, board, journalProblem, mapUpdate, resumable } = status;
  const findsItself = status.lidar !== null && status.lidar.state !== "watching";
  const steps: Status["recoverySteps"] = [];
  const add = (remedy: string): void => void steps.push(remedyOf({ remedy }));
  if (status.recovering) {
    const remedy =
      "Nothing: it will arm itself and go on, once the fault has passed. To prevent that, stop it.";
    return [remedyOf({ remedy })];
  }
  if (status.stopUnconfirmed) add("STOP NOT CONFIRMED: the wheels may be turning. Cut the motor power.");
  if (status.damage) add(status.damage);
  // An old entry has only the terminal's words.
  if (stop) steps.push(remedyOf({ ...stop, advice: stop.advice ?? "" }));
  if (!board.ready) add(`Get the motor board to answer: ${board.detail}`);
  if (journalProblem) add(`Make the journal writable: ${journalProblem}`);
  if (mapUpdate?.stage === "failed")
    steps.push(firstThen(`No trip can start. ${mapUpdate.detail} Mend that`, "reload"));
  if (model.state === "failed") add(model.reason);
  for (const { source, problem } of status.inputs) if (problem) add(`Mend the ${source} input: ${problem}`);
  if (status.state === "disarmed" && !status.poseTrusted && !findsItself) {
    steps.push(remedyWith("arm-at", "", (command) => `Say where the robot stands, and arm it: ${command}.`));
  } else if (status.state === "disarmed" && stop?.action !== "arm" && stop?.action !== "arm-at") {
    steps.push(remedyWith("arm", "", (command) => `Run ${command}.`));
  }
  if (status.paused && status.state !== "disarmed")
    steps.push(remedyWith("continue", "", (command) => `Say "carry on", or run ${command}.`));
  if (resumable.length > 0)
    steps.push(remedyWith("resume", "", (command) => `To go on to ${resumable.join(", ")}, run ${command}.`));
  for (const { id } of status.queue.filter(({ state, text }) => state === "unconfirmed" && text !== null)) {
    const remedy = `If the queued trip ${id} is still wanted, run ${commandOf("confirm", id)}.`;
    steps.push({ remedy, action: "confirm", advice: "", id });
  }
  return steps;
}
