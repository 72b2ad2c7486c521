import { readdirSync, readFileSync } from "node:fs";
import type { Instruction } from "../../daemon/evaluation/methods/method.ts";
import { installation } from "../support/built-daemon.ts";

// With these the texts differ, so that anything kept for each text would show as growth.
const OPENERS = ["", "Robot: ", "Right. ", "Okay, ", "Hello. ", "Now: ", "Listen. "];
const CLOSERS = ["", " Thanks.", " Cheers.", " Thank you.", " Ta.", " Much obliged."];
const SAMPLES = 10;

function statusField(pid: number | string, name: string): number {
  try {
    return Number(
      new RegExp(`^${name}:\\s+(\\d+)`, "m").exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1],
    );
  } catch {
    return Number.NaN;
  }
}

function childrenOf(pid: number): number[] {
  return readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name) && statusField(name, "PPid") === pid)
    .map(Number);
}

function nthText(instructions: Instruction[], nth: number): string {
  const round = Math.floor(nth / instructions.length);
  const closer = CLOSERS[Math.floor(round / OPENERS.length) % CLOSERS.length];
  return `${OPENERS[round % OPENERS.length]}${instructions[nth % instructions.length].query}${closer}`;
}

async function measure(daemon, instructions: Instruction[], count: number): Promise<void> {
  const { api, child, status } = daemon;
  const { model } = await status();
  if (model.state !== "ready") throw new Error(model.reason);
  const childRunning = (name: string) =>
    childrenOf(child.pid).find((pid) => readFileSync(`/proc/${pid}/cmdline`, "utf8").includes(name));
  const pids = [child.pid, model.pid, ...["motion/main", "planning/main", "reads the map"].map(childRunning)];
  const row = (cells: unknown[]): void =>
    console.log(cells.map((cell) => String(cell).padStart(13)).join(""));
  const totalsMb: number[] = [];
  const sample = (done: number): void => {
    const sizesMb = pids.map((pid) => (statusField(pid, "VmRSS") * 1024) / 1e6);
    if (sizesMb.some(Number.isNaN)) throw new Error("One of the daemon's processes has gone.");
    totalsMb.push(sizesMb.reduce((sum, size) => sum + size));
    row([done, ...[...sizesMb, totalsMb.at(-1)].map((size) => size.toFixed(1))]);
  };

  console.log(`Resident MB, back end ${model.backend}. Each trip is approved, started and cancelled.`);
  row(["Instructions", "Supervisor", "Model", "Motion", "Planning", "Map reader", "Total"]);
  sample(0);
  const outcomes: Record<string, number> = {};
  for (let done = 1; done <= count; done++) {
    if ((await status()).state === "disarmed") await api.call("arm", {});
    const { outcome, answer } = await api.call("ask", {
      text: nthText(instructions, done - 1),
      approve: true,
    });
    if (outcome === "failed") throw new Error(`Instruction ${done} failed: ${answer}`);
    outcomes[outcome] = (outcomes[outcome] ?? 0) + 1;
    await api.call("cancel", {});
    if (done % Math.ceil(count / SAMPLES) === 0 || done === count) sample(done);
  }
  const growthMb = (from: number): string => (totalsMb.at(-1) - totalsMb[from]).toFixed(1);
  console.log(`Outcomes: ${JSON.stringify(outcomes)}`);
  console.log(`Highest total: ${Math.max(...totalsMb).toFixed(0)} MB (target: under 1,000)`);
  console.log(
    `Growth: ${growthMb(0)} MB in all, ${growthMb(Math.floor(totalsMb.length / 2))} MB in the second half`,
  );
}

/** Runs the built daemon on a simulated robot, on the first instruction's map. */
export async function benchMemory(instructions: Instruction[], count: number): Promise<void> {
  const [{ map, start }] = instructions;
  const cleanups: (() => unknown)[] = [];
  try {
    const config = { map: "site.json", driver: { kind: "simulator", start }, model: { threads: 1 } };
    const site = await installation({ after: (cleanup) => cleanups.push(cleanup) }, { config, model: true });
    site.write(config.map, JSON.stringify(map.document));
    await measure(await site.start(), instructions, count);
  } finally {
    for (const cleanup of cleanups) await cleanup();
  }
}
