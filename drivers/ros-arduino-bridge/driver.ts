import {
  type BoardReport,
  type BoardTraits,
  type EncoderCounts,
  isZero,
  type WheelSpeeds,
} from "../../daemon/core/control/board.ts";
import type { Driver } from "../driver.ts";
import { LineSplitter } from "../serial/line-splitter.ts";
import type { Wire } from "../serial/wire.ts";
import { bridgeTraits, decodeReply, encodeSpeeds, READ_BAUD, READ_COUNTS, ZERO_COMMAND } from "./codec.ts";

const GREETING_INTERVAL_S = 0.25;
const REPLY_TIMEOUT_S = 0.15;
/** Opening the port restarts an Arduino, which then needs about two seconds to come up. */
const REOPEN_AFTER_SILENCE_S = 5;
const REOPEN_INTERVAL_S = 0.5;
const MOST_BAD_LINES = 4;
const BAD_LINE_MEMORY_S = 1;

/** A speed command and a request for the counts, until the counts come back. */
interface Exchange {
  askedAtS: number;
  retryAtS: number;
  /** Counts that come before the command's own reply answer an earlier request. */
  commandAnswered: boolean;
}

/** What is known of the board since the port was last opened. */
class Conversation {
  readonly connection: number;
  readonly lines = new LineSplitter();
  greeted = false;
  greetingSentAtS = Number.NEGATIVE_INFINITY;
  heardAtS: number;
  exchange: Exchange | null = null;
  counts: EncoderCounts | null = null;
  badLinesAtS: number[] = [];

  constructor(connection: number, nowS: number) {
    this.connection = connection;
    this.heardAtS = nowS;
  }
}

/**
 * One exchange is in flight at a time, and only a zero may overtake it. So however long the port
 * backs up, one old command at most is ahead of the zero.
 */
export class RosArduinoBridge implements Driver {
  readonly traits: BoardTraits;

  private readonly wire: Wire;
  private readonly baud: number;
  private talk: Conversation | null = null;
  private reopenedAtS = Number.NEGATIVE_INFINITY;
  /** The last speed command written was not a zero. */
  private driving = false;

  constructor(wire: Wire, baud: number, metresPerCount: number) {
    this.wire = wire;
    this.baud = baud;
    this.traits = bridgeTraits(metresPerCount);
  }

  poll(nowS: number): BoardReport {
    const { connection } = this.wire;
    if (this.talk?.connection !== connection) this.talk = new Conversation(connection, nowS);
    const { talk } = this;
    for (const line of talk.lines.push(this.wire.read())) this.hear(talk, line, nowS);
    talk.badLinesAtS = talk.badLinesAtS.filter((atS) => nowS - atS < BAD_LINE_MEMORY_S);

    // An unplugged port does not always fail: sometimes it only goes quiet.
    const isDead = this.wire.problem !== null || nowS - talk.heardAtS > REOPEN_AFTER_SILENCE_S;
    if (isDead && nowS - this.reopenedAtS >= REOPEN_INTERVAL_S) {
      this.reopenedAtS = nowS;
      this.wire.reopen();
    }
    return { connection, problem: this.problem(talk), counts: talk.counts };
  }

  drive(wheels: WheelSpeeds, nowS: number): void {
    const { talk } = this;
    if (talk?.connection !== this.wire.connection) return;
    if (!talk.greeted) {
      if (nowS - talk.greetingSentAtS < GREETING_INTERVAL_S) return;
      talk.greetingSentAtS = nowS;
      this.send(ZERO_COMMAND + READ_BAUD);
    } else if (talk.exchange === null) {
      const command = encodeSpeeds(wheels, this.traits.speedStepMps);
      if (!this.send(command + READ_COUNTS)) return;
      this.driving = command !== ZERO_COMMAND;
      talk.exchange = { askedAtS: nowS, retryAtS: nowS + REPLY_TIMEOUT_S, commandAnswered: false };
    } else if (nowS >= talk.exchange.retryAtS) {
      // The request is repeated, and so is a zero. A command to move never is.
      this.send(isZero(wheels) ? ZERO_COMMAND + READ_COUNTS : READ_COUNTS);
      talk.lines.spoilUnfinished();
      talk.exchange.retryAtS = nowS + REPLY_TIMEOUT_S;
      talk.exchange.commandAnswered = true;
    } else if (this.driving && isZero(wheels)) {
      this.zero();
    }
  }

  zero(): void {
    if (this.send(ZERO_COMMAND)) this.driving = false;
  }

  close(): Promise<void> {
    return this.wire.close();
  }

  private hear(talk: Conversation, line: string, nowS: number): void {
    const reply = decodeReply(line);
    const isGreeting = reply.kind === "baud" && reply.baud === this.baud;
    if (isGreeting && !talk.greeted) {
      talk.greeted = true;
      talk.heardAtS = nowS;
    }
    // Whatever comes before the greeting is a boot loader's text, or an earlier user's replies.
    if (isGreeting || !talk.greeted) return;

    const { exchange } = talk;
    if (reply.kind === "counts") {
      if (!exchange?.commandAnswered) return;
      talk.counts = { left: reply.left, right: reply.right, atS: exchange.askedAtS };
      talk.heardAtS = nowS;
      talk.exchange = null;
      return;
    }
    if (reply.kind !== "ok") {
      talk.badLinesAtS.push(nowS);
      // It stood where the counts were due, so there is nothing left to wait for.
      if (exchange?.commandAnswered) exchange.retryAtS = nowS;
    }
    if (exchange) exchange.commandAnswered = true;
  }

  private problem(talk: Conversation): string | null {
    const { name, problem } = this.wire;
    if (problem !== null) return problem;
    if (talk.badLinesAtS.length > MOST_BAD_LINES) {
      return `The motor board on ${name} keeps sending replies that cannot be read.`;
    }
    if (talk.counts !== null) return null;
    return `No ros_arduino_bridge board has answered on ${name} at ${this.baud} baud.`;
  }

  private send(text: string): boolean {
    return this.wire.write(Buffer.from(text, "latin1"));
  }
}
