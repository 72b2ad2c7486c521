import { explain } from "../../journal/explain.ts";
import { readJournal } from "../../journal/reader.ts";
import { InputError } from "../../platform/input-error.ts";
import { print, printJson } from "../../platform/terminal.ts";
import { CONFIG_OPTION, defineCommand, EXIT, JSON_OPTION } from "../command.ts";
import { folderOf } from "../connection.ts";

export const command = defineCommand({
  operands: "[ID]",
  count: [0, 1],
  options: { ...JSON_OPTION, ...CONFIG_OPTION },
  notes: [
    "ID is an instruction's or a proposal's, as `log` shows it. Without one, it explains the last stop.",
  ],
  example: "surefoot explain kqzmwhtrbe",
  async run(options, [id]) {
    const journal = readJournal(folderOf(options).journal);
    const explanation = explain(journal, id);
    journal.close();
    if (!explanation)
      throw new InputError(`The journal holds ${id ? `nothing with the id "${id}"` : "no stop"}.`);
    if (options.json) printJson(explanation);
    else print(explanation.verdict, "", ...explanation.lines);
    return EXIT.done;
  },
});
