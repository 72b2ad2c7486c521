import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { modelsPath } from "../../../models/manifest.ts";
import { circumstancesSchema } from "../../core/grounding/world.ts";
import { fingerprint } from "../../platform/fingerprint.ts";
import { messageOf } from "../../platform/input-error.ts";
import type { Method } from "../methods/method.ts";
import { type MethodName, type MethodOptions, startMethod } from "../methods/start-method.ts";
import { inputKey, type LabelledCase } from "./cases.ts";
import type { Answered } from "./figures.ts";
import { openResults, type ResultsFile } from "./results-file.ts";

export interface RunOptions extends MethodOptions {
  /** Answers are kept here as they come, and a later run goes on from them. */
  resultsFile?: string | undefined;
  onProgress?: (done: number, total: number) => void;
}

const CODE_THAT_ANSWERS = [
  "../methods",
  "../../reader",
  "../../core/language",
  "../../core/grounding",
  "../../core/decision",
  "../../core/planner",
  "../../core/world",
  "../../core/geometry",
  "../../../models/process",
];

/** The version number would not do: prompts and rules change between releases, just when they are measured. */
function codeFingerprint(): string {
  const folders = CODE_THAT_ANSWERS.map((path) => fileURLToPath(new URL(path, import.meta.url)));
  const files = [...folders, modelsPath("lexicon")].flatMap((folder) =>
    readdirSync(folder, { withFileTypes: true }).flatMap((entry) =>
      entry.isFile() ? join(folder, entry.name) : [],
    ),
  );
  return fingerprint([...files.sort(), modelsPath("heads.json")].map((file) => readFileSync(file, "utf8")));
}

async function answerRest(
  method: Method,
  cases: LabelledCase[],
  results: ResultsFile | undefined,
  onProgress: RunOptions["onProgress"],
): Promise<Answered[]> {
  const answered: Answered[] = [];
  for (const [at, labelled] of cases.entries()) {
    let answer = results?.earlier[at];
    if (!answer) {
      onProgress?.(at, cases.length);
      const { query, map, start } = labelled;
      const instruction = { query, map, start, ...circumstancesSchema.parse(labelled) };
      answer = await method.answer(instruction).catch((error: unknown) => {
        throw new Error(`Case ${labelled.id} got no answer. ${messageOf(error)}`, { cause: error });
      });
      results?.append(labelled.id, answer);
    }
    answered.push({ labelled, answer });
  }
  onProgress?.(cases.length, cases.length);
  return answered;
}

/** Puts every case to a method, which never sees the labels. */
export async function runCases(
  name: MethodName,
  cases: LabelledCase[],
  options: RunOptions = {},
): Promise<{ answered: Answered[]; modelId: string }> {
  const method = await startMethod(name, options);
  try {
    const results =
      options.resultsFile === undefined
        ? undefined
        : openResults(options.resultsFile, {
            method: name,
            model: method.modelId,
            cases: fingerprint(cases.map(inputKey)),
            settings: fingerprint(name === "surefoot" ? (options.settings ?? null) : null),
            code: codeFingerprint(),
          });
    return {
      answered: await answerRest(method, cases, results, options.onProgress),
      modelId: method.modelId,
    };
  } finally {
    await method.close();
  }
}
