import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const BINARIES = "@node-llama-cpp/linux-x64";

const moduleUrl = (source: string): string => `data:text/javascript,${encodeURIComponent(source)}`;

/**
 * Runs this program again with llama.cpp held to AVX2. It always takes the best CPU library in its folder and
 * has no switch, so every process is pointed at a copy of that folder with only the one library in it.
 */
export async function rerunOnAvx2(args: string[]): Promise<number> {
  if (process.platform !== "linux" || process.arch !== "x64") throw new Error("--avx2 needs Linux on x64.");
  const installed = (await import(BINARIES)).getBinsDir();
  const binsDir = mkdtempSync(join(tmpdir(), "surefoot-avx2-"));
  try {
    cpSync(installed.binsDir, binsDir, {
      recursive: true,
      filter: (path) => !/libggml-cpu-(?!haswell)/.test(path),
    });
    const standIn = moduleUrl(
      `export const getBinsDir = () => (${JSON.stringify({ ...installed, binsDir })});`,
    );
    const hook = moduleUrl(
      `export const resolve = (name, context, next) =>
        name === "${BINARIES}" ? { url: ${JSON.stringify(standIn)}, shortCircuit: true } : next(name, context);`,
    );
    const preload = moduleUrl(`import { register } from "node:module"; register(${JSON.stringify(hook)});`);
    const env = { ...process.env, NODE_OPTIONS: `${process.env.NODE_OPTIONS ?? ""} --import=${preload}` };
    const argv = [...process.execArgv, process.argv[1], ...args];
    return spawnSync(process.execPath, argv, { env, stdio: "inherit" }).status ?? 1;
  } finally {
    rmSync(binsDir, { recursive: true });
  }
}
