import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { z } from "zod";
import { packageFile } from "../../platform/package-root.ts";
import { failed, ok, type Result } from "./finding.ts";

export interface Machine {
  platform: string;
  arch: string;
  /** Undefined with another C library, such as musl. */
  glibc: string | undefined;
  node: string;
}

const reportSchema = z.object({ header: z.object({ glibcVersionRuntime: z.string().optional() }) });

export function thisMachine(): Machine {
  const glibc = reportSchema.parse(process.report.getReport()).header.glibcVersionRuntime;
  return { platform: process.platform, arch: process.arch, glibc, node: process.versions.node };
}

function isAtLeast(version: string, least: string): boolean {
  return version.localeCompare(least, "en", { numeric: true }) >= 0;
}

export function checkSystem({ platform, arch, glibc }: Machine): Result {
  const detail = `${platform} on ${arch}, with ${glibc ? `glibc ${glibc}` : "no glibc"}`;
  const fits = platform === "linux" && ["x64", "arm64"].includes(arch) && isAtLeast(glibc ?? "0", "2.34");
  const fix =
    "Install a 64-bit Linux with glibc 2.34 or later: Raspberry Pi OS Bookworm (64-bit), or JetPack 6.";
  return fits ? ok(detail) : failed(detail, fix);
}

export function checkNode({ node }: Machine): Result {
  if (isAtLeast(node, "20")) return ok(`Node ${node}`);
  return failed(`Node ${node}`, "Install Node 20 or later, then install Surefoot again.");
}

/** What makes each imported `library` load its binary, which the import alone may not. */
export const NATIVE_MODULES: Record<string, string> = {
  "better-sqlite3": 'new library.default(":memory:").close()',
  serialport: "library.SerialPort.binding",
  "node-llama-cpp": 'library.getLlama({ gpu: false, build: "never", skipDownload: true })',
};

/** In a process of its own, because a binary for another processor kills whoever loads it. */
export async function checkNativeModule(name: string, root = packageFile(".")): Promise<Result> {
  const script = `import(${JSON.stringify(name)})
    .then((library) => ${NATIVE_MODULES[name]})
    .then(() => process.exit(0), (error) => { console.log(error.message); process.exit(1); })`;
  try {
    const options = { cwd: root, timeout: 120_000 };
    await promisify(execFile)(process.execPath, ["--eval", script], options);
    return ok("loads");
  } catch (error) {
    const { stdout, signal } = error as { stdout?: string; signal?: string };
    const cause = stdout?.trim().split("\n").slice(0, 4).join(" ") || `its process ended (${signal})`;
    const fix = `Run \`npm rebuild ${name}\` in ${root}, or install Surefoot again with this Node.`;
    return failed(`does not load: ${cause}`, fix);
  }
}
