// Slamtec RPLIDAR A1, A2 and C1, in their standard scan mode. Slamtec filters nothing, and many units
// give every return the same quality, so that is not read.
import { type LidarModel, type LidarSession, type SampleSink, stepDeg } from "./protocol.ts";

const STOP = Uint8Array.of(0xa5, 0x25);
const RESET = Uint8Array.of(0xa5, 0x40);
const SCAN = Uint8Array.of(0xa5, 0x20);
const GET_HEALTH = Uint8Array.of(0xa5, 0x52);
const HEALTH_REPLY = Buffer.of(0xa5, 0x5a, 0x03, 0x00, 0x00, 0x00, 0x06);
const HEALTH_BYTES = HEALTH_REPLY.length + 3;
const PROTECTION_STOP = 2;

const AFTER_STOP_S = 0.1;
const AFTER_RESET_S = 1;
const REPLY_TIMEOUT_S = 0.5;

const SAMPLE_BYTES = 5;
/** An A1 corrects each angle for its range, so neighbours can be several degrees apart, either way. */
const LARGEST_STEP_DEG = 15;
/** So many samples in a row must agree before the stream counts as aligned. */
const SAMPLES_TO_ALIGN = 10;
/** A byte lost from a sample's range shows only in those after it, so each waits for so many. */
const WITNESSES = 3;

/** A request with a payload ends in the XOR of its bytes. */
function setMotorPwm(pwm: number): Uint8Array {
  const bytes = [0xa5, 0xf0, 2, pwm & 0xff, pwm >> 8];
  return Uint8Array.of(
    ...bytes,
    bytes.reduce((sum, byte) => sum ^ byte),
  );
}

/** `motorPwm` is for a lidar whose adapter must be told to run the motor. */
export function rplidarModel(
  name: string,
  baud: number,
  samplesPerS: number,
  { motorPwm }: { motorPwm?: number } = {},
): LidarModel {
  return {
    name,
    baud,
    bytesPerS: samplesPerS * SAMPLE_BYTES,
    spinsOnClearDtr: true,
    stopCommand: motorPwm ? Uint8Array.of(...setMotorPwm(0), ...STOP) : STOP,
    begin: () => new RplidarSession(motorPwm),
  };
}

/** Stops whatever an earlier user left running, asks after its health, and then has it scan. */
class RplidarSession implements LidarSession {
  fault: string | null = null;

  private stage: "unknown" | "stopped" | "asked" | "faulty" | "healthy" | "spinning" | "scanning" = "unknown";
  private dueAtS = Number.NEGATIVE_INFINITY;
  private unread: Buffer = Buffer.alloc(0);
  private readonly samples = new SampleStream();

  constructor(private readonly motorPwm: number | undefined) {}

  command(nowS: number): Uint8Array | null {
    const send = (command: Uint8Array, stage: typeof this.stage, waitS: number): Uint8Array => {
      this.stage = stage;
      this.dueAtS = nowS + waitS;
      return command;
    };
    if (this.stage === "healthy" && this.motorPwm) return send(setMotorPwm(this.motorPwm), "spinning", 0);
    if (this.stage === "healthy" || this.stage === "spinning")
      return send(SCAN, "scanning", Number.POSITIVE_INFINITY);
    if (this.stage === "faulty") return send(RESET, "unknown", AFTER_RESET_S);
    if (nowS < this.dueAtS) return null;
    if (this.stage === "stopped") return send(GET_HEALTH, "asked", REPLY_TIMEOUT_S);
    return send(STOP, "stopped", AFTER_STOP_S);
  }

  hear(bytes: Buffer, sink: SampleSink): void {
    if (this.stage === "scanning") this.samples.push(bytes, sink);
    else if (this.stage === "asked") this.hearHealth(bytes);
  }

  private hearHealth(bytes: Buffer): void {
    const heard = Buffer.concat([this.unread, bytes]);
    const at = heard.indexOf(HEALTH_REPLY);
    if (at < 0 || at + HEALTH_BYTES > heard.length) {
      this.unread = heard.subarray(1 - HEALTH_BYTES);
      return;
    }
    this.unread = Buffer.alloc(0);
    const statusAt = at + HEALTH_REPLY.length;
    const isFaulty = heard[statusAt] === PROTECTION_STOP;
    this.stage = isFaulty ? "faulty" : "healthy";
    this.fault = isFaulty ? `has shut itself down with error ${heard.readUInt16LE(statusAt + 1)}` : null;
  }
}

/**
 * Samples have no checksum, and a quarter of misaligned ones pass their check bits. So one is
 * believed only among neighbours that pass too, and whose angles follow on from it.
 */
export class SampleStream {
  private unread: Buffer = Buffer.alloc(0);
  private aligned = false;

  push(bytes: Buffer, sink: SampleSink): void {
    const carried = this.unread.length;
    const stream = Buffer.concat([this.unread, bytes]);
    let at = 0;
    while (at + (this.aligned ? WITNESSES + 1 : SAMPLES_TO_ALIGN) * SAMPLE_BYTES <= stream.length) {
      if (this.aligned) {
        this.aligned = follows(stream, at + WITNESSES * SAMPLE_BYTES);
        if (this.aligned) sink(angleDegAt(stream, at), stream.readUInt16LE(at + 3) / 4000, at - carried);
      } else {
        // The first of the run is passed over: it may begin with the end of the damage.
        this.aligned = beginsRun(stream, at);
      }
      at += this.aligned ? SAMPLE_BYTES : 1;
    }
    this.unread = stream.subarray(at);
  }
}

/** NaN if the check bits fail, or the angle is not one. */
function angleDegAt(stream: Buffer, at: number): number {
  const startBits = (stream[at] ?? 0) & 3;
  const word = stream.readUInt16LE(at + 1);
  const angleDeg = (word >> 1) / 64;
  return (startBits === 1 || startBits === 2) && word & 1 && angleDeg <= 360 ? angleDeg : Number.NaN;
}

function follows(stream: Buffer, at: number): boolean {
  return Math.abs(stepDeg(angleDegAt(stream, at - SAMPLE_BYTES), angleDegAt(stream, at))) <= LARGEST_STEP_DEG;
}

/** Misread, an even range can pass for a steady angle, so the run must also have turned. */
function beginsRun(stream: Buffer, at: number): boolean {
  const lastAt = at + (SAMPLES_TO_ALIGN - 1) * SAMPLE_BYTES;
  for (let next = at + SAMPLE_BYTES; next <= lastAt; next += SAMPLE_BYTES) {
    if (!follows(stream, next)) return false;
  }
  return stepDeg(angleDegAt(stream, at), angleDegAt(stream, lastAt)) > 1;
}
