import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { z } from "zod";
import { packageFile } from "../daemon/platform/package-root.ts";

const pinSchema = z.object({ bytes: z.int().positive(), sha256: z.string().length(64) });

const manifestSchema = z.object({
  repository: z.string(),
  sources: z.object({
    "config.json": pinSchema,
    "tokenizer.json": pinSchema,
    "tokenizer_config.json": pinSchema,
    "model.safetensors": pinSchema,
  }),
  built: z.object({ reader: pinSchema, base: pinSchema }),
});

export type Pin = z.infer<typeof pinSchema>;
export type Manifest = z.infer<typeof manifestSchema>;
export type SourceName = keyof Manifest["sources"];
/** The tuned reader, or the untuned base that the paper's methods run on. */
export type ModelKind = keyof Manifest["built"];

export function modelsPath(...parts: string[]): string {
  return join(packageFile("models"), ...parts);
}

export function readManifest(): Manifest {
  return manifestSchema.parse(JSON.parse(readFileSync(modelsPath("manifest.json"), "utf8")));
}

/** An installed release holds its own model. In the cache, the hash in the name keeps releases apart. */
export function defaultModelFile(kind: ModelKind = "reader"): string {
  if (existsSync(modelsPath(`${kind}.gguf`))) return modelsPath(`${kind}.gguf`);
  const cache = process.env.XDG_CACHE_HOME || join(homedir(), ".cache");
  return join(cache, "surefoot", `${kind}-${readManifest().built[kind].sha256.slice(0, 12)}.gguf`);
}
