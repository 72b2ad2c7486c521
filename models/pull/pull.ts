import { mkdir, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { warn } from "../../daemon/platform/terminal.ts";
import { type ModelKind, modelsPath, readManifest } from "../manifest.ts";
import { ModelError } from "../model-error.ts";
import { faultOf } from "../verify.ts";
import { convert } from "./convert.ts";
import { download } from "./download.ts";

/** The commit that holds the manifest's sources, so that a later change to `main` breaks no release. */
const REVISIONS: Record<string, string> = {
  "HuggingFaceTB/SmolLM2-135M-Instruct": "12fd25f77366fa6b3b4b768ec3050bf629380bac",
};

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
  let revision = REVISIONS[repository] ?? "main";
  for (const [name, pin] of Object.entries(sources)) {
    const fetchFile = (): Promise<void> =>
      download(`${hub}/${repository}/resolve/${revision}/${name}`, join(sourceDir, name), pin, {
        onProgress: (doneBytes) => onProgress("downloading", earlierBytes + doneBytes, totalBytes),
        onRetry: (reason, waitS) => warn(`\nThe download broke off (${reason}). It goes on in ${waitS} s.`),
      });
    await fetchFile().catch((error) => {
      // Some mirrors serve only `main`. The hash holds either way.
      if (revision === "main") throw error;
      revision = "main";
      return fetchFile();
    });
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
