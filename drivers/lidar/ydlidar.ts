// YDLIDAR X2 and X4. Their motors run while DTR is set, as it is on any open port.
import { type LidarModel, type LidarSession, type SampleSink, stepDeg } from "./protocol.ts";

const STOP = Uint8Array.of(0xa5, 0x65);
const SCAN = Uint8Array.of(0xa5, 0x60);
const AFTER_STOP_S = 0.1;

const HEADER = 0x55aa;
const HEAD_BYTES = 10;
const AT = { count: 3, startAngle: 4, endAngle: 6 };
const MOST_SAMPLES = 40;
const BYTES_PER_SAMPLE = 2 + HEAD_BYTES / MOST_SAMPLES;

export function ydlidarModel(name: string, baud: number, samplesPerS: number): LidarModel {
  return {
    name,
    baud,
    bytesPerS: samplesPerS * BYTES_PER_SAMPLE,
    spinsOnClearDtr: false,
    stopCommand: STOP,
    begin: () => new YdlidarSession(),
  };
}

/** An X4 must be told to scan. An X2 scans unasked, and hears nothing. */
class YdlidarSession implements LidarSession {
  readonly fault = null;

  private readonly commands = [STOP, SCAN];
  private dueAtS = Number.NEGATIVE_INFINITY;
  private unread: Buffer = Buffer.alloc(0);

  command(nowS: number): Uint8Array | null {
    if (nowS < this.dueAtS) return null;
    this.dueAtS = nowS + AFTER_STOP_S;
    return this.commands.shift() ?? null;
  }

  hear(bytes: Buffer, sink: SampleSink): void {
    const carried = this.unread.length;
    const stream = Buffer.concat([this.unread, bytes]);
    let at = 0;
    while (at + HEAD_BYTES <= stream.length) {
      const count = stream.readUInt8(at + AT.count);
      const mayBegin = stream.readUInt16LE(at) === HEADER && count >= 1 && count <= MOST_SAMPLES;
      const end = at + HEAD_BYTES + 2 * count;
      if (mayBegin && end > stream.length) break;
      at = mayBegin && readPacket(stream.subarray(at, end), at - carried, sink) ? end : at + 1;
    }
    this.unread = stream.subarray(at);
  }
}

/** False, with nothing given to `sink`, unless the packet is sound. */
function readPacket(packet: Buffer, byteIndex: number, sink: SampleSink): boolean {
  const [startDeg, endDeg] = [angleDegAt(packet, AT.startAngle), angleDegAt(packet, AT.endAngle)];
  const spanDeg = stepDeg(startDeg, endDeg);
  if (!checksumHolds(packet) || !(spanDeg >= 0)) return false;
  const count = packet.readUInt8(AT.count);
  // Bytes get the oldest date that fits, but a packet leaves all at once: on average, half its samples later.
  const sentIndex = byteIndex + count;
  for (let sample = 0; sample < count; sample += 1) {
    const rangeMm = packet.readUInt16LE(HEAD_BYTES + 2 * sample) / 4;
    const angleDeg = startDeg + (spanDeg * sample) / Math.max(1, count - 1) + parallaxDeg(rangeMm);
    sink((angleDeg + 360) % 360, rangeMm / 1000, sentIndex - (count - 1 - sample) * BYTES_PER_SAMPLE);
  }
  return true;
}

/** NaN if its check bit fails, or it is no angle. */
function angleDegAt(packet: Buffer, at: number): number {
  const word = packet.readUInt16LE(at);
  const angleDeg = (word >> 1) / 64;
  return word & 1 && angleDeg <= 360 ? angleDeg : Number.NaN;
}

/** The laser is beside the axis and aslant, so a return's true angle depends on its range. The figures are the maker's. */
function parallaxDeg(rangeMm: number): number {
  return rangeMm > 0 ? (Math.atan((21.8 * (155.3 - rangeMm)) / (155.3 * rangeMm)) * 180) / Math.PI : 0;
}

/** With its own checksum among them, a sound packet's words cancel. */
function checksumHolds(packet: Buffer): boolean {
  let rest = 0;
  for (let at = 0; at < packet.length; at += 2) rest ^= packet.readUInt16LE(at);
  return rest === 0;
}
