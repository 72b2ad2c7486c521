import { ModelError } from "../../../models/model-error.ts";
import { decide, decisionSettingsSchema, type Risk, weigh } from "../../core/decision/decision-layer.ts";
import type { Places } from "../../core/world/places.ts";
import type { Chat } from "./chat.ts";
import { EXAMPLE_MAP, EXAMPLES } from "./example-site.ts";
import { mapText } from "./map-text.ts";
import type { Decider, Instruction } from "./method.ts";
import { toolAgent } from "./tool-agent.ts";

/** Written out, so that a change to our defaults cannot change the paper's method. */
const PAPER_SETTINGS = decisionSettingsSchema.parse({
  weights: { ambiguity: 0.3, hallucination: 0.4, conflict: 0.3 },
  ceilings: { ambiguity: 0.75, hallucination: 0.8, conflict: 0.85 },
  execute_up_to: 0.1,
  clarify_up_to: 0.7,
});

const SYSTEM = `You score three risks of an instruction for a robot on the latest map, each from 0.0 to 1.0.
ambiguity: several places fit and the instruction does not say which
hallucination: it names something that is not on the map
conflict: it gives a thing a room or a property that the map contradicts`;

const GRAMMAR = `root ::= "ambiguity " score ", hallucination " score ", conflict " score
score ::= "0." [0-9] [0-9]? | "1.0"`;
const SCORES = /^ambiguity ([01]\.\d+), hallucination ([01]\.\d+), conflict ([01]\.\d+)$/;

function opening(places: Places, query: string): string {
  return `${mapText(places, { positions: true })}\n\nInstruction: ${query}`;
}

const WORKED_EXAMPLES = [
  [opening(EXAMPLE_MAP.places, EXAMPLES.oneStop), "ambiguity 0.0, hallucination 0.0, conflict 0.0"],
  [`Instruction: ${EXAMPLES.ambiguous}`, "ambiguity 0.9, hallucination 0.0, conflict 0.0"],
  [`Instruction: ${EXAMPLES.absent}`, "ambiguity 0.0, hallucination 1.0, conflict 0.0"],
  [`Instruction: ${EXAMPLES.conflicting}`, "ambiguity 0.0, hallucination 0.0, conflict 1.0"],
  [`Instruction: ${EXAMPLES.twoStops}`, "ambiguity 0.0, hallucination 0.0, conflict 0.0"],
].flat();

async function scoreRisk(chat: Chat, { query, map }: Instruction): Promise<Risk> {
  const turns = [...WORKED_EXAMPLES, opening(map.places, query)];
  const reply = await chat({ system: SYSTEM, turns }, GRAMMAR);
  const scores = SCORES.exec(reply)?.slice(1).map(Number);
  if (!scores) throw new ModelError(`The model's reply is not three scores: ${JSON.stringify(reply)}.`);
  const [ambiguity, hallucination, conflict] = scores as [number, number, number];
  return weigh({ ambiguity, hallucination, conflict }, PAPER_SETTINGS);
}

/**
 * Risk-Aware Semantic Grounding Framework: a risk agent, the decision layer, and then a planner agent.
 * `forcePlanner` skips the decision layer, to time the whole path with a model that seldom passes it.
 */
export function raSgf(riskChat: Chat, plannerChat: Chat, { forcePlanner = false } = {}): Decider {
  const advice = " Where their order is left open, visit the nearest first.";
  const plan = toolAgent(plannerChat, ["find", "distance", "order"], advice);
  return async (instruction) => {
    const risk = await scoreRisk(riskChat, instruction);
    const decision = forcePlanner ? "execute" : decide(risk, PAPER_SETTINGS);
    return decision === "execute" ? { ...(await plan(instruction)), risk } : { decision, plan: [], risk };
  };
}
