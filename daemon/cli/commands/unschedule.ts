import { InputError } from "../../platform/input-error.ts";
import { print } from "../../platform/terminal.ts";
import { CONFIG_OPTION, defineCommand, EXIT } from "../command.ts";
import { withDaemon } from "../connection.ts";

export const command = defineCommand({
  operands: "ID",
  count: [1, 1],
  options: CONFIG_OPTION,
  notes: ["A run that is queued or under way is cancelled too."],
  example: "surefoot unschedule kqzmwhtrbe",
  async run(options, [id = ""]) {
    const { withdrawn } = await withDaemon(options, (daemon) => daemon.call("unschedule", { id }));
    if (!withdrawn)
      throw new InputError(`No schedule has the id "${id}". \`surefoot schedules\` lists them.`);
    print("Withdrawn.");
    return EXIT.done;
  },
});
