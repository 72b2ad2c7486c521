// What Linux says of this process and its children.
import { readdirSync, readFileSync } from "node:fs";

/** Linux reports processor time in these, whatever its own tick is. */
const CLOCK_TICKS_PER_S = 100;

/** Empty once the process has ended. */
function procFile(pid: number, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, "utf8");
  } catch {
    return "";
  }
}

/** The fields after its name, which may hold spaces. */
function statOf(pid: number): number[] {
  const stat = procFile(pid, "stat");
  return stat
    .slice(stat.lastIndexOf(")") + 2)
    .split(" ")
    .map(Number);
}

export function childPids(): number[] {
  return readdirSync("/proc")
    .map(Number)
    .filter((pid) => pid > 0 && statOf(pid)[1] === process.pid);
}

export function commandOf(pid: number): string {
  return procFile(pid, "cmdline");
}

export function processorTimeS(pid: number): number {
  const [user = Number.NaN, system = Number.NaN] = statOf(pid).slice(11);
  return (user + system) / CLOCK_TICKS_PER_S;
}

/** Resident memory. What comes from files, such as Node itself, is counted as the largest process's, since they share it. */
export function memoryMb(pids: number[]): number {
  const statuses = pids.map((pid) => procFile(pid, "status"));
  const sizesKb = (field: string): number[] =>
    statuses.map((status) => Number(new RegExp(`^${field}:\\s+(\\d+)`, "m").exec(status)?.[1] ?? 0));
  return (sizesKb("RssAnon").reduce((sum, size) => sum + size, 0) + Math.max(...sizesKb("RssFile"))) / 1024;
}
