import { confirmedPlace } from "../grounding/confirmed.ts";
import type { World } from "../grounding/world.ts";
import type { Evidence, Tags } from "../language/evidence.ts";
import { literalKey } from "../language/names.ts";
import { isOrdered, type Reading, readingsOf, tripToOneOf } from "../language/readings.ts";
import type { Weighted } from "../language/taggings.ts";
import type { Place } from "../world/places.ts";
import { choiceText, NOT_A_TRIP, notATripText, type OtherAct, optionsOf, reasonsText } from "./answers.ts";
import type { Assessment, Question } from "./assessment.ts";
import { type Doubt, secondOpinion } from "./cues.ts";
import { type DecisionSettings, decide, type RiskScores, weigh } from "./decision-layer.ts";
import { withDetails } from "./details.ts";
import { readingOf } from "./follow-ups.ts";
import { type Outcome, outcomesOf, riskScoresOf, rounded } from "./outcomes.ts";
import { type Reply, readChoice, readReply } from "./replies.ts";
import { offerText, tripOf, tripText } from "./trip.ts";

export type Judgement = Omit<Assessment, "evidence" | "ms">;

export interface Case {
  text: string;
  evidence: Evidence;
  world: World;
  settings: DecisionSettings;
  question: Question | undefined;
}

const NO_RISK: RiskScores = { ambiguity: 0, hallucination: 0, conflict: 0 };
/** Stopping by mistake costs little, so it needs less than the other acts. */
const HALT_PROBABILITY = 0.3;

/** A rejection made before the map was looked at. */
export function refusal(answer: string, settings: DecisionSettings, halt = false): Judgement {
  return {
    decision: "reject",
    plan: [],
    answer,
    risk: weigh(NO_RISK, settings),
    confidence: 1,
    choices: [],
    unchecked: [],
    constraints: { slow: false, avoid: [] },
    halt,
  };
}

/** From what the model said to a decision. */
export function judge(theCase: Case): Judgement {
  const { evidence, world, settings, question } = theCase;
  const { tags } = evidence;
  if (!tags) return refusal("That is too long for me to read. Give a shorter instruction.", settings);
  // The supervisor tells a pause from a stop.
  const halt = (tags.acts.halt ?? 0) + (tags.acts.pause ?? 0);
  const go = tripProbabilityOf(tags, world);
  const readings = readingsOf(tags);
  if (halt >= HALT_PROBABILITY || callsOff(tags, question)) {
    const halted = {
      ...refusal(NOT_A_TRIP.halt, settings, true),
      confidence: rounded(Math.max(halt, 1 - go)),
    };
    return withNameOffered(halted, readings[0]?.value, tags, theCase);
  }

  const reply = question && readReply(question, tags, readings, world.finder);
  if (question && reply && reply.kind !== "moved on")
    return { ...judgeReply(reply, question, theCase), isAnswer: true };

  const confirmed = confirmedPlace(tags.words.map(({ word }) => word).join(" "), world.finder.index);
  const [said] = readings;
  if (confirmed && said) return judgeConfirmed(confirmed, said.value, theCase);

  return withNameOffered(judgeReadings(readings, tags, theCase), said?.value, tags, theCase);
}

function judgeReadings(readings: Weighted<Reading>[], tags: Tags, theCase: Case): Judgement {
  const { evidence, world, settings } = theCase;
  const outcomes = outcomesOf(readings, evidence.guesses, world);
  const { reading, grounding } = outcomes[0] as Outcome;
  const { act } = reading;
  const go = tripProbabilityOf(tags, world);
  const isTrip = ["go", "announce", "again"].includes(act) || (act === "carry" && world.tray);
  const found = isTrip
    ? withDetails(outcomes, { ...evidence, tags }, theCase.text, world)
    : notATripText(act as OtherAct, Boolean(world.tray));
  if (typeof found !== "string")
    return judgeTrip(found.outcomes, go, secondOpinion(found.said, tags, world.finder), theCase);

  const named = reading.stops.length > 0;
  const reasons = named ? reasonsText(grounding.findings, evidence.guesses, world.finder) : [];
  return {
    ...refusal([found, ...reasons].join(" "), settings),
    risk: weigh(named ? riskScoresOf(outcomes) : NO_RISK, settings),
    confidence: rounded(1 - go),
  };
}

