import { readFileSync } from "node:fs";
import { getLlama, type Llama, LlamaLogLevel } from "node-llama-cpp";

/** llama.cpp on the CPU, from the prebuilt binaries: nothing is built or downloaded at run time. */
export function startLlama(threads: number): Promise<Llama> {
  return getLlama({
    gpu: false,
    build: "never",
    skipDownload: true,
    maxThreads: threads,
    logLevel: LlamaLogLevel.error,
    logger: (_, message) => console.error(`llama.cpp: ${message.trim()}`),
  });
}

/** Names the CPU library that llama.cpp really loaded, such as `cpu-haswell` for AVX2. */
export function backendName(): string {
  try {
    return /libggml-(cpu[\w.-]*?)\.so/.exec(readFileSync("/proc/self/maps", "utf8"))?.[1] ?? "cpu";
  } catch {
    return "cpu";
  }
}
