import { calibrate, calibrationSet, parseShare } from "../../evaluation/benchmark/conformal.ts";
import { curveLines } from "../../evaluation/benchmark/report.ts";
import { runCases } from "../../evaluation/benchmark/run-cases.ts";
import { saveThreshold, thresholdYaml } from "../../evaluation/benchmark/save-threshold.ts";
import { InputError } from "../../platform/input-error.ts";
import { print, printJson, warn } from "../../platform/terminal.ts";
import { CASE_OPTIONS, CASES_NOTE, prepareRun } from "../case-options.ts";
import { defineCommand, EXIT } from "../command.ts";

export const command = defineCommand({
  operands: "CASES",
  count: [1, 1],
  options: {
    "max-wrong-moves": { value: "SHARE", help: "of all instructions; 1% by default" },
    write: { help: "save the threshold in the file that --config names, keeping a backup" },
    ...CASE_OPTIONS,
  },
  notes: [
    "The bound is on the expected share, and holds if the cases are a fair sample of the site's instructions.",
    CASES_NOTE,
  ],
  example: "surefoot calibrate cases.jsonl --max-wrong-moves 1% --config robot.yaml --write",
  async run(options, [file = ""]) {
    if (options.write && options.config === undefined) throw new InputError("--write needs --config FILE.");
    const maxShare = parseShare(options["max-wrong-moves"] ?? "1%");
    const { cases, run } = prepareRun("surefoot", file, options);
    const { answered } = await runCases("surefoot", calibrationSet(cases, maxShare), run);
    const calibration = calibrate(answered, run.settings, maxShare);
    const { before, after, bound_percent } = calibration;
    const { min_confidence } = after;

    if (!options.json) {
      const summary = `From ${answered.length} distinct cases, for at most ${bound_percent}% wrong moves on average.`;
      const comments = [summary, "Before and after:", ...curveLines([before, after])];
      print(...comments.map((line) => `# ${line}`), ...thresholdYaml(min_confidence));
    }
    const backup =
      options.write && options.config ? saveThreshold(options.config, min_confidence) : undefined;
    if (backup)
      warn(`Saved in ${options.config}. The old file is ${backup}. Run \`surefoot reload\` to use it.`);
    if (options.json) printJson({ min_confidence, ...calibration, backup });
    return EXIT.done;
  },
});
