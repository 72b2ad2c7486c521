import { setImmediate as nextTurn } from "node:timers/promises";
import { loadLexicon } from "../../models/lexicon.ts";
import { NOT_A_TRIP } from "../core/decision/answers.ts";
import type { Assessment } from "../core/decision/assessment.ts";
import { settleHalt } from "../core/decision/halting.ts";
import { type Judgement, judge, judgeChoice, refusal } from "../core/decision/judge.ts";
import { Finder } from "../core/grounding/candidates.ts";
import { indexInSlices, indexMap, type MapIndex } from "../core/grounding/map-index.ts";
import type { World } from "../core/grounding/world.ts";
import { evidenceSchema, type Tags } from "../core/language/evidence.ts";
import { isHaltCommand } from "../core/language/stop-command.ts";
import { whyUnreadable } from "../core/language/words.ts";
import type { Places } from "../core/world/places.ts";
import { beginStep } from "../platform/steps.ts";
import type { AssessRequest } from "./assessor.ts";
import { calendarAt } from "./calendar.ts";

const indexes = new WeakMap<Places, MapIndex>();

export function indexOf(places: Places): MapIndex {
  const index = indexes.get(places) ?? indexMap(places, loadLexicon());
  indexes.set(places, index);
  return index;
}

const indexings = new WeakMap<Places, Promise<void>>();

/** Makes `indexOf` quick for these places, and never holds the event loop for long. */
export function indexInTurns(places: Places): Promise<void> {
  const work = async (): Promise<void> => {
    const slices = indexInSlices(places, loadLexicon());
    while (!indexes.has(places)) {
      beginStep("indexing the map's names");
      const { done, value } = slices.next();
      if (done) indexes.set(places, value);
      else await nextTurn();
    }
  };
  if (!indexings.has(places)) indexings.set(places, work());
  return indexings.get(places) as Promise<void>;
}

export function worldOf(request: AssessRequest, tags: Tags | undefined): World {
  const { places, distances, start, order, tray, here, home, earlier, people, rounds, nowMs } = request;
  return {
    finder: new Finder(indexOf(places), tags?.words ?? []),
    distances,
    start,
    order,
    tray,
    here,
    home,
    earlier,
    people,
    rounds,
    calendar: nowMs === undefined ? undefined : calendarAt(nowMs),
  };
}

/** The answer to a text that is never shown to the model, if this is one. */
export function judgeUnread(request: AssessRequest): Judgement | undefined {
  const { text, settings, question, chosen } = request;
  if (chosen !== undefined) {
    const world = worldOf(request, undefined);
    return judgeChoice(chosen, { text, evidence: { guesses: [] }, world, settings, question });
  }
  if (isHaltCommand(text)) return refusal(NOT_A_TRIP.halt, settings, true);
  const reason = whyUnreadable(text);
  return reason === undefined ? undefined : refusal(reason, settings);
}

/** Decides from what the model said, with no model. A live decision goes through here too. */
export function reassess(request: AssessRequest, recorded: unknown): Assessment {
  const startedMs = performance.now();
  const evidence = evidenceSchema.parse(recorded);
  const { text, settings, question } = request;
  const judgement =
    judgeUnread(request) ??
    settleHalt(
      text,
      judge({ text, evidence, world: worldOf(request, evidence.tags), settings, question }),
      settings,
      evidence.tags,
    );
  return { ...judgement, evidence, ms: performance.now() - startedMs };
}
