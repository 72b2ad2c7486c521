import { decisionSettingsSchema } from "../../daemon/core/decision/decision-layer.ts";
import { quantile } from "../../daemon/evaluation/benchmark/figures.ts";
import { loadChatModel } from "../../daemon/evaluation/methods/chat.ts";
import type { Instruction } from "../../daemon/evaluation/methods/method.ts";
import { raSgf } from "../../daemon/evaluation/methods/ra-sgf.ts";
import { answerWith, checkedBaseModel } from "../../daemon/evaluation/methods/start-method.ts";
import { startAssessor } from "../../daemon/reader/model-assessor.ts";
import { kindCount, tenTimes } from "./decision-site.ts";

interface Timing {
  executed: boolean;
  ms: number;
  tokens: number;
  llamaMs?: number;
}

type Timer = (instruction: Instruction) => Promise<Timing>;

/** A median over fewer cases than this says little. */
const FEWEST_SHARED_CASES = 10;

const median = (timings: Timing[], key: "ms" | "tokens" = "ms"): number =>
  quantile(
    timings.map((timing) => timing[key]),
    0.5,
  );
const total = (timings: Timing[], key: "ms" | "llamaMs"): number =>
  timings.reduce((sum, timing) => sum + timing[key], 0);

function summary(timings: Timing[]): string {
  const timesMs = timings.map(({ ms }) => ms);
  const [middle, p95, longest] = [median(timings), quantile(timesMs, 0.95), Math.max(...timesMs)].map(
    Math.round,
  );
  return `median ${middle} ms, p95 ${p95} ms, longest ${longest} ms, median ${median(timings, "tokens")} tokens`;
}

async function timeEach(time: Timer, instructions: Instruction[]): Promise<Timing[]> {
  const timings: Timing[] = [];
  for (const instruction of instructions) timings.push(await time(instruction));
  return timings;
}

async function withOurs<Result>(use: (time: Timer) => Promise<Result>): Promise<Result> {
  const settings = decisionSettingsSchema.parse({});
  let spent = { tokens: 0, llamaMs: 0 };
  const assessor = startAssessor({
    threads: 1,
    onCost: ({ tokens, llamaMs }) => {
      spent = { tokens: spent.tokens + tokens, llamaMs: spent.llamaMs + llamaMs };
    },
  });
  try {
    const model = await assessor.settled();
    if (model.state === "failed") throw new Error(model.reason);
    console.log(`Reader: back end ${model.backend}, one thread`);
    return await use(async ({ query: text, map: { places, distances }, start }) => {
      spent = { tokens: 0, llamaMs: 0 };
      const { decision, ms } = await assessor.assess({ text, places, distances, start, settings });
      return { executed: decision === "execute", ms, ...spent };
    });
  } finally {
    await assessor.close();
  }
}

export async function benchSpeed(instructions: Instruction[]): Promise<void> {
  const timings = await withOurs((time) => timeEach(time, instructions));
  const share = (100 * total(timings, "llamaMs")) / total(timings, "ms");
  console.log(`${timings.length} decisions: ${summary(timings)}`);
  console.log(`Inside llama.cpp: ${share.toFixed(1)}% of the time (target: 90%)`);
}

function compare(label: string, ours: Timing[], theirs: Timing[]): void {
  console.log(`${label}, ${ours.length} cases:`);
  console.log(`  surefoot  ${summary(ours)}`);
  console.log(`  ra-sgf    ${summary(theirs)}`);
  console.log(
    `  RA-SGF takes ${(median(theirs) / median(ours)).toFixed(1)} times as long (target: at least 8)`,
  );
}

export async function benchVersus(instructions: Instruction[]): Promise<void> {
  const { file } = await checkedBaseModel(undefined);
  const all = await withOurs((time) => timeEach(time, instructions));
  const ours = all.filter(({ executed }) => executed);
  const executable = instructions.filter((_, at) => all[at].executed);
  if (ours.length === 0) throw new Error("Our method executed no case, so there is nothing to compare.");

  const model = await loadChatModel(file, 1);
  try {
    console.log(`RA-SGF: the untuned base, back end ${model.backend}, one thread, prompt prefixes cached`);
    const chats = [await model.openChat(), await model.openChat()] as const;
    const timerFor = (forcePlanner: boolean): Timer => {
      const answer = answerWith(raSgf(...chats, { forcePlanner }));
      return async (instruction) => {
        const tokensBefore = model.tokensEvaluated();
        const { decision, ms } = await answer(instruction);
        return { executed: decision === "execute", ms, tokens: model.tokensEvaluated() - tokensBefore };
      };
    };
    // Untimed: it fills both agents' caches with their prompts and the map.
    await timerFor(true)({ ...executable[0], query: "Hello." });

    const theirs = await timeEach(timerFor(false), executable);
    const both = (_: Timing, at: number): boolean => theirs[at].executed;
    const shared = ours.filter(both).length;
    if (shared > 0) compare("Cases that both execute", ours.filter(both), theirs.filter(both));
    if (shared >= Math.min(FEWEST_SHARED_CASES, ours.length)) return;
    console.log(
      `RA-SGF executes only ${shared} of the ${ours.length} cases that ours does: too few for a median.`,
    );
    compare("NOT AS PUBLISHED: planner forced to run", ours, await timeEach(timerFor(true), executable));
  } finally {
    await model.close();
  }
}

export async function benchScale(instructions: Instruction[]): Promise<void> {
  const maps = [...new Set(instructions.map(({ map }) => map))];
  const larger = new Map(maps.map((map) => [map, tenTimes(map)]));
  const [small, large]: Timing[][] = [[], []];
  // A model process for each, so that neither map gains from names that the other has cached.
  await withOurs((timeSmall) =>
    withOurs(async (timeLarge) => {
      // In turn, so that a change in the machine's load falls on both alike.
      for (const instruction of instructions) {
        small.push(await timeSmall(instruction));
        large.push(await timeLarge({ ...instruction, map: larger.get(instruction.map) }));
      }
    }),
  );
  for (const [map, timings] of [
    [maps[0], small],
    [larger.get(maps[0]), large],
  ] as const) {
    const size = `${map.document.objects.length} objects of ${kindCount(map)} kinds`;
    console.log(`${size}${maps.length > 1 ? " (the first map)" : ""}: ${summary(timings)}`);
  }
  console.log(
    `The median is ${(median(large) / median(small)).toFixed(2)} times as long (target: at most 1.5)`,
  );
  console.log(
    "The longest includes one-off work: the first unknown name has the model read each of the map's kinds.",
  );
}
