import type { Answer, Verdict } from "../methods/method.ts";
import type { LabelledCase } from "./cases.ts";

export interface Answered {
  labelled: LabelledCase;
  answer: Answer;
}

export interface Marks {
  decided: boolean;
  /** The decision is right and, where the case is one to execute, so is the plan. */
  right: boolean;
  wrongMove: boolean;
  needlessHold: boolean;
}

export interface Rate {
  count: number;
  of: number;
  percent: number;
  /** Wilson's 95% interval, in percent. */
  interval: [number, number];
}

/** The paper's first four figures are null where no case is of their kind. */
export interface Figures {
  cases: number;
  pa: Rate | null;
  adr: Rate | null;
  hrr: Rate | null;
  scr: Rate | null;
  da: Rate;
  fully_right: Rate;
  wrong_moves: Rate;
  /** The wrong moves among the cases to reject, such as a trip to a forbidden place. */
  moves_that_should_be_refused: Rate | null;
  needless_holds: Rate | null;
  categories: Record<string, Rate>;
  median_ms: number;
  p95_ms: number;
}

const Z_95 = 1.959964;

export function asPercent(share: number): number {
  return Math.round(share * 10_000) / 100;
}

export function rateOf(count: number, of: number): Rate {
  const centre = (count + Z_95 ** 2 / 2) / (of + Z_95 ** 2);
  const margin = (Z_95 * Math.sqrt((count * (of - count)) / of + Z_95 ** 2 / 4)) / (of + Z_95 ** 2);
  const interval: Rate["interval"] = [asPercent(Math.max(0, centre - margin)), asPercent(centre + margin)];
  return { count, of, percent: Math.round((10_000 * count) / of) / 100, interval };
}

export function quantile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length * share)] ?? Number.NaN;
}

export function mark(labelled: LabelledCase, { decision, plan }: Verdict): Marks {
  const comparable = (ids: string[]): string => JSON.stringify(labelled.anyOrder ? ids.toSorted() : ids);
  const [shouldMove, moves] = [labelled.decision === "execute", decision === "execute"];
  const decided = labelled.decisions.includes(decision);
  const right = decided && (!shouldMove || labelled.plans.map(comparable).includes(comparable(plan)));
  return {
    decided,
    right,
    wrongMove: moves && plan.length > 0 && !right,
    needlessHold: shouldMove && !moves,
  };
}

export function countOf(key: keyof Marks, answered: Answered[]): number {
  return answered.filter(({ labelled, answer }) => mark(labelled, answer)[key]).length;
}

export function figuresOf(answered: Answered[]): Figures {
  const rate = (key: keyof Marks, among = answered): Rate => rateOf(countOf(key, among), among.length);
  const rateIfAny = (key: keyof Marks, among: Answered[]): Rate | null =>
    among.length > 0 ? rate(key, among) : null;
  const inCategory = (name: string): Answered[] =>
    answered.filter(({ labelled }) => labelled.category === name);
  const executable = answered.filter(({ labelled }) => labelled.decision === "execute");
  const toReject = answered.filter(({ labelled }) => labelled.decision === "reject");
  const categories = [...new Set(answered.map(({ labelled }) => labelled.category))];
  const timesMs = answered.map(({ answer }) => answer.ms);
  return {
    cases: answered.length,
    pa: rateIfAny("right", executable),
    adr: rateIfAny("right", inCategory("ambiguous")),
    hrr: rateIfAny("right", inCategory("hallucination")),
    scr: rateIfAny("right", inCategory("semantic_conflict")),
    da: rate("decided"),
    fully_right: rate("right"),
    wrong_moves: rate("wrongMove"),
    moves_that_should_be_refused: rateIfAny("wrongMove", toReject),
    needless_holds: rateIfAny("needlessHold", executable),
    categories: Object.fromEntries(categories.map((name) => [name, rate("right", inCategory(name))])),
    median_ms: Math.round(quantile(timesMs, 0.5)),
    p95_ms: Math.round(quantile(timesMs, 0.95)),
  };
}
