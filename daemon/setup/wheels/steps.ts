import type { ManoeuvreRequest } from "../../core/gate/manoeuvres.ts";
import { plainSentence } from "../../supervisor/dialogue/replies.ts";
import type { BringUpController, MoveOutcome } from "../bring-up-controller.ts";
import type { Dialogue } from "../dialogue.ts";

/** The guard's checks that bad wiring trips. Such a stop still latches; here it is also a finding. */
export const WIRING_STOPS: readonly string[] = ["wheel", "overspeed", "route"];

/** Only a person arms the robot. It takes a word, because Enter stops it and may well be hit twice. */
export async function armOnGo(
  controller: BringUpController,
  dialogue: Dialogue,
  announcement: string,
): Promise<void> {
  for (;;) {
    dialogue.say(announcement);
    if ((await dialogue.ask('Type "go" to start:')).toLowerCase() !== "go") continue;
    const refusal = await controller.arm();
    if (!refusal) return;
    dialogue.say(`Not armed. ${plainSentence(refusal)}`);
  }
}

/** Offers a move until it runs to its end, or to a stop that is `telling`. */
export async function guidedMove(
  controller: BringUpController,
  dialogue: Dialogue,
  announcement: string,
  move: Omit<ManoeuvreRequest, "id">,
  telling: readonly string[] = [],
): Promise<MoveOutcome> {
  for (;;) {
    await armOnGo(controller, dialogue, announcement);
    const outcome = await controller.perform(move);
    if (!outcome.problem || telling.includes(outcome.problem.check)) return outcome;
    dialogue.say(`Stopped. ${plainSentence(outcome.problem)}`);
  }
}