/** A place may be called "Back" or "Tomorrow". Where "go to" and its name were read otherwise, it is offered. */
function withNameOffered(judged: Judgement, said: Reading | undefined, tags: Tags, theCase: Case): Judgement {
  const { finder } = theCase.world;
  const text = tags.words.map(({ word }) => word).join(" ");
  const name = /^go to (.+)/.exec(text)?.[1] ?? "";
  const places = [name, name.replace(/^the | [.!]$/g, "")]
    .map((typed) => finder.index.byLiteral.get(literalKey(typed)))
    .find(Boolean)
    ?.filter(({ position }) => position);
  if (!said || !places?.length) return judged;
  const ids = places.map(({ id }) => id);
  const given = [...judged.plan, ...(judged.question?.options.map(({ id }) => id) ?? [])];
  const isFound = given.some((id) =>
    [id, finder.index.places.get(id)?.roomId].some((one) => ids.includes(one ?? "")),
  );
  if (isFound && judged.plan.length <= 1) return judged;
  const options = optionsOf(places, finder);
  const reading = tripToOneOf(ids, { ...said, act: "go", never: [], avoid: [], notYet: [] });
  return {
    ...refusal(choiceText(options), theCase.settings),
    decision: "clarify",
    risk: weigh({ ...NO_RISK, ambiguity: 1 }, theCase.settings),
    confidence: 0,
    question: { options, pending: { reading, confidence: 1, stop: 0 } },
  };
}

/** The whole sentence is a confirmed phrase. How it asks to be driven still holds. */
function judgeConfirmed(place: Place, said: Reading, theCase: Case): Judgement {
  const { world } = theCase;
  const act = said.act === "carry" && world.tray ? "carry" : "go";
  const reading = tripToOneOf([place.id], { ...said, act, never: [] });
  const outcomes = outcomesOf([{ value: reading, probability: 1 }], [], world);
  outcomes[0]?.grounding.choices.push("An operator has confirmed what these words mean.");
  return judgeTrip(outcomes, 1, undefined, theCase);
}

/** An answer that was picked, not said, so no model reads it. */
export function judgeChoice(chosen: string | true, theCase: Case): Judgement {
  const { question, settings } = theCase;
  if (!question) return refusal(NOT_A_TRIP.yes, settings);
  return judgeReply(readChoice(question, chosen), question, theCase);
}

function judgeReply(reply: Reply, question: Question, theCase: Case): Judgement {
  const { world, settings } = theCase;
  if (reply.kind !== "settled") return askAgain(question, settings);
  const outcomes = outcomesOf([{ value: reply.reading, probability: 1 }], [], world);
  const judgement = judgeTrip(outcomes, reply.confidence, undefined, theCase);
  return judgement.decision === "reject" && question.options.length > 1
    ? askAgain(question, settings)
    : judgement;
}

/** The probability that it asks for a trip that can be made: now, or else at a set time. */
export function tripProbabilityOf({ acts, when = { now: 1 } }: Tags, { tray }: World): number {
  const { go = 0, announce = 0, again = 0, carry = 0 } = acts;
  const { now = 0, later = 0, repeat = 0 } = when;
  return Math.max(go + announce + (tray ? carry : 0), again) * Math.max(now, later, repeat);
}

/** "Stop going there" only forbids, and "cancel" names nothing, but neither may leave the wheels turning. */
function callsOff({ words, acts }: Tags, question: Question | undefined): boolean {
  const said = words.map(({ word }) => word).filter((word) => /\p{L}/u.test(word));
  if ((acts.forbid ?? 0) + (acts.motion ?? 0) > 0.5 && said[0] === "stop") return true;
  return !question && /^(please )?cancel( (that|it|this|the|trip|please))*$/.test(said.join(" "));
}

function askAgain(question: Question, settings: DecisionSettings): Judgement {
  const answer = `That does not settle it. ${choiceText(question.options) || "Say yes or no."}`;
  const risk = weigh({ ...NO_RISK, ambiguity: 1 }, settings);
  return { ...refusal(answer, settings), decision: "clarify", risk, question };
}

