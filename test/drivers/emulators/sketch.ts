// What our sketch does with its default pins, for runs that are too long for the emulated Uno.
import { Chassis } from "../../support/chassis.ts";

const WIRING = [
  { pwm: 5, dir: 7 },
  { pwm: 6, dir: 9 },
];
const NAME = `\xf0\x79\x01\x01${"SurefootFirmata".replace(/./g, "$&\0")}\xf7`;

const sevenBits = (value: number, length: number) =>
  Array.from({ length }, (_, index) => (value >>> (7 * index)) & 0x7f);

function sysex(body: number[]) {
  let crc = 0;
  for (const byte of body) {
    crc ^= byte << 8;
    for (let bit = 0; bit < 8; bit += 1) crc = ((crc << 1) ^ (crc & 0x8000 ? 0x1021 : 0)) & 0xffff;
  }
  return String.fromCharCode(0xf0, ...body, ...sevenBits(crc, 3), 0xf7);
}

export class SketchModel extends Chassis {
  autoStopS = 0.3;

  private isConfigured = false;
  private message: number[] = [];
  private outputs = WIRING.map(() => ({ duty: 0, sign: -1 }));

  receive(text: string, nowS: number) {
    this.advanceTo(nowS);
    if (nowS < this.deafUntilS) return "";
    return [...Buffer.from(text, "latin1")].map((byte) => this.take(byte, nowS)).join("");
  }

  reboot() {
    this.isConfigured = false;
    this.timeOut();
    super.reboot();
  }

  protected timeOut() {
    for (const output of this.outputs) output.duty = 0;
    super.timeOut();
  }

  private take(byte: number, nowS: number) {
    const [command, ...body] = this.message;
    if (byte & 0x80) {
      this.message = [byte];
      if (byte === 0xf9) return "\xf9\x02\x05";
      return byte === 0xf7 && command === 0xf0 ? this.answer(body, nowS) : "";
    }
    this.message.push(byte);
    if (command !== 0xf0 && body.length === 1 && this.isConfigured)
      this.write(command, body[0] | (byte << 7), nowS);
    return "";
  }

  private write(command: number, value: number, nowS: number) {
    for (const [side, { pwm, dir }] of WIRING.entries()) {
      const output = this.outputs[side];
      if (command === (0x90 | (dir >> 3))) output.sign = (value >> (dir & 7)) & 1 ? 1 : -1;
      if (command === (0xe0 | pwm)) [output.duty, this.commandedAtS] = [value / 255, nowS];
      this.wheels[side].power = output.sign * output.duty + 0;
    }
  }

  private answer([kind, ...rest]: number[], nowS: number) {
    if (kind === 0x79) return NAME;
    if (kind === 1) {
      this.isConfigured = true;
      return sysex([kind, ...rest.slice(0, -3)]);
    }
    const counts = this.wheels.flatMap(({ ticks }) => sevenBits(Math.round(ticks), 5));
    return kind === 2
      ? sysex([kind, rest[0], this.isConfigured ? 4 : 0, ...sevenBits(nowS * 1000, 2), ...counts])
      : "";
  }
}
