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
    sentence: z.record(z.string(), labels),
    markerTokens: z.array(z.int()),
    vectorSize: z.int(),
    noMatchCosine: z.number(),
    cosineScale: z.number(),
  })
  .parse(JSON.parse(readFileSync(modelsPath("heads.json"), "utf8")));
const TAG_HEADS = Object.entries({ roles: HEADS.roles, links: HEADS.links, ...HEADS.sentence });

const [START, END] = [1, 2] as [Token, Token];
/** Every token attends to every other, so a sentence must fit in one batch. */
const CONTEXT_TOKENS = 512;
const MOST_SHOWN_WORDS = 2;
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
    const context = await model.createContext({
      contextSize: CONTEXT_TOKENS,
      batchSize: CONTEXT_TOKENS,
      threads,
    });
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
    const pieces = words.map((word) => this.#tokensOf(word));
    const tokens = [START, ...pieces.flat(), END];
    if (tokens.length >= CONTEXT_TOKENS) return undefined;
    let position = 0;
    const wordEnds = pieces.map((piece) => {
      position += piece.length;
      return position;
    });
    const outputs = (await this.#logitsAt(tokens, [...wordEnds, tokens.length - 1])).map(splitHeads);
    const last = outputs.at(-1);
    return tagsSchema.parse({
      words: words.map((word, at) => ({
        ...word,
        common: pieces[at]?.length === (word.named ? 2 : 1),
        roles: outputs[at]?.roles,
        links: outputs[at]?.links,
      })),
      acts: last?.acts,
      way: last?.way?.way ?? 0,
      slow: last?.slow?.slow ?? 0,
      fetch: last?.fetch?.fetch ?? 0,
      urgent: last?.urgent?.urgent ?? 0,
      when: last?.when,
      follows: last?.follows,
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

  /**
   * A name from the map ends in a marker that says how many words it has, and a long one is only the marker.
   * ../training/words.py is the twin of this.
   */
  #tokensOf({ word, named }: MarkedWord): Token[] {
    if (!named) return this.#tokenize(word);
    const parts = word.split(" ");
    const shown = parts.length <= MOST_SHOWN_WORDS ? parts : [];
    const marker = HEADS.markerTokens[2 * shown.length + Number(named === "room")] as Token;
    return [...shown.flatMap((part) => this.#tokenize(part)), marker];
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

function splitHeads(logits: number[]): Record<string, Record<string, number>> {
  const rest = [...logits];
  return Object.fromEntries(
    TAG_HEADS.map(([head, names]) => {
      const shares = softmax(rest.splice(0, names.length)).map((share) =>
        share < SMOOTHING_FLOOR ? 0 : share,
      );
      const total = shares.reduce((sum, share) => sum + share);
      const entries = names.map((label, at) => [label, Number(((shares[at] as number) / total).toFixed(4))]);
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
