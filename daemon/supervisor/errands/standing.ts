import type { EventOf } from "../../core/errands/events.ts";
import type { Services } from "../services.ts";

/** Opens an errand that a standing rule covers. Gives its id, unless the journal cannot be written. */
export function beginByRule(
  { situation, recorder, errands, newId }: Services,
  text: string,
  by: string,
  standing: EventOf<"instruction">["standing"],
): string | undefined {
  const id = newId();
  const { x, y } = situation.motion.status().pose;
  const entry = { text, start: { x, y }, by, standing, open: errands.ids() };
  return recorder.commit(id, [{ type: "instruction", ...entry }]) ? id : undefined;
}
