import { print, printJson } from "../../platform/terminal.ts";
import { examine } from "../../setup/doctor/doctor.ts";
import type { Finding } from "../../setup/doctor/finding.ts";
import { measureComputer } from "../../setup/doctor/measure.ts";
import { CONFIG_OPTION, defineCommand, EXIT, JSON_OPTION } from "../command.ts";
import { startModel } from "../model.ts";

function findingLines(finding: Finding): string[] {
  const heading = `${finding.verdict.padEnd(8)} ${finding.check.padEnd(18)}`;
  const lines = [...finding.detail.split("\n"), ...("fix" in finding ? [`Fix: ${finding.fix}`] : [])];
  return lines.map((line, index) => `${index === 0 ? heading : " ".repeat(heading.length)} ${line}`);
}

export const command = defineCommand({
  options: {
    measure: { help: "in place of the checks, measure whether this computer is fast enough" },
    ...JSON_OPTION,
    ...CONFIG_OPTION,
  },
  notes: ["It moves nothing, and may run beside the daemon. The exit status is 1 if any check fails."],
  example: "surefoot doctor --config robot.yaml",
  async run({ config, json, measure }) {
    const checks: Finding[] = [];
    for await (const finding of measure ? measureComputer(config, startModel) : examine(config)) {
      checks.push(finding);
      if (!json) print(...findingLines(finding));
    }
    const failures = checks.filter(({ verdict }) => verdict === "failed").map(({ check }) => check);
    if (json) printJson({ ok: failures.length === 0, checks });
    else print("", failures.length === 0 ? "No check failed." : `Failed: ${failures.join(", ")}.`);
    return failures.length === 0 ? EXIT.done : EXIT.failed;
  },
});
