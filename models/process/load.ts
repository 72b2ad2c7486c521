import { readFileSync } from "node:fs";
import { getLlama, type Llama, LlamaLogLevel } from "node-llama-cpp";
import type { Gpu } from "./protocol.ts";

function load(threads: number, gpu: Gpu): Promise<Llama> {
  return getLlama({
    gpu,
    build: "never",
    skipDownload: true,
    progressLogs: false,
    maxThreads: threads,
    logLevel: LlamaLogLevel.error,
    logger: (_, message) => console.error(`llama.cpp: ${message.trim()}`),
  });
}

function gpuError(cause: string): Error {
  return new Error(
    `model.gpu is cuda, but ${cause}. Build the back end as docs/guide/install.md shows, or remove model.gpu.`,
  );
}

/** llama.cpp from a binary that is already there: nothing is built or downloaded at run time. */
export async function startLlama(threads: number, gpu: Gpu = false): Promise<Llama> {
  if (!gpu) return load(threads, false);
  const llama = await load(threads, gpu).catch((error: Error) => {
    throw gpuError(`no CUDA build of llama.cpp could be loaded (${error.message})`);
  });
  // A CUDA build also loads on a machine with no GPU, and would then run on the CPU.
  if (llama.gpu === gpu && (await llama.getGpuDeviceNames()).length > 0) return llama;
  await llama.dispose();
  throw gpuError("llama.cpp finds no CUDA device");
}

/** Names what llama.cpp really loaded: `cuda (Orin)`, or a CPU library such as `cpu-haswell` for AVX2. */
export async function backendName(llama: Llama): Promise<string> {
  if (llama.gpu) return `${llama.gpu} (${(await llama.getGpuDeviceNames()).join(", ")})`;
  try {
    return /libggml-(cpu[\w.-]*?)\.so/.exec(readFileSync("/proc/self/maps", "utf8"))?.[1] ?? "cpu";
  } catch {
    return "cpu";
  }
}
