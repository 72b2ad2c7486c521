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
        ambiguity: share.default(0.3).describe("The risk that the words leave several plans."),
        hallucination: share
          .default(0.4)
          .describe("The risk that they name something that is not on the map."),
        conflict: share.default(0.3).describe("The risk that they contradict the map."),
      })
      .prefault({})
      .describe("Each risk's weight in the overall risk."),
    ceilings: z
      .strictObject({
        ambiguity: share.default(0.75).describe("The ceiling on ambiguity."),
        hallucination: share.default(0.8).describe("The ceiling on hallucination."),
        conflict: share.default(0.85).describe("The ceiling on conflict."),
      })
      .prefault({})
      .describe("A risk above its own ceiling never moves the robot, whatever the overall risk."),
    execute_up_to: share.default(0.1).describe("Up to this overall risk, a trip is proposed."),
    clarify_up_to: share
      .default(0.7)
      .describe("Up to this overall risk, it asks a question. Above it, it rejects."),
    min_confidence: share.default(0.8).describe("A less certain reading becomes a question."),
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
