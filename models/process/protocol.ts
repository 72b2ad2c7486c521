import { z } from "zod";
import { markedWordSchema, tagsSchema } from "../../daemon/core/language/evidence.ts";

export const requestSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("tag"), words: z.array(markedWordSchema).min(1) }),
  z.object({
    type: z.literal("match"),
    name: z.string().min(1),
    kinds: z.array(z.string().min(1)),
  }),
]);

/** What a request cost: tokens evaluated, and time spent waiting for llama.cpp. */
const costSchema = z.object({ tokens: z.int().min(0), llamaMs: z.number().min(0) });

export const replySchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("ready"), sha256: z.string(), backend: z.string() }),
  z.object({ type: z.literal("failed"), reason: z.string() }),
  z.object({ type: z.literal("too-long") }),
  z.object({ type: z.literal("tags"), tags: tagsSchema, cost: costSchema }),
  z.object({
    type: z.literal("matches"),
    probabilities: z.array(z.number().min(0).max(1)),
    cost: costSchema,
  }),
]);

/** False is the CPU. */
export type Gpu = "cuda" | false;
export type Request = z.infer<typeof requestSchema>;
export type Reply = z.infer<typeof replySchema>;
export type Cost = z.infer<typeof costSchema>;
