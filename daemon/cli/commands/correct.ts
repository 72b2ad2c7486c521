import { print, printJson } from "../../platform/terminal.ts";
import { CONFIG_OPTION, defineCommand, EXIT, JSON_OPTION } from "../command.ts";
import { withDaemon } from "../connection.ts";

export const command = defineCommand({
  operands: "ID PLACE",
  count: [2, 2],
  options: {
    wrong: { value: "PLACE", help: "the stop that was wrong, in a trip with several" },
    ...JSON_OPTION,
    ...CONFIG_OPTION,
  },
  notes: ["`surefoot log` shows an instruction's ID, and `surefoot map list` each place's. Nothing moves."],
  example: "surefoot correct wftkqsjvya guest_bed",
  async run(options, [id = "", placeId = ""]) {
    const correction = await withDaemon(options, (daemon) =>
      daemon.call("correct", { id, placeId, wrongId: options.wrong }),
    );
    if (options.json) printJson(correction);
    else
      print(
        `Saved the ${correction.kind} "${correction.words}" for ${placeId}. \`surefoot corrections remove ${correction.id}\` undoes it.`,
      );
    return EXIT.done;
  },
});
