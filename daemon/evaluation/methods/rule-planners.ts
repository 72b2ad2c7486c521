import type { Origin } from "../../core/planner/distance-table.ts";
import { nearestOf } from "../../core/planner/visiting-order.ts";
import type { MapObject } from "../../core/world/map-schema.ts";
import type { LoadedMap } from "../../site/map-file.ts";
import type { Instruction, Verdict } from "./method.ts";
import { bareWords, indexOfPhrase } from "./phrase-match.ts";

const STEP_CUES = /[,;]|[.!?](?:\s|$)|\b(?:and|then|next(?!\s+to\b)|after(?:wards?)?|before|finally)\b/i;

/** The objects of the kind that is named first. The longer name wins a tie: "tv stand" over "tv". */
function objectsNamed(words: string[], { document }: LoadedMap): MapObject[] {
  const [first] = [...new Set(document.objects.map((object) => object.type))]
    .map((kind) => ({ kind, at: indexOfPhrase(words, kind), length: bareWords(kind).length }))
    .filter(({ at }) => at >= 0)
    .sort((a, b) => a.at - b.at || b.length - a.length);
  return document.objects.filter((object) => object.type === first?.kind);
}

function bestDescribed(objects: MapObject[], words: string[]): MapObject[] {
  const matches = objects.map(
    ({ properties }) => properties.filter(({ value }) => indexOfPhrase(words, String(value)) >= 0).length,
  );
  const most = Math.max(...matches);
  return objects.filter((_, at) => matches[at] === most);
}

function nearestId(objects: MapObject[], from: Origin, { distances }: LoadedMap): string[] {
  const nearest = nearestOf(objects, (object) => object.id, from, distances);
  return nearest ? [nearest.id] : [];
}

function verdictOn(plan: string[]): Verdict {
  return { decision: plan.length > 0 ? "execute" : "reject", plan };
}

/** Nearest Semantic Object Planner: one goal, the nearest object of the first kind named. */
export function nsop({ query, map, start }: Instruction): Verdict {
  return verdictOn(nearestId(objectsNamed(bareWords(query), map), start, map));
}

/** Rule-Based Sequential Global Planner: one goal a clause, by its properties and then by distance. */
export function rbsgp({ query, map, start }: Instruction): Verdict {
  const plan: string[] = [];
  for (const words of query.split(STEP_CUES).map(bareWords)) {
    plan.push(...nearestId(bestDescribed(objectsNamed(words, map), words), plan.at(-1) ?? start, map));
  }
  return verdictOn(plan);
}
