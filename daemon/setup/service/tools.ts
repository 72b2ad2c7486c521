import { spawnSync } from "node:child_process";

/** Runs a program of the system's, and gives its output. A failure is thrown in that program's own words. */
export function runTool(program: string, ...args: string[]): string {
  const { error, status, signal, stdout, stderr } = spawnSync(program, args, { encoding: "utf8" });
  if (error) throw new Error(`Cannot run ${program}: ${error.message}.`);
  if (status === 0) return stdout;
  throw new Error(`\`${[program, ...args].join(" ")}\` failed: ${stderr.trim() || (signal ?? status)}`);
}
