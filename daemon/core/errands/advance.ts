import { LOCAL_OPERATOR } from "../contract/caller.ts";
import { stopOf } from "../contract/stop.ts";
import type { Consent } from "../gate/proposal.ts";
import type { Ending } from "../messages/replies.ts";
import { consentOf, type Errand, isIn, PLAIN_TERMS, type Stage, stepsDone, stepsLeft } from "./errand.ts";
import type { ErrandEvent, EventOf, TimedEvent } from "./events.ts";
import { stopIdsOf } from "./steps.ts";

type Change = Partial<Errand> | false | undefined;

type Transitions = {
  [Type in Exclude<ErrandEvent["type"], "instruction">]: (
    errand: Errand,
    event: EventOf<Type>,
    atS: number,
  ) => Change;
};

const READING: Stage = { is: "reading" };
const AT_THE_START: Stage = { is: "active", step: 0, hasSetOff: false };

export function requesterOf(instruction: EventOf<"instruction"> | undefined): string {
  return instruction?.requester ?? instruction?.by ?? LOCAL_OPERATOR.name;
}

export function errandOf(id: string, instruction: EventOf<"instruction">, atS: number): Errand {
  const { text, start, here, question, chosen, earlier, people, nowMs, resumes, standing } = instruction;
  return {
    id,
    requester: requesterOf(instruction),
    utterance: { text, start, here, question, chosen, earlier, people, nowMs },
    resumes,
    steps: standing?.steps ?? [],
    terms: standing?.terms ?? PLAIN_TERMS,
    scheduleId: standing?.scheduleId,
    proposals: 0,
    authority: standing && { by: "rule", rule: standing.rule },
    stage: standing?.isQueued ? { is: "queued", sinceS: atS } : standing ? AT_THE_START : READING,
  };
}

export function notDriven(
  { id, steps }: Pick<Errand, "id" | "steps">,
  reason: string = "no trip was started",
): Ending {
  return { id, outcome: "not-driven", reached: [], remaining: stopIdsOf(steps), reason };
}

function ended(ending: Ending): Change {
  return { stage: { is: "ended", ending } };
}

function armedIn(errand: Errand, armId: string | null): Pick<Errand, "authority"> {
  return { authority: { by: "consent", consent: { ...(consentOf(errand) as Consent), armId } } };
}

function hasSetOff({ stage }: Errand): boolean {
  return stage.is === "cut-short" || (stage.is === "active" && stage.hasSetOff);
}

function nextStep({ stage }: Errand): Change {
  return stage.is === "active" && { stage: { is: "active", step: stage.step + 1, hasSetOff: true } };
}

function stageAfter(errand: Errand, event: EventOf<"proposal">, atS: number): Stage {
  const { assessment, decision, trip, offered } = event;
  if (decision === "execute" && !assessment?.halt)
    return offered && trip ? { is: "proposed", proposal: trip, isUnasked: offered === "unasked" } : READING;
  const ending = notDriven(errand);
  if (!assessment?.question || assessment.halt) return { is: "ended", ending };
  return { is: "asking", question: assessment.question, text: assessment.answer, sinceS: atS, ending };
}

