import { setImmediate as nextTurn } from "node:timers/promises";
import { loadLexicon } from "../../models/lexicon.ts";
import { defaultModelFile } from "../../models/manifest.ts";
import { ModelError } from "../../models/model-error.ts";
import { ModelProcess } from "../../models/model-process.ts";
import type { Cost, Gpu } from "../../models/process/protocol.ts";
import type { Assessment } from "../core/decision/assessment.ts";
import { tripProbabilityOf } from "../core/decision/judge.ts";
import { unknownNames } from "../core/decision/outcomes.ts";
import { spotRoundsAndNames } from "../core/grounding/rounds.ts";
import type { Evidence, MarkedWord, Tags } from "../core/language/evidence.ts";
import { plainWords } from "../core/language/names.ts";
import { readingsOf } from "../core/language/readings.ts";
import { splitWords } from "../core/language/words.ts";
import type { Places } from "../core/world/places.ts";
import type { Assessor, AssessRequest } from "./assessor.ts";
import { indexInTurns, indexOf, judgeUnread, reassess, worldOf } from "./reassess.ts";

export interface AssessorOptions {
  modelFile?: string | undefined;
  /** More threads than free cores is far slower than one, and motion needs a core of its own. */
  threads?: number | undefined;
  /** Without the GPU that is named here, the model fails to load. It never falls back on the CPU. */
  gpu?: Gpu | undefined;
  onFailure?: ((reason: string) => void) | undefined;
  onCost?: (cost: Cost) => void;
}

const GUESSES_KEPT = 2;

export function startAssessor(options: AssessorOptions = {}): Assessor {
  const { modelFile = defaultModelFile(), threads = 1, gpu, onFailure, onCost } = options;
  return assessorOn(new ModelProcess({ file: modelFile, threads, gpu, onFailure }), onCost);
}

export function assessorOn(model: ModelProcess, onCost?: (cost: Cost) => void): Assessor {
  loadLexicon();

  async function tag({ text, places, rounds }: AssessRequest): Promise<Tags | undefined> {
    const words = spotRoundsAndNames(splitWords(text), indexOf(places), rounds);
    const textOf = (said: MarkedWord[]): string => said.map(({ word }) => word).join("\n");
    const reply = await model.request({ type: "tag", words });
    if (reply.type === "too-long") return undefined;
    if (reply.type !== "tags" || textOf(reply.tags.words) !== textOf(words)) {
      throw new ModelError("The model's reply does not fit the instruction.");
    }
    onCost?.(reply.cost);
    return reply.tags;
  }

  async function guess(name: string, kinds: string[]): Promise<Evidence["guesses"]> {
    const reply = await model.request({ type: "match", name: plainWords(name).join(" "), kinds });
    if (reply.type !== "matches" || reply.probabilities.length !== kinds.length) {
      throw new ModelError("The model's reply does not fit the map's kinds.");
    }
    onCost?.(reply.cost);
    return reply.probabilities
      .map((probability, at) => ({ name, kind: kinds[at] as string, probability }))
      .sort((a, b) => b.probability - a.probability)
      .slice(0, GUESSES_KEPT);
  }

  async function gather(request: AssessRequest): Promise<Evidence> {
    const tags = await tag(request);
    const guesses: Evidence["guesses"] = [];
    if (!tags) return { guesses };
    const world = worldOf(request, tags);
    for (const name of tripProbabilityOf(tags, world) > 0.25 ? unknownNames(readingsOf(tags), world) : []) {
      guesses.push(...(await guess(name, world.finder.index.kinds)));
    }
    return { tags, guesses };
  }

  async function learnKinds(places: Places): Promise<void> {
    await indexInTurns(places);
    const { kinds } = indexOf(places);
    if ((await model.settled()).state !== "ready") return;
    // One a request, so that an instruction never waits for more than one.
    for (const name of kinds) await model.request({ type: "match", name, kinds: [] });
  }

  return {
    // A failure is reported through the model's state.
    prepare: (places) => void learnKinds(places).catch(() => {}),
    async assess(request: AssessRequest): Promise<Assessment> {
      const needsModel = !judgeUnread(request);
      if (needsModel) await Promise.all([model.settled(), indexInTurns(request.places)]);
      const startedMs = performance.now();
      const evidence = needsModel ? await gather(request) : { guesses: [] };
      // Both halves lay the readings on the map, and a lease may be due between them.
      if (needsModel) await nextTurn();
      const assessment = reassess(request, evidence);
      return { ...assessment, ms: performance.now() - startedMs };
    },
    model: () => model.state(),
    settled: () => model.settled(),
    close: () => model.close(),
  };
}
