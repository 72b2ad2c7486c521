import type { BoardExtras, BoardTraits, WheelSpeeds } from "../../daemon/core/contract/board.ts";
import type { Powers } from "../speed-control/speed-control.ts";

export interface Reading extends BoardExtras {
  left: number;
  right: number;
  /** The board's own measure, where its counts are too coarse to show a start. */
  speeds?: WheelSpeeds;
}

export type Heard =
  /** The board is the right kind, and its time-out is set. */
  | { kind: "greeted" }
  /** The answer to the newest request. */
  | { kind: "reading"; reading: Reading }
  /** `wasAnswer`: it stood where the reading was due, so there is nothing left to wait for. */
  | { kind: "garbled"; wasAnswer: boolean }
  /** The board has lost what the greeting set up, as it does when its power dips. */
  | { kind: "restarted" };

/** One board's protocol, from a greeting onwards. It turns calls into bytes and back, and does no I/O. */
export interface Conversation {
  /** Why the device that answers must not be driven; null if nothing is known against it. */
  readonly refusal: string | null;
  /** Sent again and again until the board is greeted. It never turns a wheel. */
  greeting(): Uint8Array;
  /** Set for firmware that takes no raw power. Its own loop is then sent the speeds. */
  readonly holdsSpeeds?: boolean;
  /** A command to the motors and a request for a reading. */
  request(powers: Powers, wheels: WheelSpeeds): Uint8Array;
  /** The request alone, because its answer is overdue. */
  reminder(): Uint8Array;
  /**
   * Only for a board that takes one packet at a time: the next packet of the greeting, request or
   * reminder, once the one before it has been answered. The last asks for the counts.
   */
  nextPacket?(): Uint8Array | null;
  hear(bytes: Uint8Array, nowS: number): Heard[];
}

export interface Dialect {
  /** What the board is called in messages. */
  readonly name: string;
  readonly traits: BoardTraits;
  /** Opening the port may restart the board, so a silent one is left alone for this long. */
  readonly longestBootS: number;
  readonly zeroFrame: Uint8Array;
  begin(): Conversation;
}