/** What each event changes. One that does not fit the errand's stage changes nothing. */
const TRANSITIONS: Transitions = {
  proposal(errand, event, atS) {
    const { steps, terms, trip, homeM, isUrgent, assessment = errand.assessment } = event;
    const counted = { proposals: errand.proposals + 1, route: trip };
    if (!isIn(errand, "reading")) return counted;
    const order = steps && terms && { steps, terms, homeM, isUrgent };
    return { ...counted, ...order, assessment, stage: stageAfter(errand, event, atS) };
  },
  approval(errand, { approval }) {
    const { route: proposal } = errand;
    if (!proposal || approval.by === "earlier" || !isIn(errand, "reading", "proposed")) return undefined;
    return {
      authority: { by: "consent", consent: { proposal, approval, armId: proposal.basis.armId } },
      stage: READING,
    };
  },
  refusal(errand, { check, checks, reason, renewed }) {
    // An approval under a wrong id never reached the gate, and says nothing about the errand.
    if (!isIn(errand, "reading", "proposed") || (check === "approval-matches" && !checks)) return undefined;
    return renewed ? { stage: READING } : ended(notDriven(errand, reason));
  },
  withdrawn(errand, { reason, renewed, asks }, atS) {
    if (hasSetOff(errand)) return undefined;
    if (renewed) return { stage: READING, authority: undefined };
    const ending = notDriven(errand, reason);
    return asks ? { stage: { is: "asking", ...asks, sinceS: atS, ending } } : ended(ending);
  },
  dropped(errand, { reason }) {
    const { stage } = errand;
    return stage.is !== "active" && ended("ending" in stage ? stage.ending : notDriven(errand, reason));
  },
  queued: (errand, { precedence }, atS) =>
    isIn(errand, "reading") && consentOf(errand) && { precedence, stage: { is: "queued", sinceS: atS } },
  promoted: (errand, { precedence }) => isIn(errand, "queued") && { precedence },
  scheduled: (errand) => isIn(errand, "reading") && ended(notDriven(errand, "it is scheduled for later")),
  unconfirmed(errand, { cause }, atS) {
    const { stage } = errand;
    if (!isIn(errand, "queued", "unconfirmed", "active") || hasSetOff(errand) || !consentOf(errand))
      return undefined;
    // The last run's clock means nothing to this one.
    const sinceS = "sinceS" in stage && cause === "stopped" ? stage.sinceS : atS;
    return { ...armedIn(errand, null), stage: { is: "unconfirmed", sinceS } };
  },
  confirmed: (errand, { armId = null }) =>
    isIn(errand, "unconfirmed") && {
      ...armedIn(errand, armId),
      stage: { is: "queued", sinceS: errand.stage.sinceS },
    },
  recovered(errand, { armId }, atS) {
    const { stage } = errand;
    const consented = consentOf(errand) && armedIn(errand, armId);
    // Its waits begin again, since the last run's clock means nothing to this one.
    if (stage.is === "queued") return { ...consented, stage: { is: "queued", sinceS: atS } };
    if (stage.is !== "active") return undefined;
    const waiting = stage.waitingSinceS !== undefined && { waitingSinceS: atS };
    return { ...consented, stop: undefined, stage: { ...stage, ...waiting } };
  },
  turn: (errand) => isIn(errand, "queued") && { stage: AT_THE_START },
  permit: (errand) =>
    !hasSetOff(errand) && { stage: { is: "active", step: 0, hasSetOff: true }, stop: undefined },
  arrival: nextStep,
  docked: nextStep,
  waiting: ({ stage }, _, atS) => stage.is === "active" && { stage: { ...stage, waitingSinceS: atS } },
  "wait-ended": nextStep,
  stop: (errand, stop) => isIn(errand, "active") && { stop: errand.stop ?? stopOf(stop) },
  "trip-ended"(errand, { outcome, remaining, reason }) {
    if (!isIn(errand, "active")) return undefined;
    const wasStopped = outcome === "stopped" || outcome === "interrupted";
    const stop = wasStopped && !reason ? errand.stop : undefined;
    const ending = { id: errand.id, outcome, reached: stopIdsOf(stepsDone(errand)), remaining, stop, reason };
    // The policy starts its own trips again by itself.
    const isResumable = wasStopped && stepsLeft(errand).length > 0 && errand.authority?.by === "consent";
    return isResumable ? { stage: { is: "cut-short", step: errand.stage.step, ending } } : ended(ending);
  },
};

export const ERRAND_EVENT_TYPES: readonly string[] = ["instruction", ...Object.keys(TRANSITIONS)];

/** The only way that an errand changes. A restart replays the journal through it. */
export function advance(errand: Errand, event: TimedEvent): Errand {
  if (errand.stage.is === "ended" || event.type === "instruction") return errand;
  const change = TRANSITIONS[event.type](errand, event as never, event.monotonicS);
  return change ? { ...errand, ...change } : errand;
}
