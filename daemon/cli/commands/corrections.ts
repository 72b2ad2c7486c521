import { print, printJson } from "../../platform/terminal.ts";
import {
  correctionOf,
  correctionsFile,
  readCorrections,
} from "../../supervisor/records/corrections/store.ts";
import { CONFIG_OPTION, defineCommand, EXIT, JSON_OPTION } from "../command.ts";
import { folderOf } from "../connection.ts";

export const command = defineCommand({
  options: { ...JSON_OPTION, ...CONFIG_OPTION },
  example: "surefoot corrections",
  async run(options) {
    const file = correctionsFile(folderOf(options).path);
    const corrections = readCorrections(file).map(correctionOf);
    const lines = corrections.map(
      ({ id, text, kind, words, placeId }) => `${id}  ${kind} "${words}" for ${placeId}, from "${text}"`,
    );
    if (options.json) printJson(corrections);
    else if (lines.length === 0) print("There are no corrections. `surefoot correct` saves one.");
    else print(...lines, `\`surefoot eval\` and \`surefoot calibrate\` take their cases from ${file}.`);
    return EXIT.done;
  },
});
