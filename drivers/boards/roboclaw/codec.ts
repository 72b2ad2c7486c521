import type { BoardTraits } from "../../../daemon/core/contract/board.ts";
import { crc16 } from "../../serial/crc16.ts";
import { NO_POWER, type Powers } from "../../speed-control/speed-control.ts";

const SET_TIMEOUT = 14;
const SET_DUTIES = 34;
const FULL_DUTY = 32_767;
const READS = {
  timeout: { command: 15, dataBytes: 1 },
  battery: { command: 24, dataBytes: 2 },
  encoders: { command: 78, dataBytes: 8 },
};
const CRC_BYTES = 2;

/** The board's reply to a write whose CRC was right. To any other it says nothing. */
export const ACK: number = 0xff;
export const TIMEOUT_TENTHS: number = 3;

export type Read = keyof typeof READS;

export const ROBOCLAW_TRAITS: BoardTraits = { commandTimeoutS: TIMEOUT_TENTHS / 10, replyDelayS: 0.1 };

export function encodeZero(address: number): Buffer {
  return encodeDuties(address, NO_POWER);
}

export function encodeTimeout(address: number): Buffer {
  return packet(address, SET_TIMEOUT, [TIMEOUT_TENTHS]);
}

/** M1 is the left wheel. */
export function encodeDuties(address: number, { left, right }: Powers): Buffer {
  const data = Buffer.alloc(4);
  data.writeInt16BE(Math.round(left * FULL_DUTY), 0);
  data.writeInt16BE(Math.round(right * FULL_DUTY), 2);
  return packet(address, SET_DUTIES, data);
}

export function encodeRead(address: number, read: Read): Buffer {
  return Buffer.from([address, READS[read].command]);
}

export function replyBytes(read: Read): number {
  return READS[read].dataBytes + CRC_BYTES;
}

/** The data of the first reply to `read` in `bytes`. Replies have no framing, so it is found by its CRC. */
export function findReply(address: number, read: Read, bytes: Buffer): Buffer | null {
  const { command, dataBytes } = READS[read];
  for (let at = 0; at + replyBytes(read) <= bytes.length; at += 1) {
    const data = bytes.subarray(at, at + dataBytes);
    if (crc16([address, command, ...data]) === bytes.readUInt16BE(at + dataBytes)) return data;
  }
  return null;
}

function packet(address: number, command: number, data: Iterable<number>): Buffer {
  const body = [address, command, ...data];
  const crc = crc16(body);
  return Buffer.from([...body, crc >> 8, crc & 0xff]);
}
