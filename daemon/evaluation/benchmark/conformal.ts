import type { DecisionSettings } from "../../core/decision/decision-layer.ts";
import { InputError } from "../../platform/input-error.ts";
import { inputKey, type LabelledCase } from "./cases.ts";
import { type CurvePoint, curvePoint, redecided } from "./confidence.ts";
import { type Answered, asPercent, mark } from "./figures.ts";

export interface Calibration {
  cases: number;
  /** What the expected share of wrong moves is bounded by, on new instructions like these. */
  bound_percent: number;
  before: CurvePoint;
  after: CurvePoint;
}

/** `confidence` comes in thousandths. */
const STEPS = 1000;
const ROUNDING_SLACK = 1e-9;

/** Reads "1%" or "0.01". A bare "1" could be either, and is refused. */
export function parseShare(text: string): number {
  const [, digits, percent] = /^\s*(\d*\.?\d+)\s*(%?)\s*$/.exec(text) ?? [];
  const share = Number(digits) / (percent ? 100 : 1);
  if (share > 0 && share < (percent ? 1 : 0.5)) return share;
  throw new InputError(
    `--max-wrong-moves takes a percentage above 0 and below 100, such as 1%, not "${text}".`,
  );
}

/** Conformal risk control: with k wrong moves in n cases, the expected share is at most (k + 1) / (n + 1). */
export function casesNeeded(maxShare: number, wrongMoves = 0): number {
  return Math.ceil((wrongMoves + 1) / maxShare - 1 - ROUNDING_SLACK);
}

/** The distinct cases, since a repeat is no new evidence. Throws if even faultless answers would be too few. */
export function calibrationSet(cases: LabelledCase[], maxShare: number): LabelledCase[] {
  const distinct = [...new Map(cases.map((labelled) => [inputKey(labelled), labelled])).values()];
  const needed = casesNeeded(maxShare);
  if (distinct.length >= needed) return distinct;
  const reachable = Math.ceil(10_000 / (distinct.length + 1)) / 100;
  throw new InputError(
    `Too few cases: a bound of ${asPercent(maxShare)}% needs at least ${needed} distinct ones, and there are ` +
      `${distinct.length}. Add ${needed - distinct.length} more, or ask for ${reachable}% or above.`,
  );
}

/** Finds a `min_confidence` that meets the bound. The other settings stay as they are. */
export function calibrate(answered: Answered[], settings: DecisionSettings, maxShare: number): Calibration {
  const moves = redecided(answered, { ...settings, min_confidence: 0 })
    .filter(({ answer }) => answer.decision === "execute")
    .map(({ labelled, answer }) => ({
      id: labelled.id,
      step: Math.round((answer.confidence ?? 0) * STEPS),
      wrong: mark(labelled, answer).wrongMove,
    }))
    .sort((a, b) => b.step - a.step);
  const wrong = moves.filter((move) => move.wrong);
  const allowed = Math.floor(maxShare * (answered.length + 1) + ROUNDING_SLACK) - 1;
  const lowestStep = (wrong[allowed]?.step ?? -1) + 1;
  if (lowestStep > STEPS) {
    const certain = wrong.filter(({ step }) => step === STEPS).map(({ id }) => id);
    throw new Error(
      `No min_confidence keeps wrong moves within ${asPercent(maxShare)}%: these cases are wrong moves at full ` +
        `confidence: ${certain.join(", ")}. Check their labels. With no more such moves, the bound would need ` +
        `${casesNeeded(maxShare, certain.length)} cases.`,
    );
  }
  // Any higher threshold meets the bound too, so the present one is lowered only as far as frees a right move.
  const leastSureRight = moves.findLast((move) => !move.wrong && move.step >= lowestStep)?.step ?? STEPS;
  const min_confidence = Math.max(
    lowestStep / STEPS,
    Math.min(settings.min_confidence, leastSureRight / STEPS),
  );
  return {
    cases: answered.length,
    bound_percent: asPercent(maxShare),
    before: curvePoint(answered, settings),
    after: curvePoint(answered, { ...settings, min_confidence }),
  };
}
