import {
  type BoardReport,
  type BoardTraits,
  isZero,
  type WheelSpeeds,
} from "../../daemon/core/contract/board.ts";
import type { Driver } from "../driver.ts";
import { NO_POWER, type SpeedControl } from "../speed-control/speed-control.ts";
import type { Conversation, Dialect, Heard } from "./dialect.ts";
import type { Wire } from "./wire.ts";

const GREETING_INTERVAL_S = 0.25;
const REPLY_TIMEOUT_S = 0.15;
const REOPEN_INTERVAL_S = 0.5;
const MOST_BAD_REPLIES = 4;
const BAD_REPLY_MEMORY_S = 1;

/** A command to the motors and a request for a reading, until the reading comes back. */
interface Exchange {
  askedAtS: number;
  remindAtS: number;
  wasRepeated: boolean;
}

function exchangeFrom(nowS: number): Exchange {
  return { askedAtS: nowS, remindAtS: nowS + REPLY_TIMEOUT_S, wasRepeated: false };
}

/** What is known of the board since the port was last opened, or the board restarted. */
class Contact {
  readonly conversation: Conversation;
  readonly wireConnection: number;
  greeted = false;
  greetingSentAtS = Number.NEGATIVE_INFINITY;
  heardAtS: number;
  exchange: Exchange | null = null;
  latest: Omit<BoardReport, "connection" | "problem"> = { counts: null };
  badRepliesAtS: number[] = [];

  constructor(conversation: Conversation, wireConnection: number, nowS: number) {
    this.conversation = conversation;
    this.wireConnection = wireConnection;
    this.heardAtS = nowS;
  }
}

/**
 * The driver of every board on a serial port. One exchange is in flight at a time, and only a zero
 * may overtake it. So however long the port backs up, one old command at most is ahead of the zero.
 */
export class SerialBoard implements Driver {
  readonly traits: BoardTraits;

  private readonly wire: Wire;
  private readonly dialect: Dialect;
  private readonly control: SpeedControl;
  private contact: Contact | null = null;
  private connection = -1;
  private reopenedAtS = Number.NEGATIVE_INFINITY;
  /** The last speed command written was not a zero. */
  private driving = false;
  private zeroedSinceDrive = false;

  constructor(wire: Wire, dialect: Dialect, control: SpeedControl) {
    this.wire = wire;
    this.control = control;
    this.dialect = dialect;
    this.traits = dialect.traits;
  }

  poll(nowS: number): BoardReport {
    let contact = this.contact?.wireConnection === this.wire.connection ? this.contact : this.renew(nowS);
    const heard = contact.conversation.hear(this.wire.read(), nowS);
    if (heard.some(({ kind }) => kind === "restarted")) contact = this.renew(nowS);
    else for (const each of heard) this.note(contact, each, nowS);
    contact.badRepliesAtS = contact.badRepliesAtS.filter((atS) => nowS - atS < BAD_REPLY_MEMORY_S);

    // An unplugged port does not always fail: sometimes it only goes quiet.
    const isDead = this.wire.problem !== null || nowS - contact.heardAtS > this.dialect.longestBootS;
    if (isDead && nowS - this.reopenedAtS >= REOPEN_INTERVAL_S) {
      this.reopenedAtS = nowS;
      this.wire.reopen();
    }
    const report: BoardReport = {
      ...contact.latest,
      connection: this.connection,
      problem: this.problem(contact),
    };
    if (!contact.conversation.holdsSpeeds) report.motors = this.control.report(nowS);
    return report;
  }

  drive(wheels: WheelSpeeds, nowS: number): void {
    const { contact } = this;
    if (contact?.wireConnection !== this.wire.connection) return;
    const { conversation, exchange } = contact;
    const isAnsweringZero = this.zeroedSinceDrive && conversation.nextPacket !== undefined;
    this.zeroedSinceDrive = false;
    if (isAnsweringZero) return;
    if (exchange && this.driving && isZero(wheels)) {
      this.zeroThen(nowS);
      return;
    }
    const packet = conversation.nextPacket?.();
    if (packet) {
      this.wire.write(packet);
      if (exchange) contact.exchange = exchangeFrom(nowS);
      else contact.greetingSentAtS = nowS;
    } else if (!contact.greeted) {
      if (nowS - contact.greetingSentAtS < GREETING_INTERVAL_S) return;
      contact.greetingSentAtS = nowS;
      this.zeroThen(nowS, conversation.greeting());
    } else if (exchange === null) {
      const powers = conversation.holdsSpeeds ? NO_POWER : this.control.drive(wheels, nowS);
      if (!this.wire.write(conversation.request(powers, wheels))) return;
      this.driving = !isZero(wheels);
      contact.exchange = exchangeFrom(nowS);
    } else if (nowS >= exchange.remindAtS) {
      // The request is repeated, and so is a zero. A command to move never is.
      if (isZero(wheels)) this.zeroThen(nowS, conversation.reminder());
      else this.wire.write(conversation.reminder());
      exchange.remindAtS = nowS + REPLY_TIMEOUT_S;
      exchange.wasRepeated = true;
    }
  }

  zero(nowS: number): void {
    this.zeroThen(nowS);
    this.zeroedSinceDrive = true;
  }

  forgetMotors(): void {
    this.control.forgetMotors();
  }

  close(): Promise<void> {
    return this.wire.close();
  }

  private zeroThen(nowS: number, ...frames: Uint8Array[]): void {
    if (this.wire.write(Buffer.concat([this.dialect.zeroFrame, ...frames]))) this.driving = false;
    this.control.cut(nowS);
  }

  private renew(nowS: number): Contact {
    this.connection += 1;
    this.control.forgetCounts(nowS);
    this.contact = new Contact(this.dialect.begin(), this.wire.connection, nowS);
    return this.contact;
  }

  private problem(contact: Contact): string | null {
    const { name, problem } = this.wire;
    const { refusal } = contact.conversation;
    if (problem !== null) return problem;
    if (refusal !== null) return `The motor board on ${name} ${refusal}`;
    if (contact.badRepliesAtS.length > MOST_BAD_REPLIES) {
      return `The motor board on ${name} keeps sending replies that cannot be read.`;
    }
    if (contact.latest.counts !== null) return null;
    return `No ${this.dialect.name} has answered on ${name} at ${this.wire.baud} baud.`;
  }

  private note(contact: Contact, heard: Heard, nowS: number): void {
    const { exchange } = contact;
    if (heard.kind === "greeted") {
      contact.greeted = true;
      contact.heardAtS = nowS;
    } else if (heard.kind === "reading" && exchange) {
      const { left, right, speeds, ...extras } = heard.reading;
      const counts = { left, right, atS: exchange.askedAtS };
      const replyS = Math.min(nowS - exchange.askedAtS, contact.latest.replyS ?? Number.POSITIVE_INFINITY);
      contact.latest = { ...extras, counts, replyS };
      this.control.measured(counts, speeds, !exchange.wasRepeated, nowS);
      contact.heardAtS = nowS;
      contact.exchange = null;
    } else if (heard.kind === "garbled" && contact.greeted) {
      // Before the greeting it is a boot loader's text, or an earlier user's replies.
      contact.badRepliesAtS.push(nowS);
      if (heard.wasAnswer && exchange) exchange.remindAtS = nowS;
    }
  }
}
