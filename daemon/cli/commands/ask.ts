import { isPauseCommand, isStopCommand } from "../../core/language/stop-command.ts";
import { requestStop } from "../../motion/stop-socket.ts";
import { stoppedReply } from "../../supervisor/dialogue/replies.ts";
import { defineCommand } from "../command.ts";
import { folderOf, pauseRobot, withDaemon } from "../connection.ts";
import { followReply, TRIP_OPTIONS } from "../follow-reply.ts";

export const command = defineCommand({
  operands: "TEXT",
  count: [1, Infinity],
  options: {
    yes: { help: "approve the proposal" },
    "request-id": { value: "ID", help: "makes a retry safe: the same id never starts a second trip" },
    ...TRIP_OPTIONS,
  },
  notes: [
    "On a terminal it asks for the approval. A question can be answered for two minutes.",
    "A repeated --request-id gets the first reply, for as long as the journal holds it.",
  ],
  example: 'surefoot ask "go to the desk, then the sofa" --yes --wait',
  async run(options, words) {
    const text = words.join(" ");
    // Straight to motion, like `surefoot stop`, so that it works with the supervisor frozen.
    const stopped =
      isStopCommand(text) &&
      (await requestStop(folderOf(options).stopSocket, `told to stop: "${text.slice(0, 100)}"`).then(
        () => true,
        () => false,
      ));
    const halted = stopped ? stoppedReply(null) : isPauseCommand(text) && (await pauseRobot(options));
    const request = { text, approve: options.yes, requestId: options["request-id"] };
    return withDaemon(options, async (daemon) =>
      followReply(daemon, halted || (await daemon.call("ask", request)), options),
    );
  },
});
