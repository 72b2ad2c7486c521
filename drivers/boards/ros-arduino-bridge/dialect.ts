import type { WheelSpeeds } from "../../../daemon/core/contract/board.ts";
import { metresPerCount } from "../../../daemon/core/contract/limits.ts";
import type { RobotConfig } from "../../../daemon/core/contract/robot-config.ts";
import { batteryFrom } from "../../serial/battery.ts";
import type { Conversation, Dialect, Heard } from "../../serial/dialect.ts";
import { LineSplitter } from "../../serial/line-splitter.ts";
import type { Powers } from "../../speed-control/speed-control.ts";
import {
  BRIDGE_TRAITS,
  type BridgeReply,
  decodeReply,
  encodeGains,
  encodePinReads,
  encodePowers,
  encodeSpeeds,
  NO_RAW_POWER,
  READ_BAUD,
  READ_COUNTS,
  speedStepMps,
  ZERO_COMMAND,
} from "./codec.ts";
import type { BridgeConfig } from "./config.ts";

const MOST_WITHOUT_PINS = 3;
const NO_PINS =
  "does not answer for its pins. Flash firmware that has the commands `a` and `d`, " +
  "or remove driver.battery and driver.plugged_in_pin.";

export function bridgeDialect(config: BridgeConfig, robot: RobotConfig): Dialect {
  return {
    name: "ros_arduino_bridge board",
    traits: BRIDGE_TRAITS,
    longestBootS: 5,
    zeroFrame: Buffer.from(ZERO_COMMAND),
    begin: () => new BridgeConversation(config, robot),
  };
}

class BridgeConversation implements Conversation {
  holdsSpeeds = false;

  private readonly config: BridgeConfig;
  private readonly metresPerCount: number;
  private readonly crawlMps: number;
  private readonly pinReads: string[];
  private readonly lines = new LineSplitter();
  /** Counts that come before the command's own reply answer an earlier request. */
  private commandAnswered = false;
  private lastReply: BridgeReply["kind"] | undefined;
  private pinLevels: number[] = [];
  private countsWithoutPins = 0;

  constructor(config: BridgeConfig, robot: RobotConfig) {
    this.config = config;
    this.metresPerCount = metresPerCount(robot);
    this.crawlMps = robot.min_speed_mps;
    this.pinReads = encodePinReads(config);
  }

  get refusal(): string | null {
    const stepMps = speedStepMps(this.metresPerCount);
    if (this.holdsSpeeds && stepMps > this.crawlMps) {
      const cause = `lacks the command \`o\`, so its speeds come in steps of ${stepMps.toFixed(3)} m/s.`;
      return `${cause} Flash firmware that has it, or raise robot.min_speed_mps to that.`;
    }
    return this.countsWithoutPins > MOST_WITHOUT_PINS ? NO_PINS : null;
  }

  greeting(): Uint8Array {
    this.lastReply = undefined;
    return Buffer.from((this.holdsSpeeds ? encodeGains(this.metresPerCount) : "") + NO_RAW_POWER + READ_BAUD);
  }

  request(powers: Powers, wheels: WheelSpeeds): Uint8Array {
    this.commandAnswered = false;
    const command = this.holdsSpeeds ? encodeSpeeds(wheels, this.metresPerCount) : encodePowers(powers);
    return Buffer.from(command + this.reads());
  }

  reminder(): Uint8Array {
    this.lines.spoilUnfinished();
    this.commandAnswered = true;
    return Buffer.from(this.reads());
  }

  hear(bytes: Uint8Array): Heard[] {
    return this.lines.push(bytes).flatMap((line) => this.hearLine(line));
  }

  private reads(): string {
    this.pinLevels = [];
    return this.pinReads.join("") + READ_COUNTS;
  }

  private hearLine(line: string): Heard[] {
    const reply = decodeReply(line);
    const { lastReply } = this;
    this.lastReply = reply.kind;
    if (reply.kind === "number" && reply.value === this.config.baud) return this.hearBaud(lastReply);
    const wasAnswer = this.commandAnswered;
    if (reply.kind === "counts") return wasAnswer ? [this.hearCounts(reply.left, reply.right)] : [];
    if (reply.kind === "number" && wasAnswer && this.pinLevels.length < this.pinReads.length) {
      this.pinLevels.push(reply.value);
      return [];
    }
    this.commandAnswered = true;
    return reply.kind === "ok" ? [] : [{ kind: "garbled", wasAnswer }];
  }

  /** The reply before it was to `NO_RAW_POWER`. Firmware that refused that is greeted again, with gains. */
  private hearBaud(toRawPower: BridgeReply["kind"] | undefined): Heard[] {
    const hadGains = this.holdsSpeeds;
    this.holdsSpeeds = toRawPower === "unknown-command";
    return toRawPower === "ok" || (hadGains && this.holdsSpeeds) ? [{ kind: "greeted" }] : [];
  }

  /** The levels have only their order to name them, so with one missing none can be used. */
  private hearCounts(left: number, right: number): Heard {
    const { battery, plugged_in_pin } = this.config;
    const levels = this.pinLevels.splice(0);
    if (levels.length < this.pinReads.length) {
      this.countsWithoutPins += 1;
      return { kind: "garbled", wasAnswer: true };
    }
    this.countsWithoutPins = 0;
    const charger = plugged_in_pin !== undefined && { pluggedIn: levels.at(-1) !== 0 };
    return { kind: "reading", reading: { left, right, ...batteryFrom(battery, levels[0] ?? 0), ...charger } };
  }
}
