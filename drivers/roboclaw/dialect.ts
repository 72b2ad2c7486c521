import type { BoardTraits, WheelSpeeds } from "../../daemon/core/control/board.ts";
import type { Conversation, Dialect, Heard } from "../serial/dialect.ts";
import {
  ACK,
  decodeStatus,
  encodeSpeeds,
  encodeStatusRequest,
  encodeTimeout,
  encodeZero,
  type RoboclawStatus,
  roboclawTraits,
  STATUS_BYTES,
  TIMEOUT_TENTHS,
} from "./codec.ts";

export function roboclawDialect(address: number, metresPerCount: number): Dialect {
  const traits = roboclawTraits(metresPerCount);
  return {
    name: `RoboClaw with address ${address}`,
    traits,
    longestBootS: 5,
    zeroFrame: encodeZero(address),
    begin: () => new RoboclawConversation(address, traits),
  };
}

/** Every reading carries the time-out, because a board that restarts on an open port forgets it. */
class RoboclawConversation implements Conversation {
  refusal: string | null = null;

  private readonly address: number;
  private readonly traits: BoardTraits;
  private unread: Buffer = Buffer.alloc(0);
  private greeted = false;
  private awaitsAck = false;

  constructor(address: number, traits: BoardTraits) {
    this.address = address;
    this.traits = traits;
  }

  greeting(): Uint8Array {
    return Buffer.concat([encodeTimeout(this.address), encodeStatusRequest(this.address)]);
  }

  request(wheels: WheelSpeeds): Uint8Array {
    this.awaitsAck = true;
    return Buffer.concat([
      encodeSpeeds(this.address, wheels, this.traits),
      encodeStatusRequest(this.address),
    ]);
  }

  reminder(): Uint8Array {
    this.awaitsAck = false;
    return encodeStatusRequest(this.address);
  }

  /** Replies have no framing: a status is found by its CRCs. */
  hear(bytes: Uint8Array): Heard[] {
    const heard: Heard[] = [];
    this.unread = Buffer.concat([this.unread, bytes]);
    for (this.takeAcks(); this.unread.length >= STATUS_BYTES; this.takeAcks()) {
      const status = decodeStatus(this.address, this.unread);
      if (status) {
        this.unread = this.unread.subarray(STATUS_BYTES);
        heard.push(this.judge(status));
        continue;
      }
      const next = this.unread.findIndex(
        (_, at) => decodeStatus(this.address, this.unread.subarray(at)) !== null,
      );
      if (this.unread[next - 1] === ACK) this.awaitsAck = false;
      this.unread = this.unread.subarray(next < 0 ? this.unread.length : next);
      heard.push({ kind: "garbled", wasAnswer: next < 0 });
    }
    return heard;
  }

  private takeAcks(): void {
    while (this.unread[0] === ACK) {
      this.awaitsAck = false;
      this.unread = this.unread.subarray(1);
    }
  }

  private judge({ timeoutTenths, ...reading }: RoboclawStatus): Heard {
    if (timeoutTenths !== TIMEOUT_TENTHS) {
      this.refusal =
        `did not take a serial time-out of ${TIMEOUT_TENTHS / 10} s (it reports ${timeoutTenths / 10} s), ` +
        "so it might not stop by itself. Update its firmware with Motion Studio.";
      return this.greeted ? { kind: "restarted" } : { kind: "garbled", wasAnswer: false };
    }
    this.refusal = null;
    if (!this.greeted) {
      this.greeted = true;
      return { kind: "greeted" };
    }
    // With no acknowledgement, the board dropped the command, or this answers an earlier request.
    return this.awaitsAck ? { kind: "garbled", wasAnswer: false } : { kind: "reading", reading };
  }
}
