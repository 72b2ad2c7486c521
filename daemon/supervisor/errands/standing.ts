import { type Errand, ruleOf, stepsDone } from "../../core/errands/errand.ts";
import type { EventOf } from "../../core/errands/events.ts";
import { goalsOf, stopIdsOf } from "../../core/errands/steps.ts";
import type { Standing } from "../../core/gate/snapshot.ts";
import type { Entry } from "../../journal/entries.ts";
import type { Services } from "../services.ts";

/** Opens an errand that a standing rule covers. Gives its id, unless the journal cannot be written. */
export function beginByRule(
  { situation, recorder, errands, newId }: Services,
  text: string,
  by: string,
  standing: EventOf<"instruction">["standing"],
  /** Written with it, or not at all. */
  alongside: Entry[] = [],
): string | undefined {
  const id = newId();
  const { x, y } = situation.motion.status().pose;
  const entry = { text, start: { x, y }, by, standing, open: errands.ids() };
  return recorder.commit(id, [{ type: "instruction", ...entry }, ...alongside]) ? id : undefined;
}

/** What the gate holds a rule's route to. A run's comes from its schedule, so a withdrawal leaves it none. */
export function standingOf(errand: Errand, { situation }: Services): Standing | undefined {
  const rule = ruleOf(errand);
  if (rule !== "schedule" && rule !== "return") return undefined;
  const record = rule === "return" ? errand : situation.schedules.find(({ id }) => id === errand.scheduleId);
  const done = goalsOf(stepsDone(errand)).length;
  return (
    record && { rule, stops: stopIdsOf(record.steps).slice(done), constraints: record.terms.constraints }
  );
}
