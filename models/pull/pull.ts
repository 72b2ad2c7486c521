import { mkdir, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { type ModelKind, modelsPath, readManifest } from "../manifest.ts";
import { ModelError } from "../model-error.ts";
import { faultOf } from "../verify.ts";
import { convert } from "./convert.ts";
import { download } from "./download.ts";

export interface PullOptions {
  file: string;
  kind?: ModelKind;
  onProgress(stage: string, doneBytes: number, totalBytes: number): void;
}

export function adapterFileOf(kind: ModelKind): string | undefined {
  return kind === "reader" ? modelsPath("adapter", "reader.safetensors") : undefined;
}

/** Downloads the base weights and builds the GGUF from them. The sources stay, for the next release's adapter. */
export async function pullModel({ file, kind = "reader", onProgress }: PullOptions): Promise<void> {
  const { repository, sources, built } = readManifest();
  if (!(await faultOf(file, built[kind]))) return;

  const sourceDir = join(dirname(file), repository.replace("/", "--"));
  await mkdir(sourceDir, { recursive: true });
  const hub = (process.env.HF_ENDPOINT || "https://huggingface.co").replace(/\/$/, "");
  const totalBytes = Object.values(sources).reduce((sum, pin) => sum + pin.bytes, 0);
  let earlierBytes = 0;
  for (const [name, pin] of Object.entries(sources)) {
    await download(`${hub}/${repository}/resolve/main/${name}`, join(sourceDir, name), pin, (doneBytes) =>
      onProgress("downloading", earlierBytes + doneBytes, totalBytes),
    );
    earlierBytes += pin.bytes;
  }

  const outputFile = `${file}.${process.pid}.partial`;
  try {
    await convert({
      sourceDir,
      adapterFile: adapterFileOf(kind),
      outputFile,
      onProgress: (doneBytes, allBytes) => onProgress("converting", doneBytes, allBytes),
    });
    const fault = await faultOf(outputFile, built[kind]);
    if (fault)
      throw new ModelError(`The converted model ${fault}: the adapter is damaged. Reinstall Surefoot.`);
    await rename(outputFile, file);
  } finally {
    await rm(outputFile, { force: true });
  }
}
