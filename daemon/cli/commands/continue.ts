import { CONFIG_OPTION, defineCommand, JSON_OPTION } from "../command.ts";
import { withDaemon } from "../connection.ts";
import { followReply } from "../follow-reply.ts";

export const command = defineCommand({
  options: { ...JSON_OPTION, ...CONFIG_OPTION },
  notes: [
    "What is left of the trip is planned and checked afresh. It does not arm a robot that was stopped.",
  ],
  example: "surefoot continue",
  run: (options) =>
    withDaemon(options, async (daemon) => followReply(daemon, await daemon.call("continue", {}), options)),
});
