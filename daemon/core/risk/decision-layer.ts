import { z } from "zod";

export type Decision = "execute" | "clarify" | "reject";

export interface RiskScores {
  ambiguity: number;
  hallucination: number;
  conflict: number;
}

export interface Risk extends RiskScores {
  overall: number;
}

const share = z.number().min(0).max(1);

/** The config's `decision` section. The defaults are the paper's, but for `min_confidence`. */
export const decisionSettingsSchema = z
  .strictObject({
    weights: z
      .strictObject({
        ambiguity: share.default(0.3),
        hallucination: share.default(0.4),
        conflict: share.default(0.3),
      })
      .prefault({}),
    ceilings: z
      .strictObject({
        ambiguity: share.default(0.75),
        hallucination: share.default(0.8),
        conflict: share.default(0.85),
      })
      .prefault({}),
    execute_up_to: share.default(0.1),
    clarify_up_to: share.default(0.7),
    min_confidence: share.default(0.8),
  })
  .refine((settings) => settings.execute_up_to <= settings.clarify_up_to, {
    path: ["execute_up_to"],
    error: "must not exceed clarify_up_to",
  });

export type DecisionSettings = z.infer<typeof decisionSettingsSchema>;

export function weigh(scores: RiskScores, { weights }: DecisionSettings): Risk {
  const sum =
    weights.ambiguity * scores.ambiguity +
    weights.hallucination * scores.hallucination +
    weights.conflict * scores.conflict;
  return { ...scores, overall: Number(sum.toFixed(2)) };
}

/** Ceilings first, then the weighted sum. A score that is not a number ends in a rejection. */
export function decide(risk: Risk, settings: DecisionSettings): Decision {
  const { ceilings } = settings;
  if (risk.hallucination > ceilings.hallucination || risk.conflict > ceilings.conflict) return "reject";
  if (risk.ambiguity > ceilings.ambiguity) return "clarify";
  if (risk.overall <= settings.execute_up_to) return "execute";
  return risk.overall <= settings.clarify_up_to ? "clarify" : "reject";
}
