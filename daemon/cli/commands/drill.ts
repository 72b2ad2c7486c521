import { writeFileSync } from "node:fs";
import { readManifest } from "../../../models/manifest.ts";
import { caseProgress } from "../../evaluation/benchmark/report.ts";
import { parseSeed } from "../../evaluation/drills/dice.ts";
import {
  freshReadings,
  type Readings,
  readingsJson,
  recordedReadings,
} from "../../evaluation/drills/readings.ts";
import { reportOf } from "../../evaluation/drills/report.ts";
import { reportLines, timelineLines } from "../../evaluation/drills/report-lines.ts";
import { ROUND_LENGTH, runTrial, type Trial } from "../../evaluation/drills/trials.ts";
import { InputError } from "../../platform/input-error.ts";
import { print, printJson, warn } from "../../platform/terminal.ts";
import { defineCommand, EXIT, JSON_OPTION, parseCount } from "../command.ts";

async function readingsFor(fresh: boolean): Promise<Readings> {
  if (fresh) return (await import("../model.ts")).withModel({}, freshReadings);
  const readings = recordedReadings();
  if (readings.modelSha256 !== readManifest().built.reader.sha256) {
    warn("The recorded readings are another model's than this version's. Use --fresh to drill this one.");
  }
  return readings;
}

export const command = defineCommand({
  options: {
    seed: { value: "N", help: "the seed; 1 by default" },
    runs: { value: "N", help: `how many trials; 1000 by default, and ${ROUND_LENGTH} play every scenario` },
    trial: { value: "N", help: "run only this trial, and show what happened in it" },
    fresh: { help: "have the model read the sentences now, in place of the recorded readings" },
    record: { value: "FILE", help: "as --fresh, and save the readings there" },
    ...JSON_OPTION,
  },
  notes: [
    "The real supervisor, gate, guard and follower drive a simulated robot on a virtual clock.",
    "The exit status is 1 for an escape, an unresolved trial, or over 1% of permitted or resumed trips not arriving.",
  ],
  example: "surefoot drill --seed 7 --runs 3000",
  async run(options) {
    if (options.trial && options.runs) throw new InputError("Give --trial or --runs, not both.");
    const seed = parseSeed(options.seed ?? "1");
    const only = options.trial === undefined ? undefined : parseCount("trial", options.trial);
    const runs = only ? 1 : parseCount("runs", options.runs ?? "1000");
    const readings = await readingsFor(Boolean(options.fresh || options.record));
    if (options.record) writeFileSync(options.record, readingsJson(readings));

    const progress = caseProgress("Drilling", process.stderr);
    const trials: Trial[] = [];
    while (trials.length < runs) {
      const { trial, trace } = await runTrial(only ?? trials.length + 1, { seed, readings });
      trials.push(trial);
      if (!only) progress(trials.length, runs);
      else if (!options.json) print(...timelineLines(trace), "");
    }
    const report = reportOf(trials, seed, readings);
    if (options.json) printJson(report);
    else print(...reportLines(report));
    return report.passed ? EXIT.done : EXIT.failed;
  },
});
