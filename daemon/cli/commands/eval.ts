import { confidenceReport } from "../../evaluation/benchmark/confidence.ts";
import { figuresOf, mark } from "../../evaluation/benchmark/figures.ts";
import { confidenceLines, figureLines } from "../../evaluation/benchmark/report.ts";
import { runCases } from "../../evaluation/benchmark/run-cases.ts";
import { METHOD_NAMES, methodNamed } from "../../evaluation/methods/start-method.ts";
import { print, printJson, warn } from "../../platform/terminal.ts";
import { CASE_OPTIONS, CASES_NOTE, prepareRun } from "../case-options.ts";
import { defineCommand, EXIT } from "../command.ts";

export const command = defineCommand({
  operands: "CASES",
  count: [1, 1],
  options: {
    method: { value: "NAME", help: `one of ${METHOD_NAMES.join(", ")}; the first by default` },
    misses: { help: "list the cases that were not fully right, on standard error" },
    ...CASE_OPTIONS,
  },
  notes: [CASES_NOTE],
  example: "surefoot eval cases.jsonl --method ra-sgf --results ra-sgf.jsonl",
  async run(options, [file = ""]) {
    const method = methodNamed(options.method);
    const { cases, run } = prepareRun(method, file, options);
    const { answered, modelId } = await runCases(method, cases, run);
    for (const { labelled, answer } of options.misses ? answered : []) {
      const { right, wrongMove } = mark(labelled, answer);
      if (right) continue;
      warn(`${wrongMove ? "Wrong move" : "Miss"} ${labelled.id}: ${labelled.query}`);
      warn(`  wanted ${labelled.decision} [${labelled.plans[0]}], got ${answer.decision} [${answer.plan}]`);
    }

    const figures = figuresOf(answered);
    const confidence = method === "surefoot" ? confidenceReport(answered, run.settings) : undefined;
    if (options.json) printJson({ method, model: modelId, ...figures, ...confidence });
    else {
      print(`${method} on ${figures.cases} cases`, ...figureLines(figures));
      if (confidence) print(...confidenceLines(confidence));
    }
    return EXIT.done;
  },
});