function judgeTrip(
  outcomes: Outcome[],
  tripProbability: number,
  cued: Doubt | undefined,
  theCase: Case,
): Judgement {
  const { evidence, world, settings } = theCase;
  const { reading, grounding, probability } = outcomes[0] as Outcome;
  const confidence = rounded(tripProbability * probability);
  const risk = weigh(riskScoresOf(outcomes), settings);
  const reasons = reasonsText(grounding.findings, evidence.guesses, world.finder);
  const unknown = [
    ...grounding.findings.flatMap((finding) => (finding.risk === "hallucination" ? finding.name : [])),
    ...reading.stops.flatMap((stop) => stop.guessedFor ?? []),
  ];
  const held = {
    ...refusal(reasons.join(" "), settings),
    risk,
    confidence,
    ...(unknown.length > 0 && { unknown }),
  };
  const decision = decide(risk, settings);

  if (decision === "reject" || grounding.findings.some((finding) => finding.risk === "unsupported")) {
    return { ...held, answer: held.answer || "That is too risky a guess. Please say it another way." };
  }
  if (cued && cued.effect !== "offer") {
    const answer = `${cued.text} ${held.answer}`.trim();
    return { ...held, decision: cued.effect === "ask" ? "clarify" : "reject", answer };
  }
  // Whatever the thresholds are, a reading with a finding has no plan to drive.
  if (reasons.length > 0) {
    // A reading that fits the map only because it drops a stop is no offer.
    const other = outcomes.find(
      (outcome) =>
        outcome.grounding.findings.length === 0 && outcome.reading.stops.length >= reading.stops.length,
    );
    if (!other)
      return { ...held, decision: "clarify", answer: `I am not sure that I understood. ${held.answer}` };
    return confirm(held, other, world);
  }
  const doubt = cued?.text ?? guessText(reading);
  const [open] = grounding.findings;
  if (open?.risk === "ambiguity") {
    const options = optionsOf(open.candidates ?? [], world.finder);
    const answer = `${open.text} ${choiceText(options)}`.trim();
    if (options.length === 0 || open.stop === undefined) return { ...held, decision: "clarify", answer };
    const pending = { reading, confidence: doubt ? 0 : confidence, stop: open.stop };
    return { ...held, decision: "clarify", answer, question: { options, pending } };
  }
  if (
    cued?.cue === "choice" &&
    !isOrdered(reading.stops) &&
    reading.stops.length === 2 &&
    grounding.plan.length === 2
  ) {
    return offerEither(held, outcomes[0] as Outcome, world);
  }
  if (decision === "clarify" || doubt || confidence < settings.min_confidence) {
    const answer = doubt ?? "I am not sure that I understood.";
    return confirm({ ...held, answer }, outcomes[0] as Outcome, world);
  }
  if (reading.timing && !reading.isTimingAgreed)
    return confirm(
      { ...held, answer: [...new Set(grounding.choices)].join(" ") },
      outcomes[0] as Outcome,
      world,
    );
  const trip = tripOf(reading, grounding, world);
  const [choices, unchecked] = [[...new Set(grounding.choices)], [...new Set(grounding.unchecked)]];
  return {
    ...held,
    ...trip,
    ...(reading.timing && { timing: reading.timing }),
    decision,
    answer: tripText(trip, [...new Set([...choices, ...unchecked])], world.finder),
    choices,
    unchecked,
  };
}

function guessText({ stops }: Reading): string | undefined {
  const guessed = stops.find((stop) => stop.guessedFor)?.guessedFor;
  return guessed && `I do not know the name "${guessed}".`;
}

function offerEither(held: Judgement, { reading, grounding }: Outcome, { finder }: World): Judgement {
  const options = optionsOf(
    grounding.plan.flatMap((id) => finder.index.places.get(id) ?? []),
    finder,
  );
  const pending = { reading: tripToOneOf(grounding.plan, reading), confidence: held.confidence, stop: 0 };
  return { ...held, decision: "clarify", answer: choiceText(options), question: { options, pending } };
}

function confirm(held: Judgement, { reading, grounding }: Outcome, world: World): Judgement {
  const trip = tripOf(reading, grounding, world);
  // A yes to a later trip stands for the very stops that were named, wherever the robot is by then.
  const offered: Reading = reading.timing ? { ...readingOf(trip, reading), isTimingAgreed: true } : reading;
  return {
    ...held,
    decision: "clarify",
    answer: `${held.answer} ${offerText(trip, reading, world.finder)}`.trim(),
    question: { options: [], pending: { reading: offered, confidence: held.confidence } },
  };
}
