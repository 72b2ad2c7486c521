import { loadConfig } from "../config/config.ts";
import { type DecisionSettings, decisionSettingsSchema } from "../core/decision/decision-layer.ts";
import { type LabelledCase, readCases } from "../evaluation/benchmark/cases.ts";
import { caseProgress } from "../evaluation/benchmark/report.ts";
import type { RunOptions } from "../evaluation/benchmark/run-cases.ts";
import type { MethodName } from "../evaluation/methods/start-method.ts";
import { warn } from "../platform/terminal.ts";
import { fitOf } from "../site/site.ts";
import { JSON_OPTION, parseCount, type Values } from "./command.ts";

/** What `eval` and `calibrate` share. */
export const CASE_OPTIONS = {
  map: { value: "FILE", help: "the map for every case, in place of the cases' own" },
  config: { value: "FILE", help: "take the model, the thresholds and any missing map from this config" },
  model: { value: "FILE", help: "the model's file" },
  threads: { value: "N", help: "the model's threads; 1 by default" },
  results: { value: "FILE", help: "keep each answer in this file, and resume from it" },
  ...JSON_OPTION,
} as const;

export const CASES_NOTE =
  "CASES is TRUST-NAV's file, or JSON Lines of {id, query, map, start, category, decision, ground_truth}.";

export function prepareRun(
  method: MethodName,
  casesFile: string,
  options: Values<typeof CASE_OPTIONS>,
): { cases: LabelledCase[]; run: RunOptions & { settings: DecisionSettings } } {
  const config = options.config === undefined ? undefined : loadConfig(options.config);
  return {
    cases: readCases(casesFile, {
      forAll: options.map,
      whereMissing: config?.map,
      fit: config && fitOf(config),
      onSkipped: warn,
    }),
    run: {
      // The config names the tuned reader, which the paper's methods cannot use.
      modelFile: options.model ?? (method === "surefoot" ? config?.model.file : undefined),
      threads: options.threads === undefined ? config?.model.threads : parseCount("threads", options.threads),
      gpu: config?.model.gpu,
      settings: config?.decision ?? decisionSettingsSchema.parse({}),
      resultsFile: options.results,
      onProgress: caseProgress(method, process.stderr),
    },
  };
}
