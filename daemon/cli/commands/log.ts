import { once } from "node:events";
import { CSV_HEADER, csvLine } from "../../journal/csv.ts";
import { summarise } from "../../journal/describe.ts";
import { readJournal } from "../../journal/reader.ts";
import { InputError } from "../../platform/input-error.ts";
import { print, printJson } from "../../platform/terminal.ts";
import { CONFIG_OPTION, defineCommand, EXIT, parseCount } from "../command.ts";
import { folderOf } from "../connection.ts";

export const command = defineCommand({
  options: {
    json: { help: "JSON Lines, with every field" },
    csv: { help: "CSV, whose cells stay text in a spreadsheet" },
    type: { value: "TYPE", help: "only entries of this type, such as proposal, permit or stop" },
    id: { value: "ID", help: "only the entries of this instruction" },
    last: { value: "N", help: "only the newest N" },
    ...CONFIG_OPTION,
  },
  notes: [
    "Oldest first. It reads the file, so it needs no running daemon.",
    "In CSV, a cell that a spreadsheet could take for a formula or a number begins with an apostrophe.",
  ],
  example: "surefoot log --type stop --last 5",
  async run(options) {
    const { json, csv, type, id } = options;
    if (json && csv) throw new InputError("Choose one of --json and --csv.");
    const last = options.last === undefined ? undefined : parseCount("last", options.last);
    const journal = readJournal(folderOf(options).journal);
    try {
      if (csv) process.stdout.write(CSV_HEADER);
      for (const row of journal.rows({ type, id, last })) {
        if (csv) process.stdout.write(csvLine(row));
        else if (json) printJson(row);
        else if (row.type !== "progress" || type) {
          print(`${row.at}  ${(row.id ?? "").padEnd(10)}  ${row.type.padEnd(12)} ${summarise(row)}`);
        }
        if (process.stdout.writableNeedDrain) await once(process.stdout, "drain");
      }
    } finally {
      journal.close();
    }
    return EXIT.done;
  },
});
