import { randomInt } from "node:crypto";
import { createInterface } from "node:readline";
import { type Answered, rounds, type Score, scoreOf } from "../../evaluation/drills/approval-exercise.ts";
import { parseSeed } from "../../evaluation/drills/dice.ts";
import { recordedReadings } from "../../evaluation/drills/readings.ts";
import { print, printJson, warn } from "../../platform/terminal.ts";
import { defineCommand, EXIT, JSON_OPTION, parseCount } from "../command.ts";
import { isYes } from "../follow-reply.ts";
import { proposalLines } from "../wording.ts";

const INTRODUCTION = [
  "Approve each proposal only if it is exactly what was asked for. Some are not. Nothing moves.",
  "The robot's top speed is 0.30 m/s or more, and slowly means 0.15 m/s.",
];

function scoreLines(score: Score): string[] {
  return [
    "",
    `Caught ${score.caught} of ${score.discrepancies} discrepancies.`,
    `Declined ${score.sound_declined} of ${score.sound} sound proposals. An answer took ${score.mean_answer_s} s on average.`,
    ...score.missed.map(({ round, text, discrepancy }) => `  Missed in ${round}, "${text}": ${discrepancy}`),
  ];
}

export const command = defineCommand({
  options: {
    rounds: { value: "N", help: "how many proposals; 10 by default" },
    seed: { value: "N", help: "repeats an earlier exercise; drawn by chance by default" },
    ...JSON_OPTION,
  },
  notes: ["The exit status is 1 unless every proposal was judged, and judged rightly."],
  example: "surefoot exercise --rounds 20",
  async run(options) {
    const count = parseCount("rounds", options.rounds ?? "10");
    const seed = options.seed === undefined ? randomInt(1e6) : parseSeed(options.seed);
    const show = (...lines: string[]): void => (options.json ? warn(lines.join("\n")) : print(...lines));
    const terminal = createInterface({ input: process.stdin });
    const typed = terminal[Symbol.asyncIterator]();
    const answers: Answered[] = [];
    try {
      show(...INTRODUCTION);
      for await (const round of rounds(count, seed, recordedReadings())) {
        const heading = `${answers.length + 1} of ${count}. Asked: "${round.text}"`;
        show("", heading, ...proposalLines(round.view), "Go? [y/N]");
        const shownAtMs = performance.now();
        const line = await typed.next();
        if (line.done) break;
        answers.push({
          ...round,
          approved: isYes(line.value),
          tookS: (performance.now() - shownAtMs) / 1000,
        });
      }
    } finally {
      terminal.close();
    }
    const score = scoreOf(answers);
    if (options.json) printJson({ seed, rounds: count, ...score });
    else print(...scoreLines(score), `Seed ${seed}.`);
    if (answers.length < count) warn(`The answers ended after ${answers.length} of ${count} proposals.`);
    return answers.length === count && score.missed.length + score.sound_declined === 0
      ? EXIT.done
      : EXIT.failed;
  },
});
