import type { BoardTraits, WheelSpeeds } from "../../daemon/core/control/board.ts";
import { crc16 } from "../serial/crc16.ts";
import { speedSteps } from "../serial/speed-steps.ts";

const SET_TIMEOUT = 14;
const READ_TIMEOUT = 15;
const READ_BATTERY = 24;
const SET_DUTIES = 34;
const SET_SPEEDS = 37;
const READ_ENCODERS = 78;

/** The board's reply to a write whose CRC was right. To any other it says nothing. */
export const ACK: number = 0xff;
export const TIMEOUT_TENTHS: number = 3;
/** The replies to the three reads, each with its CRC. */
export const STATUS_BYTES: number = 17;

export interface RoboclawStatus {
  timeoutTenths: number;
  left: number;
  right: number;
  batteryV: number;
}

export function roboclawTraits(metresPerCount: number): BoardTraits {
  return {
    commandTimeoutS: TIMEOUT_TENTHS / 10,
    replyDelayS: 0.06,
    speedStepMps: metresPerCount,
    largestSpeedMps: (2 ** 31 - 1) * metresPerCount,
  };
}

/** Duty 0, not speed 0, which would leave the speed loop free to drive on a bad encoder. */
export function encodeZero(address: number): Buffer {
  return packet(address, SET_DUTIES, [0, 0, 0, 0]);
}

export function encodeTimeout(address: number): Buffer {
  return packet(address, SET_TIMEOUT, [TIMEOUT_TENTHS]);
}

/** M1 is the left wheel. */
export function encodeSpeeds(address: number, wheels: WheelSpeeds, traits: BoardTraits): Buffer {
  const [left, right] = speedSteps(wheels, traits);
  if (left === 0 && right === 0) return encodeZero(address);
  const data = Buffer.alloc(8);
  data.writeInt32BE(left, 0);
  data.writeInt32BE(right, 4);
  return packet(address, SET_SPEEDS, data);
}

export function encodeStatusRequest(address: number): Buffer {
  return Buffer.from([address, READ_TIMEOUT, address, READ_ENCODERS, address, READ_BATTERY]);
}

/** Null unless `bytes` begins with a status whose three CRCs are right. */
export function decodeStatus(address: number, bytes: Buffer): RoboclawStatus | null {
  if (bytes.length < STATUS_BYTES) return null;
  const holds = (command: number, from: number, to: number): boolean =>
    crc16([address, command, ...bytes.subarray(from, to)]) === bytes.readUInt16BE(to);
  if (!(holds(READ_TIMEOUT, 0, 1) && holds(READ_ENCODERS, 3, 11) && holds(READ_BATTERY, 13, 15))) return null;
  return {
    timeoutTenths: bytes.readUInt8(0),
    left: bytes.readInt32BE(3),
    right: bytes.readInt32BE(7),
    batteryV: bytes.readUInt16BE(13) / 10,
  };
}

function packet(address: number, command: number, data: Iterable<number>): Buffer {
  const body = [address, command, ...data];
  const crc = crc16(body);
  return Buffer.from([...body, crc >> 8, crc & 0xff]);
}
