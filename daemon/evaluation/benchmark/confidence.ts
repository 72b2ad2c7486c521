import type { DecisionSettings } from "../../core/decision/decision-layer.ts";
import { reassess } from "../../reader/reassess.ts";
import { type Answered, asPercent, countOf, mark } from "./figures.ts";

export interface CurvePoint {
  min_confidence: number;
  executed: number;
  wrong_moves: number;
  needless_holds: number;
  /** The cases executed, of all cases. */
  coverage_percent: number;
  /** The wrong moves, of the cases executed. */
  risk_percent: number;
}

export interface ConfidenceReport {
  calibration_error: number;
  risk_coverage: CurvePoint[];
}

const CURVE_THRESHOLDS = [0, 0.5, 0.7, 0.8, 0.85, 0.9, 0.95, 0.98, 0.99, 1];
const BINS = 10;

/** Our method's answers as they would have been under other settings, from the evidence and with no model. */
export function redecided(answered: Answered[], settings: DecisionSettings): Answered[] {
  return answered.map(({ labelled, answer }) => {
    const { query: text, map, start } = labelled;
    const request = { text, places: map.places, distances: map.distances, start, settings };
    return { labelled, answer: reassess(request, answer.evidence) };
  });
}

export function curvePoint(answered: Answered[], settings: DecisionSettings): CurvePoint {
  const again = redecided(answered, settings);
  const executed = again.filter(({ answer }) => answer.decision === "execute").length;
  const wrongMoves = countOf("wrongMove", again);
  return {
    min_confidence: settings.min_confidence,
    executed,
    wrong_moves: wrongMoves,
    needless_holds: countOf("needlessHold", again),
    coverage_percent: asPercent(executed / again.length),
    risk_percent: asPercent(wrongMoves / Math.max(1, executed)),
  };
}

/** Expected calibration error: the gap between confidence and being right, averaged over equal bins. */
export function calibrationError(guesses: { confidence: number; right: boolean }[]): number {
  const gaps = new Map<number, number>();
  for (const { confidence, right } of guesses) {
    const bin = Math.min(BINS - 1, Math.floor(confidence * BINS));
    gaps.set(bin, (gaps.get(bin) ?? 0) + confidence - Number(right));
  }
  return [...gaps.values()].reduce((sum, gap) => sum + Math.abs(gap), 0) / guesses.length;
}

export function confidenceReport(answered: Answered[], settings: DecisionSettings): ConfidenceReport {
  // `confidence` speaks for the likeliest outcome, so that is what is marked, not the question that doubt adds.
  const unguarded: DecisionSettings = {
    ...settings,
    ceilings: { ambiguity: 1, hallucination: 0.5, conflict: 0.5 },
    execute_up_to: 1,
    clarify_up_to: 1,
    min_confidence: 0,
  };
  const guesses = redecided(answered, unguarded).map(({ labelled, answer }) => ({
    confidence: answer.confidence ?? 0,
    right: mark(labelled, answer).right,
  }));
  const thresholds = [...new Set([...CURVE_THRESHOLDS, settings.min_confidence])].sort((a, b) => a - b);
  return {
    calibration_error: Number(calibrationError(guesses).toFixed(4)),
    risk_coverage: thresholds.map((min_confidence) => curvePoint(answered, { ...settings, min_confidence })),
  };
}
