// The last word on whether a text that the model has read stops the robot.

import type { Tags } from "../language/evidence.ts";
import { type Remark, remarkOf } from "../language/remarks.ts";
import { stopSenseOf } from "../language/stop-command.ts";
import { NOT_A_TRIP } from "./answers.ts";
import type { DecisionSettings } from "./decision-layer.ts";
import { type Judgement, refusal } from "./judge.ts";

const ANSWERS: Record<Remark, string> = {
  cancel: "That only calls off your own question, proposal or trip.",
  "go on": "That changes nothing, because I am not paused. After a stop, I must be armed.",
  pace: 'I cannot change my speed in a trip. To stop me, say "stop".',
  "follow-up": "That changes nothing. Name the place to go to next.",
  question:
    'I cannot answer that. You can ask "where are you?", "what are you doing?" or "how is your battery?".',
  chat: "That changes nothing. Tell me where to go.",
};

const SURELY = 0.9;

/** "Go to the lab and wait all day" is refused, but is no reason to stop a trip that is under way. */
function waitsAtAPlace(tags: Tags | undefined): boolean {
  const has = (role: "name" | "wait"): boolean =>
    tags?.words.some(({ roles }) => (roles[role] ?? 0) > SURELY) ?? false;
  return has("name") && has("wait") && (tags?.acts.go ?? 0) + (tags?.acts.carry ?? 0) > SURELY;
}

/** The model's "halt" stands unless the words are surely something else. Words that may be a stop must prove to be a trip. */
export function settleHalt(
  text: string,
  judgement: Judgement,
  settings: DecisionSettings,
  tags: Tags | undefined,
): Judgement {
  const { halt, decision, question, unknown } = judgement;
  if (stopSenseOf(text) === "unsure") {
    const isTrip =
      decision === "execute" || (question !== undefined && unknown === undefined) || waitsAtAPlace(tags);
    return halt || isTrip ? judgement : refusal(NOT_A_TRIP.halt, settings, true);
  }
  const remark = halt ? remarkOf(text) : undefined;
  return remark ? refusal(ANSWERS[remark], settings) : judgement;
}
