import type { Conversation, Dialect, Heard } from "../../serial/dialect.ts";
import type { Powers } from "../../speed-control/speed-control.ts";
import {
  ACK,
  encodeDuties,
  encodeRead,
  encodeTimeout,
  encodeZero,
  findReply,
  type Read,
  ROBOCLAW_TRAITS,
  replyBytes,
  TIMEOUT_TENTHS,
} from "./codec.ts";

const NOTHING = Buffer.alloc(0);
/** What else is read before the counts, exchange by exchange. */
const CHORES: (Read | null)[] = ["battery", null, null, null, "timeout", null, null, null];
const MOST_UNACKNOWLEDGED = 3;
/** No trip starts on an unknown voltage, so one damaged reply must not withdraw it. */
const MOST_BATTERY_MISSES = 1;
const DROPS_DUTIES =
  "answers reads but does not acknowledge motor commands. Check its cable and its firmware.";

type Packet = Read | "zero" | "set-timeout" | "duties";

export function roboclawDialect(address: number): Dialect {
  const zero = encodeZero(address);
  return {
    name: `RoboClaw with address ${address}`,
    traits: ROBOCLAW_TRAITS,
    longestBootS: 5,
    // A zero waits for no reply, so the board may be talking and miss it. Three outlast the longest reply.
    zeroFrame: Buffer.concat([zero, zero, zero]),
    begin: () => new RoboclawConversation(address),
  };
}

/**
 * One packet at a time, as the maker's libraries send them. A board that restarts on an open port
 * forgets its time-out, so that is read again now and then, and after every missing reply.
 */
class RoboclawConversation implements Conversation {
  private readonly address: number;
  private timeoutRefusal: string | null = null;
  private greeted = false;
  private awaited: Packet | null = null;
  private queued: (Read | "set-timeout")[] = [];
  private unread: Buffer = NOTHING;
  private exchanges = 0;
  private standing = true;
  private unacknowledged = 0;
  private batteryMisses = 0;
  private battery: { batteryV?: number } = {};

  constructor(address: number) {
    this.address = address;
  }

  get refusal(): string | null {
    return this.timeoutRefusal ?? (this.unacknowledged > MOST_UNACKNOWLEDGED ? DROPS_DUTIES : null);
  }

  /** It follows a zero, whose reply comes first. */
  greeting(): Uint8Array {
    this.expect("zero");
    this.queued = ["set-timeout", "timeout"];
    return NOTHING;
  }

  request(powers: Powers): Uint8Array {
    const chore = CHORES[this.exchanges++ % CHORES.length];
    const isCut = powers.left === 0 && powers.right === 0;
    const staysStanding = this.standing && isCut;
    this.standing = isCut;
    this.queued = ["encoders"];
    // A parked robot ticks slowly, and a third packet would leave its counts too old to set off on.
    if (chore && staysStanding) return this.ask(chore);
    if (chore) this.queued.unshift(chore);
    this.expect("duties");
    this.unacknowledged += 1;
    return encodeDuties(this.address, powers);
  }

  /** It begins with a tick's silence, which makes the board drop any half packet. */
  reminder(): Uint8Array {
    if (this.awaited === "battery" && ++this.batteryMisses > MOST_BATTERY_MISSES) this.battery = {};
    this.expect(null);
    this.queued = ["timeout", "encoders"];
    return NOTHING;
  }

  nextPacket(): Uint8Array | null {
    // A tick is ample for a one-byte acknowledgement to leave, and on a slow link it need not have arrived.
    const next = this.awaited === null || this.awaited === "duties" ? this.queued.shift() : undefined;
    return next ? this.ask(next) : null;
  }

  hear(bytes: Uint8Array): Heard[] {
    const { awaited } = this;
    if (awaited === null || bytes.length === 0) return [];
    this.unread = Buffer.concat([this.unread, bytes]);
    // Duties, and zeros that were sent out of turn, leave their acknowledgements ahead of any reply.
    const afterAcks = this.unread.findIndex((byte) => byte !== ACK);
    if (awaited === "zero" || awaited === "set-timeout" || awaited === "duties") {
      if (afterAcks >= 0) return this.garbled();
      if (awaited === "duties") this.unacknowledged = 0;
      this.expect(null);
      return [];
    }
    const data = findReply(this.address, awaited, this.unread);
    if (data) {
      if (this.unread.length > replyBytes(awaited) && this.unread[0] === ACK) this.unacknowledged = 0;
      this.expect(null);
      return this.hearData(awaited, data);
    }
    if (afterAcks >= 0 && this.unread.length - afterAcks >= replyBytes(awaited)) return this.garbled();
    return [];
  }

  private ask(packet: Read | "set-timeout"): Uint8Array {
    this.expect(packet);
    return packet === "set-timeout" ? encodeTimeout(this.address) : encodeRead(this.address, packet);
  }

  private expect(packet: Packet | null): void {
    this.awaited = packet;
    this.unread = NOTHING;
  }

  private garbled(): Heard[] {
    this.unread = NOTHING;
    return [{ kind: "garbled", wasAnswer: true }];
  }

  private hearData(read: Read, data: Buffer): Heard[] {
    switch (read) {
      case "timeout":
        return this.hearTimeout(data.readUInt8(0));
      case "battery":
        this.batteryMisses = 0;
        this.battery = { batteryV: data.readUInt16BE(0) / 10 };
        return [];
      case "encoders": {
        const reading = { left: data.readInt32BE(0), right: data.readInt32BE(4), ...this.battery };
        return [{ kind: "reading", reading }];
      }
    }
  }

  private hearTimeout(tenths: number): Heard[] {
    if (tenths !== TIMEOUT_TENTHS) {
      this.timeoutRefusal =
        `did not take a serial time-out of ${TIMEOUT_TENTHS / 10} s (it reports ${tenths / 10} s), ` +
        "so it might not stop by itself. Update its firmware with Motion Studio.";
      return this.greeted ? [{ kind: "restarted" }] : [];
    }
    this.timeoutRefusal = null;
    if (this.greeted) return [];
    this.greeted = true;
    return [{ kind: "greeted" }];
  }
}
