import { ModelError } from "../../../models/model-error.ts";
import { MAX_STOPS } from "../../core/language/words.ts";
import type { Verdict } from "./method.ts";

export const PLAN_FORMAT = `Answer with one line:
execute ID, ID, ... (the stops, in visiting order)
clarify (several places fit and the instruction does not say which)
reject (the map has no such thing, or not in that room or with that property)`;

/** An id as the model reads and writes it. Commas and brackets in it would break a list. */
export function written(id: string): string {
  return id.replace(/[,()%\s\p{Cc}]/gu, (mark) => `%${mark.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

export function idsIn(list: string): string[] {
  const unescaped = (_: string, code: string): string => String.fromCharCode(Number.parseInt(code, 16));
  return list.split(", ").map((id) => id.replace(/%([\da-f]{4})/g, unescaped));
}

/** GBNF for exactly one of the ids. */
export function oneOf(ids: Iterable<string>): string {
  return [...ids].map((id) => JSON.stringify(written(id))).join(" | ");
}

/** GBNF rules for `verdict`, and for `id` and `ids` unless there are none to choose from. */
export function verdictRules(ids: string[]): string[] {
  if (ids.length === 0) return ['verdict ::= "clarify" | "reject"'];
  return [
    'verdict ::= "execute " ids | "clarify" | "reject"',
    `ids ::= id (", " id){0,${MAX_STOPS - 1}}`,
    `id ::= ${oneOf(ids)}`,
  ];
}

export function readVerdict(reply: string, allowedIds: string[]): Verdict {
  if (reply === "clarify" || reply === "reject") return { decision: reply, plan: [] };
  const plan = idsIn(/^execute (.+)$/.exec(reply)?.[1] ?? "");
  if (plan.every((id) => allowedIds.includes(id))) return { decision: "execute", plan };
  throw new ModelError(`The model's reply is not a plan on this map: ${JSON.stringify(reply)}.`);
}
