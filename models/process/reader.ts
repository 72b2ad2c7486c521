import { readFileSync } from "node:fs";
import {
  type ControlledEvaluateInputItem,
  type Llama,
  type LlamaContextSequence,
  type LlamaModel,
  type Token,
  TokenBias,
} from "node-llama-cpp";
import { z } from "zod";
import { type MarkedWord, type Tags, tagsSchema } from "../../daemon/core/language/evidence.ts";
import { modelsPath } from "../manifest.ts";
import type { Cost } from "./protocol.ts";

const labels = z.array(z.string());
const HEADS = z
  .object({
    roles: labels,
    links: labels,
    acts: labels,
    way: labels,
    slow: labels,
    vectorSize: z.int(),
    noMatchCosine: z.number(),
    cosineScale: z.number(),
  })
  .parse(JSON.parse(readFileSync(modelsPath("heads.json"), "utf8")));
const TAG_HEADS = ["roles", "links", "acts", "way", "slow"] as const;

const [START, END] = [1, 2] as [Token, Token];
const CONTEXT_TOKENS = 2048;
const PLAIN_NAME = /^(?!(dr|doctor|mrs?|ms|prof) )[a-z']+( [a-z0-9']+)?$/;
const MAX_NAME_TOKENS = 32;
const MAX_CACHED_VECTORS = 10_000;
// The bias lifts the head tokens above all others. The temperature keeps the least likely from rounding to zero.
const HEAD_BIAS = 1000;
const TEMPERATURE = 8;
/** Training smooths its labels, which leaves about this much on every wrong one. */
const SMOOTHING_FLOOR = 0.005;

/** In use, a name that nobody listed is far likelier to be absent than it is in training. */
const NO_MATCH_MARGIN = 0.18;

/** Runs the tuned model. It generates nothing: it only gives probabilities for tags on the words given. */
export class Reader {
  #cost: Cost = { tokens: 0, llamaMs: 0 };
  readonly #vectors = new Map<string, number[]>();
  readonly #model: LlamaModel;
  readonly #sequence: LlamaContextSequence;
  readonly #headTokens: Token[];
  readonly #bias: TokenBias;

  private constructor(model: LlamaModel, sequence: LlamaContextSequence) {
    this.#model = model;
    this.#sequence = sequence;
    const metadata = z.object({ surefoot: z.object({ head_tokens: z.array(z.int()) }) });
    this.#headTokens = metadata.parse(model.fileInfo.metadata).surefoot.head_tokens as Token[];
    this.#bias = new TokenBias(model.tokenizer).set(this.#headTokens, { logit: HEAD_BIAS });
  }

  static async load(llama: Llama, file: string, threads: number): Promise<Reader> {
    // Left to choose, llama.cpp keeps layers on the CPU when the GPU is short of memory.
    const model = await llama.loadModel({ modelPath: file, gpuLayers: llama.gpu ? "max" : 0 });
    const context = await model.createContext({ contextSize: CONTEXT_TOKENS, batchSize: 128, threads });
    return new Reader(model, context.getSequence());
  }

  /** The cost since this was last called. */
  takeCost(): Cost {
    const cost = this.#cost;
    this.#cost = { tokens: 0, llamaMs: 0 };
    return cost;
  }

