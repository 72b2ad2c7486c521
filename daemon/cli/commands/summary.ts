import { daySchema, type Summary, summariseDay } from "../../journal/day-summary.ts";
import { readJournal } from "../../journal/reader.ts";
import { validate } from "../../platform/input-error.ts";
import { print, printJson } from "../../platform/terminal.ts";
import { CONFIG_OPTION, defineCommand, EXIT, JSON_OPTION } from "../command.ts";
import { folderOf } from "../connection.ts";

function linesOf({
  day,
  instructions,
  trips,
  distanceM,
  questions,
  refusals,
  stops,
  unknownWords,
}: Summary): string[] {
  const counted = (pairs: [string, number][]): string =>
    pairs.map(([name, count]) => `${name} ${count}`).join(", ") || "none";
  const rows = {
    Instructions: instructions,
    Trips: counted(Object.entries(trips)),
    Distance: `${distanceM.toFixed(1)} m`,
    Questions: questions,
    Refusals: counted(refusals.map(({ label, count }) => [`${label}:`, count])),
    Stops: counted(stops.map(({ label, count }) => [`${label}:`, count])),
    "Unknown words": counted(unknownWords.map(({ word, count }) => [`"${word}"`, count])),
  };
  return [day, ...Object.entries(rows).map(([name, value]) => `  ${name.padEnd(14)} ${value}`)];
}

export const command = defineCommand({
  options: {
    day: { value: "DATE", help: "a day in local time; today by default" },
    ...JSON_OPTION,
    ...CONFIG_OPTION,
  },
  example: "surefoot summary --day 2026-03-31",
  async run(options) {
    const day = options.day === undefined ? undefined : validate(daySchema, options.day, "--day");
    const journal = readJournal(folderOf(options).journal);
    const summary = summariseDay(journal, day);
    journal.close();
    if (options.json) printJson(summary);
    else print(...linesOf(summary));
    return EXIT.done;
  },
});
