import { InputError } from "../../platform/input-error.ts";
import { print, printJson } from "../../platform/terminal.ts";
import { CONFIG_OPTION, defineCommand, EXIT, JSON_OPTION } from "../command.ts";
import { withDaemon } from "../connection.ts";

export const command = defineCommand({
  operands: "plugged|unplugged",
  count: [1, 1],
  options: { ...JSON_OPTION, ...CONFIG_OPTION },
  notes: [
    "For a robot that cannot tell by itself. No trip starts while it is plugged in, even after a restart.",
  ],
  example: "surefoot charger plugged",
  async run(options, [state]) {
    if (state !== "plugged" && state !== "unplugged") {
      throw new InputError(`Expected "plugged" or "unplugged", not "${state}".`);
    }
    const pluggedIn = state === "plugged";
    await withDaemon(options, (daemon) => daemon.call("charger", { pluggedIn }));
    if (options.json) printJson({ pluggedIn });
    else print(pluggedIn ? "Plugged in: no trip will start." : "Unplugged.");
    return EXIT.done;
  },
});