  /** Undefined where the words do not fit the context, which would silently drop their start. */
  async tag(words: MarkedWord[]): Promise<Tags | undefined> {
    const shown = words.map(shownAs);
    const commas = words.map((_, at) => (lacksComma(words, at) ? [","] : []));
    const pieces = shown
      .flatMap((parts, at) => [...(commas[at] ?? []), ...parts])
      .map((word) => this.#tokenize(word));
    const body = pieces.flat();
    // The words are fed twice, so that each tag is read with the whole sentence in view.
    const tokens = [START, ...body, END, ...body, END];
    if (tokens.length >= CONTEXT_TOKENS) return undefined;
    let position = body.length + 1;
    const wordEnds = pieces.map((piece) => {
      position += piece.length;
      return position;
    });
    const outputs = (await this.#logitsAt(tokens, [...wordEnds, tokens.length - 1])).map(splitHeads);
    const last = outputs.at(-1);
    let end = 0;
    return tagsSchema.parse({
      // A name's first word says how it is linked, and its last what it is.
      words: words.map((word, at) => {
        end += commas[at]?.length ?? 0;
        const links = outputs[end]?.links;
        end += shown[at]?.length ?? 0;
        return { ...word, common: pieces[end - 1]?.length === 1, roles: outputs[end - 1]?.roles, links };
      }),
      acts: last?.acts,
      way: last?.way?.yes ?? 0,
      slow: last?.slow?.yes ?? 0,
    });
  }

  /** The probability that the name means each of the kinds. What is left to 1 is "none of them". */
  async match(name: string, kinds: string[]): Promise<number[]> {
    const wanted = await this.#vectorOf(name);
    const logits: number[] = [];
    for (const kind of kinds) {
      const cosine = dot(wanted, await this.#vectorOf(kind));
      logits.push((cosine - HEADS.noMatchCosine - NO_MATCH_MARGIN) * HEADS.cosineScale);
    }
    return softmax([...logits, 0]).slice(0, -1);
  }

  async #vectorOf(name: string): Promise<number[]> {
    const cached = this.#vectors.get(name);
    if (cached) return cached;
    const body = name
      .split(" ")
      .flatMap((word) => this.#tokenize(word))
      .slice(-MAX_NAME_TOKENS);
    const outputs = await this.#logitsAt(
      [END, ...body],
      body.map((_, at) => at + 1),
    );
    const sum = outputs
      .map((logits) => logits.slice(-HEADS.vectorSize))
      .reduce((total, logits) => total.map((value, at) => value + (logits[at] as number)));
    const mean = sum.reduce((total, value) => total + value) / sum.length;
    const centred = sum.map((value) => value - mean);
    const length = Math.sqrt(dot(centred, centred));
    if (this.#vectors.size >= MAX_CACHED_VECTORS) this.#vectors.clear();
    const vector = centred.map((value) => value / length);
    this.#vectors.set(name, vector);
    return vector;
  }

  /** Special tokens are not parsed, so the template's own markers in a sentence stay text. */
  #tokenize(word: string): Token[] {
    return this.#model.tokenize(/^[\p{L}\p{N}]/u.test(word) ? ` ${word}` : word, false);
  }

  /** The heads' logits at each position, up to an added constant. */
  async #logitsAt(tokens: Token[], positions: number[]): Promise<number[][]> {
    const options = {
      temperature: TEMPERATURE,
      topK: this.#headTokens.length,
      topP: 1,
      tokenBias: this.#bias,
    };
    const wanted = new Set(positions);
    const input = tokens.map(
      (token, at): ControlledEvaluateInputItem =>
        wanted.has(at) ? [token, { generateNext: { probabilities: true, options } }] : token,
    );
    const startedMs = performance.now();
    await this.#sequence.clearHistory();
    const outputs = await this.#sequence.controlledEvaluate(input);
    this.#cost.llamaMs += performance.now() - startedMs;
    this.#cost.tokens += tokens.length;
    return positions.map((at) =>
      this.#headTokens.map(
        (token) => TEMPERATURE * Math.log(outputs[at]?.next.probabilities?.get(token) ?? Number.NaN),
      ),
    );
  }
}

/** The model would take an awkward name apart, so it is shown a plain one in its place. */
function shownAs({ word, named }: MarkedWord): string[] {
  if (!named || PLAIN_NAME.test(word)) return word.split(" ");
  return [named === "room" ? "kitchen" : "table"];
}

/** Dictation leaves out a list's commas, and the model loses its way in one without them. */
function lacksComma(words: MarkedWord[], at: number): boolean {
  const isName = (offset: number): boolean => words[at + offset]?.named !== undefined;
  if (words[at]?.word === "the") return isName(-1) && isName(1);
  // Two names may describe one place, as "kitchen sink" does, but hardly three.
  const isRoomOfIt = words[at - 1]?.named === "room" && words[at]?.named === "thing";
  return isName(-1) && isName(0) && (isName(-2) || isName(1)) && !isRoomOfIt;
}

function splitHeads(logits: number[]): Record<string, Record<string, number>> {
  const rest = [...logits];
  return Object.fromEntries(
    TAG_HEADS.map((head) => {
      const shares = softmax(rest.splice(0, HEADS[head].length)).map((share) =>
        share < SMOOTHING_FLOOR ? 0 : share,
      );
      const total = shares.reduce((sum, share) => sum + share);
      const entries = HEADS[head].map((label, at) => [
        label,
        Number(((shares[at] as number) / total).toFixed(4)),
      ]);
      return [head, Object.fromEntries(entries.filter(([, share]) => share !== 0))];
    }),
  );
}

function softmax(logits: number[]): number[] {
  const largest = Math.max(...logits);
  const weights = logits.map((logit) => Math.exp(logit - largest));
  const total = weights.reduce((sum, weight) => sum + weight);
  return weights.map((weight) => weight / total);
}

function dot(a: number[], b: number[]): number {
  return a.reduce((sum, value, at) => sum + value * (b[at] as number), 0);
}
