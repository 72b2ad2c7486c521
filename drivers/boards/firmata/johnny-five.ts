import { EventEmitter } from "node:events";
import { createRequire } from "node:module";
import { CONFIGURE, REPORT } from "./codec.ts";
import type { FirmataConfig, WheelPins } from "./config.ts";

// The parts of firmata-io and johnny-five that are used here. Neither comes with types.
interface Io extends EventEmitter {
  buffer: number[];
  firmware: { name: string; version: { major: number; minor: number } };
  reportVersionTimeoutId: NodeJS.Timeout;
  sysexCommand(message: number[]): void;
}
interface IoClass {
  new (transport: EventEmitter, options: object): Io;
  SYSEX_RESPONSE: Record<number, (io: Io) => void>;
}
interface Motor {
  direction: { value: number };
  forward(duty: number): void;
  reverse(duty: number): void;
  speed(duty: number): void;
  setPin(pin: number, level: number): void;
}
interface Five {
  Board: new (options: object) => object;
  Motor: new (options: object) => Motor;
}

export interface Sketch {
  name: string;
  major: number;
  minor: number;
}

export type Message =
  ({ kind: "sketch" } & Sketch) | { kind: "sysex"; bytes: number[] } | { kind: "garbled" };

const UNO_PINS = 20;
const FULL_DUTY = 255;
const LONGEST_MESSAGE = 256;

/**
 * johnny-five on a make-believe port: calls come back as bytes, and bytes as messages, so that
 * nothing is written but from a tick. It keeps every board that it ever makes, so one of these
 * serves all of a driver's connections.
 */
export class JohnnyFive {
  private readonly five: Five;
  private readonly io: Io;
  private readonly wheels: WheelPins[];
  private readonly port = Object.assign(new EventEmitter(), {
    write: (bytes: Buffer, done: () => void): void => {
      this.written.push(bytes);
      done();
    },
  });
  private written: Buffer[] = [];
  private messages: Message[] = [];
  private motors: { motor: Motor; pins: WheelPins }[] | null = null;

  constructor({ pins }: FirmataConfig) {
    // Loaded here, so that no other board pays for it.
    const require = createRequire(import.meta.url);
    const { Firmata }: { Firmata: IoClass } = require("firmata-io");
    this.five = require("johnny-five");
    this.wheels = [pins.left, pins.right];
    for (const kind of [CONFIGURE, REPORT]) {
      Firmata.SYSEX_RESPONSE[kind] = (io) => io.emit("sysex", io.buffer.slice(1, -1));
    }
    this.io = new Firmata(this.port, { skipCapabilities: true, pinCount: UNO_PINS });
    clearTimeout(this.io.reportVersionTimeoutId);
    this.io.on("sysex", (bytes: number[]) => this.messages.push({ kind: "sysex", bytes }));
    this.io.on("queryfirmware", () => {
      const { name, version } = this.io.firmware;
      this.messages.push({ kind: "sketch", name, ...version });
    });
  }

  hear(bytes: Uint8Array): Message[] {
    this.messages = [];
    try {
      this.port.emit("data", bytes);
      if (this.io.buffer.length > LONGEST_MESSAGE) throw new RangeError("a message with no end");
    } catch {
      // Noise can pass for a message that firmata-io trips over.
      this.io.buffer.length = 0;
      this.messages.push({ kind: "garbled" });
    }
    return this.messages;
  }

  sysex(message: number[]): Uint8Array {
    return this.capture(() => this.io.sysexCommand(message));
  }

  /** Left and right, each from -1 to 1. Only for a board that has given its name. */
  power(powers: number[]): Uint8Array {
    this.motors ??= this.makeMotors();
    const { motors } = this;
    return this.capture(() => {
      for (const [side, { motor, pins }] of motors.entries()) drive(motor, pins, powers[side] ?? 0);
    });
  }

  private makeMotors(): { motor: Motor; pins: WheelPins }[] {
    const board = new this.five.Board({ io: this.io, repl: false, sigint: false, debug: false });
    return this.wheels.map((pins) => {
      const { pwm, dir, cdir } = pins;
      return { motor: new this.five.Motor({ board, pins: { pwm, dir, cdir }, threshold: 0 }), pins };
    });
  }

  private capture(act: () => void): Uint8Array {
    this.written = [];
    act();
    return Buffer.concat(this.written);
  }
}

function drive(motor: Motor, { dir, cdir, reversed }: WheelPins, power: number): void {
  const duty = Math.round(Math.abs(power) * FULL_DUTY);
  const level = duty === 0 ? motor.direction.value : Number(power > 0 !== reversed);
  if (level !== motor.direction.value) {
    // These two pass through zero, so they are only for a change of direction.
    if (level === 1) motor.forward(duty);
    else motor.reverse(duty);
    return;
  }
  // Firmata has no checksum, so the direction is sent again, and a damaged one does not last.
  motor.setPin(dir, level);
  if (cdir !== undefined) motor.setPin(cdir, 1 - level);
  motor.speed(duty);
}
