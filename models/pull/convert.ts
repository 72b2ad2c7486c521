import { readFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { modelsPath } from "../manifest.ts";
import { type GgufTensor, type GgufValue, writeGguf } from "./gguf.ts";
import { Safetensors } from "./safetensors.ts";

const configSchema = z.object({
  hidden_size: z.int(),
  intermediate_size: z.int(),
  num_attention_heads: z.int(),
  num_key_value_heads: z.int(),
  num_hidden_layers: z.int(),
  max_position_embeddings: z.int(),
  rms_norm_eps: z.number(),
  rope_theta: z.number(),
  bos_token_id: z.int(),
  eos_token_id: z.int(),
});
const tokenizerSchema = z.object({
  added_tokens: z.array(z.object({ id: z.int() })),
  model: z.object({ vocab: z.record(z.string(), z.int()), merges: z.array(z.string()) }),
});

const LAYER_TENSORS = {
  attn_norm: "input_layernorm",
  attn_q: "self_attn.q_proj",
  attn_k: "self_attn.k_proj",
  attn_v: "self_attn.v_proj",
  attn_output: "self_attn.o_proj",
  ffn_norm: "post_attention_layernorm",
  ffn_gate: "mlp.gate_proj",
  ffn_up: "mlp.up_proj",
  ffn_down: "mlp.down_proj",
};
const EMBEDDING = "model.embed_tokens.weight";
const TOKEN_TYPE = { normal: 1, control: 3 };
const FILE_TYPE_Q8_0 = 7;

export interface Conversion {
  /** Holds SmolLM2's files as the hub serves them. */
  sourceDir: string;
  /** With an adapter the result is the reader; without, the base model. */
  adapterFile: string | undefined;
  outputFile: string;
  onProgress(doneBytes: number, totalBytes: number): void;
}

export async function convert({ sourceDir, adapterFile, outputFile, onProgress }: Conversion): Promise<void> {
  const json = (name: string): unknown => JSON.parse(readFileSync(join(sourceDir, name), "utf8"));
  const config = configSchema.parse(json("config.json"));
  const tokenizer = tokenizerSchema.parse(json("tokenizer.json"));
  const { chat_template } = z.object({ chat_template: z.string() }).parse(json("tokenizer_config.json"));
  const base = new Safetensors(join(sourceDir, "model.safetensors"));
  const adapter = adapterFile === undefined ? undefined : new Safetensors(adapterFile);

  const tokens = Object.entries(tokenizer.model.vocab)
    .sort(([, a], [, b]) => a - b)
    .map(([token]) => token);
  const control = new Set(tokenizer.added_tokens.map((token) => token.id));
  const layerCount = adapter ? Number(adapter.metadata.layers) : config.num_hidden_layers;
  const headSize = config.hidden_size / config.num_attention_heads;
  // The reader sees only lower case, so tokens with capitals are free to carry its outputs.
  const headTokens = tokens
    .flatMap((token, id) => (/^[A-Z][a-z]{3,}$/.test(token) ? id : []))
    .slice(0, adapter?.shape("heads")[0] ?? 0);

  const tensor = (name: string, source: string, values: () => Float32Array): GgufTensor => ({
    name: `${name}.weight`,
    shape: base.shape(source),
    values,
  });
  const tensors = [
    tensor("token_embd", EMBEDDING, () => {
      const rows = base.values(EMBEDDING);
      const heads = adapter?.values("heads") ?? new Float32Array();
      const size = config.hidden_size;
      for (const [row, token] of headTokens.entries()) {
        rows.set(heads.subarray(row * size, (row + 1) * size), token * size);
      }
      const markers = adapter?.values("markers") ?? new Float32Array();
      for (const [row, token] of (adapter ? markerTokens() : []).entries()) {
        rows.set(markers.subarray(row * size, (row + 1) * size), token * size);
      }
      return rows;
    }),
    tensor("output_norm", "model.norm.weight", () => {
      const gains = base.values("model.norm.weight");
      return adapter ? gains.fill(1) : gains;
    }),
  ];
  for (let layer = 0; layer < layerCount; layer++) {
    for (const [name, part] of Object.entries(LAYER_TENSORS)) {
      const source = `model.layers.${layer}.${part}.weight`;
      const rotary = name === "attn_q" || name === "attn_k";
      tensors.push(
        tensor(`blk.${layer}.${name}`, source, () => {
          const weights = base.values(source);
          if (adapter?.has(`${source}.up`)) addLowRank(weights, adapter, source);
          return rotary ? interleaveHalves(weights, headSize, config.hidden_size) : weights;
        }),
      );
    }
  }

  const metadata: Record<string, GgufValue> = {
    "general.architecture": "llama",
    "general.name": adapter ? "Surefoot reader" : "SmolLM2-Instruct",
    "general.file_type": { u32: FILE_TYPE_Q8_0 },
    "general.quantization_version": { u32: 2 },
    "llama.block_count": { u32: layerCount },
    "llama.context_length": { u32: config.max_position_embeddings },
    "llama.embedding_length": { u32: config.hidden_size },
    "llama.feed_forward_length": { u32: config.intermediate_size },
    "llama.attention.head_count": { u32: config.num_attention_heads },
    "llama.attention.head_count_kv": { u32: config.num_key_value_heads },
    "llama.attention.layer_norm_rms_epsilon": { f32: config.rms_norm_eps },
    "llama.rope.freq_base": { f32: config.rope_theta },
    "llama.rope.dimension_count": { u32: headSize },
    "tokenizer.ggml.model": "gpt2",
    "tokenizer.ggml.pre": "smollm",
    "tokenizer.ggml.tokens": tokens,
    "tokenizer.ggml.token_type": Int32Array.from(tokens, (_, id) =>
      control.has(id) ? TOKEN_TYPE.control : TOKEN_TYPE.normal,
    ),
    "tokenizer.ggml.merges": tokenizer.model.merges,
    "tokenizer.ggml.bos_token_id": { u32: config.bos_token_id },
    "tokenizer.ggml.eos_token_id": { u32: config.eos_token_id },
    "tokenizer.ggml.add_bos_token": false,
    "tokenizer.chat_template": chat_template,
    ...(adapter && { "llama.attention.causal": false, "surefoot.head_tokens": Int32Array.from(headTokens) }),
  };
  await writeGguf(outputFile, metadata, tensors, onProgress);
}

/** Special tokens that the reader has no other use for. They mark the map's names in a sentence. */
function markerTokens(): number[] {
  const heads: unknown = JSON.parse(readFileSync(modelsPath("heads.json"), "utf8"));
  return z.object({ markerTokens: z.array(z.int()) }).parse(heads).markerTokens;
}

/** Plain sums in a fixed order, so that every machine builds the same bytes. */
function addLowRank(weights: Float32Array, adapter: Safetensors, name: string): void {
  const [up, down] = [adapter.values(`${name}.up`), adapter.values(`${name}.down`)];
  const [rank = 0, columns = 0] = adapter.shape(`${name}.down`);
  for (let row = 0; row * columns < weights.length; row++) {
    for (let column = 0; column < columns; column++) {
      let sum = weights[row * columns + column] as number;
      for (let k = 0; k < rank; k++)
        sum += (up[row * rank + k] as number) * (down[k * columns + column] as number);
      weights[row * columns + column] = sum;
    }
  }
}

/** llama.cpp rotates neighbouring rows of a head, where the hub's weights rotate its two halves. */
function interleaveHalves(weights: Float32Array, headSize: number, columns: number): Float32Array {
  const result = new Float32Array(weights.length);
  for (let row = 0; row * columns < weights.length; row++) {
    const within = row % headSize;
    const from = row - within + (within >> 1) + ((within % 2) * headSize) / 2;
    result.set(weights.subarray(from * columns, (from + 1) * columns), row * columns);
  }
  return result;
}
