import { InputError } from "../../platform/input-error.ts";
import { print, printJson } from "../../platform/terminal.ts";
import { CONFIG_OPTION, defineCommand, EXIT, JSON_OPTION } from "../command.ts";
import { withDaemon } from "../connection.ts";
import { effectLines } from "../wording.ts";

export const command = defineCommand({
  operands: "ID unavailable|available",
  count: [2, 2],
  options: { ...JSON_OPTION, ...CONFIG_OPTION },
  notes: ["A room covers its objects. A trip that is bound there stops. The mark outlasts a restart."],
  example: "surefoot place kitchen unavailable",
  async run(options, [id = "", state]) {
    if (state !== "available" && state !== "unavailable") {
      throw new InputError(`Expected "unavailable" or "available", not "${state}".`);
    }
    const effect = await withDaemon(options, (daemon) =>
      daemon.call("place", { id, available: state === "available" }),
    );
    if (options.json) printJson(effect);
    else print(`${id} is ${state}.`, ...effectLines(effect));
    return EXIT.done;
  },
});
