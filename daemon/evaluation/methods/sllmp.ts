import type { Places } from "../../core/world/places.ts";
import type { Chat } from "./chat.ts";
import { EXAMPLE_MAP, EXAMPLES } from "./example-site.ts";
import { mapText } from "./map-text.ts";
import type { Decider } from "./method.ts";
import { PLAN_FORMAT, readVerdict, verdictRules } from "./plan-reply.ts";

const SYSTEM = `You turn an instruction for a robot into stops on the latest map. ${PLAN_FORMAT}`;

function opening(places: Places, query: string): string {
  return `${mapText(places, { positions: false })}\n\nInstruction: ${query}`;
}

const WORKED_EXAMPLES = [
  [opening(EXAMPLE_MAP.places, EXAMPLES.oneStop), "execute tractor_1"],
  [`Instruction: ${EXAMPLES.ambiguous}`, "clarify"],
  [`Instruction: ${EXAMPLES.absent}`, "reject"],
  [`Instruction: ${EXAMPLES.conflicting}`, "reject"],
  [`Instruction: ${EXAMPLES.twoStops}`, "execute barrel_2, pump_1"],
].flat();

/** Simple LLM Planner: one reply, from the map's names and properties, with no positions. */
export function sllmp(chat: Chat): Decider {
  return async ({ query, map }) => {
    const ids = [...map.places.keys()];
    const turns = [...WORKED_EXAMPLES, opening(map.places, query)];
    const grammar = ["root ::= verdict", ...verdictRules(ids)].join("\n");
    return readVerdict(await chat({ system: SYSTEM, turns }, grammar), ids);
  };
}
