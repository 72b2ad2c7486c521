import { requestStop } from "../../motion/stop-socket.ts";
import { CONFIG_OPTION, defineCommand, EXIT, JSON_OPTION } from "../command.ts";
import { folderOf, withDaemon } from "../connection.ts";
import { print, printJson } from "../terminal.ts";

const DETAIL = "`surefoot stop` was run";

export const command = defineCommand({
  options: { ...JSON_OPTION, ...CONFIG_OPTION },
  notes: ["It goes straight to the motion process, so it works while the supervisor is busy or frozen."],
  example: "surefoot stop",
  async run(options) {
    const { stopSocket } = folderOf(options);
    try {
      await requestStop(stopSocket, DETAIL);
    } catch {
      // Motion is dead or frozen. The supervisor kills it and zeroes the board, if it is there to ask.
      await withDaemon(options, (daemon) => daemon.call("stop", { detail: DETAIL }));
    }
    if (options.json) printJson({ stopped: true });
    else print("Stopped and disarmed.");
    return EXIT.done;
  },
});
