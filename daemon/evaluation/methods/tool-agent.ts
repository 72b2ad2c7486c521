import type { Places } from "../../core/world/places.ts";
import type { Chat } from "./chat.ts";
import { EXAMPLE_MAP, EXAMPLE_START, EXAMPLES } from "./example-site.ts";
import { objectsOf, placeText, roomsOf } from "./map-text.ts";
import { MapTools, TOOLS, type ToolName } from "./map-tools.ts";
import type { Decider } from "./method.ts";
import { bareWords } from "./phrase-match.ts";
import { PLAN_FORMAT, readVerdict, verdictRules } from "./plan-reply.ts";

export const MAX_TOOL_CALLS = 10;

const SCRIPTS: [query: string, ...replies: string[]][] = [
  [EXAMPLES.oneStop, "find(tractor)", "execute tractor_1"],
  [EXAMPLES.ambiguous, "find(barrel)", "clarify"],
  [EXAMPLES.absent, "find(canoe)", "reject"],
  [EXAMPLES.twoStops, "find(blue barrel)", "find(pump)", "execute barrel_2, pump_1"],
];

/** The rooms and kinds only: the objects themselves come from the tools. */
function overview(places: Places): string {
  const kinds = new Set(objectsOf(places).map((object) => bareWords(object.type).join(" ")));
  return `Rooms: ${roomsOf(places).map(placeText).join("; ")}\nKinds: ${[...kinds].join(", ")}\n\n`;
}

function workedExamples(): string[] {
  const tools = new MapTools(EXAMPLE_MAP, EXAMPLE_START);
  return SCRIPTS.flatMap(([query, ...replies], at) => [
    `${at === 0 ? overview(EXAMPLE_MAP.places) : ""}Instruction: ${query}`,
    ...replies.flatMap((reply) => [reply, tools.run(reply) ?? []].flat()),
  ]);
}

function turnGrammar(tools: ToolName[], mayAnswer: boolean, ids: string[]): string {
  const calls = tools
    .filter((tool) => tool === "find" || ids.length > 0)
    .map((tool) => `"${tool}(" ${TOOLS[tool].argumentRule} ")"`);
  return [`root ::= ${[...calls, ...(mayAnswer ? ["verdict"] : [])].join(" | ")}`, ...verdictRules(ids)].join(
    "\n",
  );
}

/** A planner that calls map tools, one a turn, until it answers. It can name only ids that it was shown. */
export function toolAgent(chat: Chat, toolNames: ToolName[], advice = ""): Decider {
  const system = [
    `You turn an instruction for a robot into stops on the latest map.${advice} First call tools, one a turn:`,
    ...toolNames.map((tool) => TOOLS[tool].help),
    PLAN_FORMAT,
  ].join("\n");
  const examples = workedExamples();

  return async ({ query, map, start }) => {
    const tools = new MapTools(map, start);
    const turns = [...examples, `${overview(map.places)}Instruction: ${query}`];
    const calls: string[] = [];
    for (;;) {
      // A model that repeats a call would go on repeating it, so it must then answer.
      const mayCall = calls.length < MAX_TOOL_CALLS && new Set(calls).size === calls.length;
      const ids = tools.shownIds();
      const grammar = turnGrammar(mayCall ? toolNames : [], calls.length > 0, ids);
      const reply = await chat({ system, turns: [...turns] }, grammar);
      const result = mayCall ? tools.run(reply) : undefined;
      if (result === undefined) return readVerdict(reply, ids);
      calls.push(reply);
      turns.push(reply, result);
    }
  };
}

/** Tool-Augmented LLM Planner Agent. */
export function taLlmpa(chat: Chat): Decider {
  return toolAgent(chat, ["find", "distance"]);
}
