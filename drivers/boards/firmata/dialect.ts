import { batteryFrom } from "../../serial/battery.ts";
import type { Conversation, Dialect, Heard } from "../../serial/dialect.ts";
import type { Powers } from "../../speed-control/speed-control.ts";
import {
  CONFIGURE,
  decodeReport,
  encodeInputs,
  encodePins,
  encodeZero,
  FIRMATA_TRAITS,
  REPORT,
  type Report,
  SKETCH,
  WHO_IS_THERE,
} from "./codec.ts";
import type { FirmataConfig } from "./config.ts";
import { JohnnyFive, type Message, type Sketch } from "./johnny-five.ts";

const FLASH = `Flash ${SKETCH.name} from drivers/firmware, as docs/reference/boards.md shows.`;

export function firmataDialect(config: FirmataConfig): Dialect {
  const five = new JohnnyFive(config);
  return {
    name: `${SKETCH.name} sketch`,
    traits: FIRMATA_TRAITS,
    longestBootS: 5,
    zeroFrame: encodeZero(config),
    begin: () => new FirmataConversation(config, five),
  };
}

class FirmataConversation implements Conversation {
  refusal: string | null = null;

  private readonly config: FirmataConfig;
  private readonly five: JohnnyFive;
  private readonly inputs: number[];
  private stage: "unknown" | "named" | "greeted" = "unknown";
  private sequence = 0;

  constructor(config: FirmataConfig, five: JohnnyFive) {
    this.config = config;
    this.five = five;
    this.inputs = encodeInputs(config);
  }

  greeting(): Uint8Array {
    return this.stage === "unknown" ? WHO_IS_THERE : this.five.sysex(encodePins(this.config));
  }

  request({ left, right }: Powers): Uint8Array {
    this.sequence = (this.sequence + 1) % 128;
    return Buffer.concat([this.five.power([left, right]), this.reminder()]);
  }

  reminder(): Uint8Array {
    return this.five.sysex([REPORT, this.sequence, ...this.inputs]);
  }

  hear(bytes: Uint8Array): Heard[] {
    return this.five.hear(bytes).flatMap((message) => this.hearMessage(message));
  }

  private hearMessage(message: Message): Heard[] {
    if (message.kind === "garbled") return [{ kind: "garbled", wasAnswer: false }];
    if (message.kind === "sketch") {
      if (this.stage === "greeted") return [{ kind: "restarted" }];
      this.refusal = refusalOf(message, this.inputs.length > 0);
      this.stage = this.refusal === null ? "named" : "unknown";
      return [];
    }
    if (message.bytes[0] === CONFIGURE) {
      if (this.stage !== "named" || String(message.bytes) !== String(encodePins(this.config))) return [];
      this.stage = "greeted";
      return [{ kind: "greeted" }];
    }
    return this.stage === "greeted" ? this.hearReport(decodeReport(message.bytes, this.inputs)) : [];
  }

  private hearReport(report: Report | null): Heard[] {
    if (report === null) return [{ kind: "garbled", wasAnswer: true }];
    if (!report.configured) return [{ kind: "restarted" }];
    if (report.sequence !== this.sequence) return [];
    const { pins, battery, plugged_in_pin } = this.config;
    const pressed = {
      ...(pins.emergency_stop !== undefined && { emergency_stop: report.emergencyStop }),
      ...(pins.bumper !== undefined && { bumper: report.bumper }),
    };
    const power = {
      ...batteryFrom(battery, report.batteryLevel),
      ...(plugged_in_pin !== undefined && { pluggedIn: report.chargerHigh }),
    };
    return [{ kind: "reading", reading: { left: report.left, right: report.right, pressed, ...power } }];
  }
}

function refusalOf({ name, major, minor }: Sketch, needsInputs: boolean): string | null {
  if (name !== SKETCH.name) {
    return `runs ${JSON.stringify(name)}, which would never stop the motors by itself. ${FLASH}`;
  }
  if (major !== SKETCH.major) return `runs version ${major} of the sketch, not ${SKETCH.major}. ${FLASH}`;
  if (!needsInputs || minor >= SKETCH.minorWithInputs) return null;
  return `runs version ${major}.${minor} of the sketch, which cannot read a battery or a charger. ${FLASH}`;
}
