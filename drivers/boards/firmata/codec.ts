// The messages that drivers/firmware adds to Firmata. Numbers go seven bits a byte, lowest first.
import type { BoardTraits } from "../../../daemon/core/contract/board.ts";
import { analogChannel } from "../../serial/battery.ts";
import { crc16 } from "../../serial/crc16.ts";
import { type FirmataConfig, pinsInOrder } from "./config.ts";

export const SKETCH = { name: "SurefootFirmata", major: 1, minorWithInputs: 1 } as const;
export const CONFIGURE: number = 0x01;
export const REPORT: number = 0x02;
/** Firmata's own questions: the protocol's version, and the sketch's name. */
export const WHO_IS_THERE: Uint8Array = Uint8Array.of(0xf9, 0xf0, 0x79, 0xf7);

const ANALOG_MESSAGE = 0xe0;
const NO_PIN = 0x7f;
const CRC_BYTES = 3;
const REPORT_BYTES = 14;
const LEVELS_BYTES = 3;
const FLAG = { emergencyStop: 1, bumper: 2, configured: 4 };

export interface Report {
  sequence: number;
  configured: boolean;
  emergencyStop: boolean;
  bumper: boolean;
  left: number;
  right: number;
  /** These two mean something only where they were asked for. */
  batteryLevel: number;
  chargerHigh: boolean;
}

export const FIRMATA_TRAITS: BoardTraits = {
  commandTimeoutS: 0.3,
  replyDelayS: 0.1,
};

/** Plain Firmata, so that it needs no library. */
export function encodeZero({ pins }: FirmataConfig): Uint8Array {
  return Uint8Array.from([pins.left, pins.right].flatMap(({ pwm }) => [ANALOG_MESSAGE | pwm, 0, 0]));
}

/** The board sends the same message back once it has set its pins. */
export function encodePins({ pins }: FirmataConfig): number[] {
  const body = [CONFIGURE, ...pinsInOrder(pins).map((pin) => pin ?? NO_PIN)];
  const crc = crc16(body);
  return [...body, crc & 0x7f, (crc >> 7) & 0x7f, crc >> 14];
}

/** What a request for a report adds, to have the battery and the charger read too. */
export function encodeInputs({ battery, plugged_in_pin }: FirmataConfig): number[] {
  if (battery === undefined && plugged_in_pin === undefined) return [];
  return [battery ? analogChannel(battery) : NO_PIN, plugged_in_pin ?? NO_PIN];
}

/**
 * `message` begins with its kind. Null unless it is a whole report with the right CRC. A request has
 * no CRC, so the report must also name the `inputs` that were asked for.
 */
export function decodeReport(message: number[], inputs: number[]): Report | null {
  const field = (from: number, length: number): number =>
    message.slice(from, from + length).reduceRight((value, byte) => value * 128 + byte, 0);
  const levelsAt = 1 + REPORT_BYTES + inputs.length;
  const crcAt = levelsAt + (inputs.length > 0 ? LEVELS_BYTES : 0);
  if (message.length !== crcAt + CRC_BYTES || message[0] !== REPORT) return null;
  if (crc16(message.slice(0, crcAt)) !== field(crcAt, CRC_BYTES)) return null;
  if (inputs.some((pin, index) => message[1 + REPORT_BYTES + index] !== pin)) return null;
  const has = (flag: number): boolean => (field(2, 1) & flag) !== 0;
  return {
    sequence: field(1, 1),
    configured: has(FLAG.configured),
    emergencyStop: has(FLAG.emergencyStop),
    bumper: has(FLAG.bumper),
    left: field(5, 5) | 0,
    right: field(10, 5) | 0,
    batteryLevel: field(levelsAt, 2),
    chargerHigh: field(levelsAt + 2, 1) !== 0,
  };
}
