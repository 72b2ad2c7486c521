import type { WheelSpeeds } from "../../daemon/core/control/board.ts";
import type { Conversation, Dialect, Heard } from "../serial/dialect.ts";
import { LineSplitter } from "../serial/line-splitter.ts";
import { bridgeTraits, decodeReply, encodeSpeeds, READ_BAUD, READ_COUNTS, ZERO_COMMAND } from "./codec.ts";

export function bridgeDialect(baud: number, metresPerCount: number): Dialect {
  const traits = bridgeTraits(metresPerCount);
  return {
    name: "ros_arduino_bridge board",
    traits,
    longestBootS: 5,
    zeroFrame: Buffer.from(ZERO_COMMAND),
    begin: () => new BridgeConversation(baud, traits.speedStepMps),
  };
}

class BridgeConversation implements Conversation {
  readonly refusal = null;

  private readonly baud: number;
  private readonly speedStepMps: number;
  private readonly lines = new LineSplitter();
  /** Counts that come before the command's own reply answer an earlier request. */
  private commandAnswered = false;

  constructor(baud: number, speedStepMps: number) {
    this.baud = baud;
    this.speedStepMps = speedStepMps;
  }

  greeting(): Uint8Array {
    return Buffer.from(READ_BAUD);
  }

  request(wheels: WheelSpeeds): Uint8Array {
    this.commandAnswered = false;
    return Buffer.from(encodeSpeeds(wheels, this.speedStepMps) + READ_COUNTS);
  }

  reminder(): Uint8Array {
    this.lines.spoilUnfinished();
    this.commandAnswered = true;
    return Buffer.from(READ_COUNTS);
  }

  hear(bytes: Uint8Array): Heard[] {
    return this.lines.push(bytes).flatMap((line) => this.hearLine(line));
  }

  private hearLine(line: string): Heard[] {
    const reply = decodeReply(line);
    if (reply.kind === "baud" && reply.baud === this.baud) return [{ kind: "greeted" }];
    const wasAnswer = this.commandAnswered;
    if (reply.kind === "counts") {
      return wasAnswer ? [{ kind: "reading", reading: { left: reply.left, right: reply.right } }] : [];
    }
    this.commandAnswered = true;
    return reply.kind === "ok" ? [] : [{ kind: "garbled", wasAnswer }];
  }
}
