// LDROBOT LD06 and LD19. They stream frames of twelve points unasked, and take no commands.
import { faintEchoes } from "./faint-echoes.ts";
import { type LidarModel, type LidarSession, type SampleSink, stepDeg } from "./protocol.ts";

const HEADER = Buffer.of(0x54, 0x2c);
const FRAME_BYTES = 47;
const POINTS = 12;
const POINT_BYTES = 3;
const AT = { startAngle: 4, points: 6, endAngle: 42 };
/** Twice what the fastest turn gives. One damaged frame in 256 passes its CRC. */
const WIDEST_FRAME_DEG = 25;

/** CRC-8, polynomial 0x4D. */
const CRC_TABLE = Uint8Array.from({ length: 256 }, (_, byte) => {
  let crc = byte;
  for (let bit = 0; bit < 8; bit += 1) crc = ((crc << 1) ^ (crc & 0x80 ? 0x4d : 0)) & 0xff;
  return crc;
});

export function ldrobotModel(name: string): LidarModel {
  return {
    name,
    baud: 230_400,
    bytesPerS: (4500 / POINTS) * FRAME_BYTES,
    spinsOnClearDtr: false,
    stopCommand: null,
    findFaint: faintEchoes,
    begin: () => new LdrobotSession(),
  };
}

class LdrobotSession implements LidarSession {
  readonly fault = null;

  private unread: Buffer = Buffer.alloc(0);

  command(): null {
    return null;
  }

  hear(bytes: Buffer, sink: SampleSink): void {
    const carried = this.unread.length;
    const stream = Buffer.concat([this.unread, bytes]);
    let at = 0;
    while (at + FRAME_BYTES <= stream.length) {
      at += readFrame(stream, at, at - carried, sink) ? FRAME_BYTES : 1;
    }
    this.unread = stream.subarray(at);
  }
}

/** False, with nothing given to `sink`, unless a sound frame begins at `at`. */
function readFrame(stream: Buffer, at: number, byteIndex: number, sink: SampleSink): boolean {
  if (stream[at] !== HEADER[0] || stream[at + 1] !== HEADER[1] || !crcHolds(stream, at)) return false;
  const startDeg = stream.readUInt16LE(at + AT.startAngle) / 100;
  const endDeg = stream.readUInt16LE(at + AT.endAngle) / 100;
  const spanDeg = stepDeg(startDeg, endDeg);
  if (Math.max(startDeg, endDeg) > 360 || spanDeg < 0 || spanDeg > WIDEST_FRAME_DEG) return false;
  for (let point = 0; point < POINTS; point += 1) {
    const share = point / (POINTS - 1);
    const pointAt = at + AT.points + point * POINT_BYTES;
    const [rangeM, intensity] = [stream.readUInt16LE(pointAt) / 1000, stream.readUInt8(pointAt + 2)];
    // A frame is sent once its last point has been measured.
    sink((startDeg + share * spanDeg) % 360, rangeM, byteIndex - (1 - share) * FRAME_BYTES, intensity);
  }
  return true;
}

/** With its own CRC at the end, a sound frame leaves no remainder. */
function crcHolds(stream: Buffer, at: number): boolean {
  let crc = 0;
  for (let index = at; index < at + FRAME_BYTES; index += 1) crc = CRC_TABLE[crc ^ (stream[index] ?? 0)] ?? 0;
  return crc === 0;
}
