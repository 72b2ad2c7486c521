import type { Stop } from "../contract/stop.ts";
import type { Assessment, Question } from "../decision/assessment.ts";
import type { Consent, Proposal, Rule } from "../gate/proposal.ts";
import type { Point } from "../geometry/geometry.ts";
import type { Context } from "../grounding/world.ts";
import type { Ending } from "../messages/replies.ts";
import { type HandOver, type Step, stepsOfTrip } from "./steps.ts";

export type TripOutcome = Exclude<Ending["outcome"], "not-driven">;

/** A text, and all that its meaning depends on apart from the site. */
export interface Utterance extends Omit<Context, "rounds"> {
  text: string;
  /** Absent while the clock is in doubt. */
  nowMs?: number | undefined;
  start: Point;
  /** The speaker's place. */
  here?: string;
  question?: Question;
  chosen?: string | true;
}

/** How it must drive, and how sure the reading was. */
export type Terms = Pick<Proposal, "constraints" | "risk" | "confidence" | "choices" | "unchecked">;

/** On whose word it moves: an approval or a waiver of one proposal, or a standing rule of the policy. */
export type Authority = { by: "consent"; consent: Consent } | { by: "rule"; rule: Rule };

export type Stage =
  /** With the model, the planner or the gate. */
  | { is: "reading" }
  /** The answer is an instruction of its own, so this one will not be driven. */
  | { is: "asking"; question: Question; text: string; sinceS: number; ending: Ending }
  /** It is unasked where the queue handed it back or an operator resumed it, so its requester may not have seen it. */
  | { is: "proposed"; proposal: Proposal; isUnasked: boolean }
  | { is: "queued"; sinceS: number }
  /** In the queue since before a stop or a restart. */
  | { is: "unconfirmed"; sinceS: number }
  | { is: "active"; step: number; hasSetOff: boolean; waitingSinceS?: number }
  | { is: "cut-short"; step: number; ending: Ending }
  | { is: "ended"; ending: Ending };

export interface Errand {
  /** Its instruction's. */
  id: string;
  requester: string;
  utterance: Utterance;
  /** The errand that this one finishes. */
  resumes?: string | undefined;
  /** Absent where no sentence was read. */
  assessment?: Assessment | undefined;
  steps: Step[];
  terms: Terms;
  /** It is urgent, and the policy lets its requester say so. */
  isUrgent?: boolean | undefined;
  /** In the queue, the highest goes first. */
  precedence?: number | undefined;
  /** The schedule that it is a run of. */
  scheduleId?: string | undefined;
  /** From its last stop to the policy's home. */
  homeM?: number | undefined;
  /** How many proposals it has had, and the latest. */
  proposals: number;
  route?: Proposal | undefined;
  authority?: Authority | undefined;
  /** The first that came while it was active. */
  stop?: Stop | undefined;
  stage: Stage;
}

export type ErrandIn<Is extends Stage["is"]> = Errand & { stage: Extract<Stage, { is: Is }> };

/** What an errand is to do, as it is put to the planner. */
export type Order = Pick<Errand, "steps" | "terms" | "assessment" | "isUrgent">;

/** A load that is on the tray cannot wait even for an urgent errand. */
export const PRECEDENCE = { usual: 0, urgent: 1, handedOver: 2 } as const;

/** No sentence was read, so nothing about it is in doubt. */
export const PLAIN_TERMS: Terms = {
  constraints: { slow: false, avoid: [] },
  risk: 0,
  confidence: 1,
  choices: [],
  unchecked: [],
};

export function orderOf(assessment: Assessment, handOver?: HandOver): Order {
  const { constraints, risk, confidence, choices, unchecked } = assessment;
  const steps = stepsOfTrip(assessment, handOver);
  return { steps, terms: { constraints, risk: risk.overall, confidence, choices, unchecked }, assessment };
}

export function isIn<Is extends Stage["is"]>(
  errand: Errand | undefined,
  ...stages: Is[]
): errand is ErrandIn<Is> {
  return stages.includes(errand?.stage.is as Is);
}

export function stepsDone({ steps, stage }: Errand): Step[] {
  return steps.slice(0, "step" in stage ? stage.step : 0);
}

export function stepsLeft({ steps, stage }: Errand): Step[] {
  return steps.slice("step" in stage ? stage.step : 0);
}

export function consentOf({ authority }: Errand): Consent | undefined {
  return authority?.by === "consent" ? authority.consent : undefined;
}

export function ruleOf({ authority }: Errand): Rule | undefined {
  return authority?.by === "rule" ? authority.rule : undefined;
}

export function isHoming(errand: Errand): boolean {
  return ruleOf(errand) === "home" || ruleOf(errand) === "dock";
}

/** Each proposal has its own id, so that no approval fits another. */
export function nextProposalId({ id, proposals }: Errand): string {
  return proposals === 0 ? id : `${id}.${proposals + 1}`;
}
