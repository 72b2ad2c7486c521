import { createInterface } from "node:readline";
import type { DaemonClient } from "../api/socket/client.ts";
import { isHaltCommand } from "../core/language/stop-command.ts";
import type { Outcome, Reply } from "../core/messages/replies.ts";
import { print, printJson } from "../platform/terminal.ts";
import { awaitsApproval } from "../supervisor/dialogue/replies.ts";
import { CONFIG_OPTION, EXIT, JSON_OPTION } from "./command.ts";
import { approvedLines, endingLine, replyLines } from "./wording.ts";

export const TRIP_OPTIONS = {
  wait: { help: "return when the trip ends, with status 0 only on arrival" },
  ...JSON_OPTION,
  ...CONFIG_OPTION,
} as const;

const EXIT_BY_OUTCOME: Record<Outcome, number> = {
  proposed: EXIT.done,
  started: EXIT.done,
  queued: EXIT.done,
  stopped: EXIT.done,
  cancelled: EXIT.done,
  paused: EXIT.done,
  continued: EXIT.done,
  answered: EXIT.done,
  scheduled: EXIT.done,
  question: EXIT.clarify,
  rejected: EXIT.refused,
  refused: EXIT.refused,
  failed: EXIT.failed,
};

export function isYes(line: string): boolean {
  return /^y(es)?$/i.test(line.trim());
}

function lineAfter(question: string): Promise<string> {
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  return new Promise((resolve) => {
    terminal.on("close", () => resolve(""));
    terminal.question(question, (line) => {
      resolve(line);
      terminal.close();
    });
  });
}

/** Shows a reply, asks for an approval if a person is there to give it, and waits if told to. */
export async function followReply(
  daemon: DaemonClient,
  first: Reply,
  { wait, json }: { wait?: boolean; json?: boolean },
): Promise<number> {
  const say = json ? () => {} : print;
  let reply = first;
  say(...replyLines(reply));
  while (reply.proposal && awaitsApproval(reply) && !json) {
    const { id, expiresInS } = reply.proposal;
    if (!process.stdin.isTTY || !process.stdout.isTTY) {
      say(`Approve it within ${Math.floor(expiresInS)} s: surefoot approve ${id}`);
      break;
    }
    const line = await lineAfter("Go? [y/N] ");
    if (isHaltCommand(line)) {
      say(...replyLines(await daemon.call("ask", { text: line })));
      return EXIT.refused;
    }
    if (!isYes(line)) {
      await daemon.call("decline", { id });
      say("Not approved.");
      return EXIT.refused;
    }
    reply = await daemon.call("approve", { id });
    say(...approvedLines(reply));
  }

  const mayDrive = ["started", "queued", "proposed"].includes(reply.outcome);
  const trip = wait && mayDrive && reply.id ? await daemon.call("wait", { id: reply.id }) : undefined;
  if (json) printJson({ ...reply, trip });
  if (!trip) return EXIT_BY_OUTCOME[reply.outcome];
  say(endingLine(trip));
  return trip.outcome === "completed" ? EXIT.done : EXIT.failed;
}
