import { createInterface } from "node:readline";
import type { DaemonClient } from "../api/socket/client.ts";
import { remarkOf } from "../core/language/remarks.ts";
import { isPauseCommand, isStopCommand } from "../core/language/stop-command.ts";
import type { Reply } from "../core/messages/replies.ts";
import { messageOf } from "../platform/input-error.ts";
import { print, warn } from "../platform/terminal.ts";
import { awaitsApproval } from "../supervisor/dialogue/replies.ts";
import { isYes } from "./follow-reply.ts";
import { runCommand } from "./table.ts";
import { approvedLines, endingLine, replyLines } from "./wording.ts";

const SLASH_COMMANDS = [
  "arm",
  "stop",
  "pause",
  "continue",
  "cancel",
  "confirm",
  "done",
  "status",
  "log",
  "explain",
  "place",
  "reload",
];
const HELP = [
  'Say where to go. "stop" or Ctrl-C stops the robot, and Ctrl-D leaves.',
  `Commands: ${[...SLASH_COMMANDS, "resume", "help", "quit"].map((name) => `/${name}`).join(" ")}`,
];

/** The interactive prompt. It keeps reading while the model or the robot works, so a stop never queues. */
class Conversation {
  private readonly terminal = createInterface({ input: process.stdin, output: process.stdout });
  private proposalId: string | undefined;
  /** The trips that were approved here and have not ended, by id. */
  private readonly trips = new Map<string, Promise<void>>();
  private turns: Promise<void> = Promise.resolve();
  private turnsWaiting = 0;
  private stops = 0;
  private closed = false;

  constructor(
    private readonly daemon: DaemonClient,
    private readonly configFile: string,
  ) {}

  async run(): Promise<void> {
    print(...HELP);
    this.prompt();
    this.terminal.on("line", (line) => this.hear(line.trim()));
    this.terminal.on(
      "SIGINT",
      () => void (this.trips.size > 0 || this.turnsWaiting > 0 ? this.stop() : this.terminal.close()),
    );
    await new Promise((resolve) => this.terminal.on("close", resolve));
    this.closed = true;
    await this.turns;
    if (this.trips.size === 0) return;
    // A person who walks away leaves no robot moving. A script's trips are seen through.
    const { queue } = await this.daemon.call("status", {});
    const willMove = (id: string): boolean => queue.find((entry) => entry.id === id)?.state !== "unconfirmed";
    const abandoned = [...this.trips.keys()]
      .reverse()
      .filter((id) => this.terminal.terminal || !willMove(id));
    for (const id of abandoned) await this.daemon.call("cancel", { id });
    await Promise.all(this.trips.values());
  }

  private hear(line: string): void {
    const isOtherCommand = SLASH_COMMANDS.some((name) => name !== "stop" && line.startsWith(`/${name} `));
    if (!isOtherCommand && isStopCommand(line)) return void this.stop();
    if (!isOtherCommand && isPauseCommand(line))
      return void runCommand(["pause", "--config", this.configFile]).then(() => this.prompt());
    const stopsBefore = this.stops;
    this.turnsWaiting += 1;
    this.turns = this.turns
      .then(() => (stopsBefore === this.stops ? this.take(line) : undefined))
      .catch((error) => warn(messageOf(error)))
      .then(() => {
        this.turnsWaiting -= 1;
        this.prompt();
      });
  }

  private async stop(): Promise<void> {
    this.stops += 1;
    this.proposalId = undefined;
    await runCommand(["stop", "--config", this.configFile]);
    print("Type /arm to go on.");
    this.prompt();
  }

  private async take(line: string): Promise<void> {
    const id = this.proposalId;
    if (line.startsWith("/")) return this.command(line.slice(1).split(/\s+/));
    this.proposalId = undefined;
    if (id && isYes(line)) return this.show(await this.daemon.call("approve", { id }), true);
    if (id) await this.daemon.call("decline", { id });
    if (id && (/^(no?)?$/i.test(line) || remarkOf(line) === "cancel")) return print("Not approved.");
    if (line !== "") this.show(await this.daemon.call("ask", { text: line }), false);
  }

  private async command([name = "", ...args]: string[]): Promise<void> {
    if (name === "quit") this.terminal.close();
    else if (name === "resume") this.show(await this.daemon.call("resume", {}), false);
    else if (SLASH_COMMANDS.includes(name)) await runCommand([name, ...args, "--config", this.configFile]);
    else print(...HELP);
  }

  private show(reply: Reply, wasShown: boolean): void {
    const { id } = reply;
    print(...(wasShown ? approvedLines(reply) : replyLines(reply)));
    this.proposalId = awaitsApproval(reply) ? reply.proposal?.id : undefined;
    if (awaitsApproval(reply) || !id || this.trips.has(id)) return;
    const ended = this.daemon
      .call("wait", { id })
      .then(endingLine, messageOf)
      .then((line) => {
        this.trips.delete(id);
        if (this.terminal.terminal) process.stdout.write("\r\x1b[K");
        print(line);
        this.prompt();
      });
    this.trips.set(id, ended);
  }

  private prompt(): void {
    if (this.closed || !this.terminal.terminal) return;
    this.terminal.setPrompt(this.proposalId ? "Go? [y/N] " : "> ");
    this.terminal.prompt(true);
  }
}

export function converse(daemon: DaemonClient, configFile: string): Promise<void> {
  return new Conversation(daemon, configFile).run();
}
