import { defineCommand } from "../command.ts";
import { withDaemon } from "../connection.ts";
import { followReply, TRIP_OPTIONS } from "../follow-reply.ts";

export const command = defineCommand({
  options: TRIP_OPTIONS,
  notes: [
    "It needs no approval. With --wait, the status is 0 only once the robot is charging.",
    "Show it its charger first, with `surefoot dock mark`.",
  ],
  example: "surefoot dock --wait",
  run: (options) =>
    withDaemon(options, async (daemon) => followReply(daemon, await daemon.call("dock", {}), options)),
});
