import { defaultModelFile, readManifest } from "../../../models/manifest.ts";
import { ModelError } from "../../../models/model-error.ts";
import { faultOf, sha256Of } from "../../../models/verify.ts";
import { type DecisionSettings, decisionSettingsSchema } from "../../core/decision/decision-layer.ts";
import { whyUnreadable } from "../../core/language/words.ts";
import { placeLabel } from "../../core/world/places.ts";
import { InputError, messageOf } from "../../platform/input-error.ts";
import { type AssessorOptions, startAssessor } from "../../reader/model-assessor.ts";
import type { ChatModel } from "./chat.ts";
import type { Answer, Decider, Instruction, Method, Verdict } from "./method.ts";
import { raSgf } from "./ra-sgf.ts";
import { nsop, rbsgp } from "./rule-planners.ts";
import { sllmp } from "./sllmp.ts";
import { taLlmpa } from "./tool-agent.ts";

export const METHOD_NAMES = ["surefoot", "nsop", "rbsgp", "sllmp", "ta-llmpa", "ra-sgf"] as const;
export type MethodName = (typeof METHOD_NAMES)[number];

export interface MethodOptions extends AssessorOptions {
  /** For our method. The paper's keep the paper's. */
  settings?: DecisionSettings;
}

const RULE_METHODS = { nsop, rbsgp };

const MODEL_METHODS = {
  sllmp: async (model: ChatModel): Promise<Decider> => sllmp(await model.openChat()),
  "ta-llmpa": async (model: ChatModel): Promise<Decider> => taLlmpa(await model.openChat()),
  "ra-sgf": async (model: ChatModel): Promise<Decider> =>
    raSgf(await model.openChat(), await model.openChat()),
};

export function methodNamed(text = "surefoot"): MethodName {
  const name = METHOD_NAMES.find((known) => known === text.toLowerCase());
  if (name) return name;
  throw new InputError(`There is no method "${text}". Choose one of ${METHOD_NAMES.join(", ")}.`);
}

/** Resolves once the method's model, if it has one, has loaded. */
export async function startMethod(name: MethodName, options: MethodOptions = {}): Promise<Method> {
  if (name === "surefoot") return startOurs(options);
  if (name === "nsop" || name === "rbsgp") {
    if (options.modelFile !== undefined) throw new InputError(`${name} uses no model, so leave out --model.`);
    return { modelId: "none", answer: answerWith(RULE_METHODS[name]), close: async () => {} };
  }
  const { file, sha256 } = await checkedBaseModel(options.modelFile);
  // Imported late: the other methods need no native code in this process.
  const { loadChatModel } = await import("./chat.ts");
  const model = await loadChatModel(file, options.threads, options.gpu);
  return { modelId: sha256, answer: answerWith(await MODEL_METHODS[name](model)), close: model.close };
}

export async function checkedBaseModel(given: string | undefined): Promise<{ file: string; sha256: string }> {
  if (given !== undefined) {
    const sha256 = await sha256Of(given).catch((error: unknown) => {
      throw new InputError(`Cannot read the model ${given}: ${messageOf(error)}.`);
    });
    return { file: given, sha256 };
  }
  const [file, pin] = [defaultModelFile("base"), readManifest().built.base];
  const fault = await faultOf(file, pin);
  if (fault) throw new ModelError(`The base model ${file} ${fault}. Run \`surefoot model pull --base\`.`);
  return { file, sha256: pin.sha256 };
}

async function startOurs(options: MethodOptions): Promise<Method> {
  const { settings = decisionSettingsSchema.parse({}) } = options;
  const assessor = startAssessor(options);
  const model = await assessor.settled();
  if (model.state !== "ready") {
    await assessor.close();
    throw new ModelError(model.state === "failed" ? model.reason : "The model did not load.");
  }
  return {
    modelId: model.sha256,
    answer: ({ query, map: { places, distances }, ...given }) =>
      assessor.assess({ ...given, text: query, places, distances, settings, nowMs: Date.now() }),
    close: () => assessor.close(),
  };
}

function textFor({ decision, plan }: Verdict, { map }: Instruction): string {
  if (decision === "clarify") return "Please say more exactly where to go.";
  if (decision === "reject") return "That does not fit the map.";
  return `Going to ${plan.map((id) => placeLabel(map.places, id)).join(", then ")}.`;
}

export function answerWith(decider: Decider): Method["answer"] {
  return async (instruction): Promise<Answer> => {
    const startedMs = performance.now();
    const unreadable = whyUnreadable(instruction.query);
    const verdict: Verdict = unreadable ? { decision: "reject", plan: [] } : await decider(instruction);
    const answer = unreadable ?? textFor(verdict, instruction);
    return { ...verdict, answer, ms: performance.now() - startedMs };
  };
}
