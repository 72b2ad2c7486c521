import { inflateSync } from "node:zlib";
import { PNG } from "pngjs";
import { MAP_LIMITS } from "../../core/world/map-schema.ts";
import { InputError, messageOf } from "../../platform/input-error.ts";

/** Flags that a pixel has besides its grey, and how many values it can then take. */
export const PIXEL = {
  translucent: 256,
  invisible: 512,
  coloured: 1024,
  unpainted: 2048,
  values: 4096,
} as const;

/** Of 255: an opacity of 5%, and a difference between channels that is a colour and not a cast. */
const [LEAST_VISIBLE_ALPHA, LEAST_CHROMA] = [13, 48];

export function greyOf(pixel: number): number {
  return pixel & 255;
}

export interface Picture {
  columns: number;
  rows: number;
  /** A grey from 0 (black) to 255, plus the flags of `PIXEL`. The top row is first. */
  pixels: Uint16Array;
}

function checkSize(columns: number, rows: number): void {
  if (columns * rows === 0) throw new Error("it has no pixels");
  if (columns * rows > MAP_LIMITS.cells) {
    throw new Error(`it is ${columns} by ${rows}, which is more than ${MAP_LIMITS.cells} cells`);
  }
}

const [HASH, ZERO, NINE, SPACE, CR, LF] = [35, 48, 57, 32, 13, 10];

/** The whole numbers in a PGM's text, past spaces and comments. */
class PgmText {
  offset = 2;

  constructor(private readonly bytes: Buffer) {}

  next(): number {
    const { bytes } = this;
    for (let inComment = false; this.offset < bytes.length; this.offset++) {
      const byte = bytes[this.offset] as number;
      inComment = byte === HASH || (inComment && byte !== CR && byte !== LF);
      if (!inComment && byte > SPACE) break;
    }
    if (this.offset === bytes.length) throw new Error("it is cut short");
    const start = this.offset;
    let value = 0;
    for (let byte = bytes[start] ?? 0; byte >= ZERO && byte <= NINE; byte = bytes[++this.offset] ?? 0) {
      value = value * 10 + byte - ZERO;
    }
    if (this.offset === start) throw new Error(`there should be a whole number at byte ${start}`);
    return value;
  }
}

function binarySamples(bytes: Buffer, headerEnd: number, count: number, white: number): () => number {
  const width = white > 255 ? 2 : 1;
  const spare = bytes.length - headerEnd - 1 - count * width;
  if (spare < 0) throw new Error("it is cut short");
  // One byte ends the header. Taking the second half of a Windows line ending for a pixel would shift the map.
  const hasCrLf = spare > 0 && bytes[headerEnd] === CR && bytes[headerEnd + 1] === LF;
  let offset = headerEnd + (hasCrLf ? 2 : 1) - width;
  return () => {
    offset += width;
    return width === 1 ? (bytes[offset] as number) : bytes.readUInt16BE(offset);
  };
}

function decodePgm(bytes: Buffer, isText: boolean): Picture {
  const text = new PgmText(bytes);
  const [columns, rows, white] = [text.next(), text.next(), text.next()];
  checkSize(columns, rows);
  if (white < 1 || white > 65_535) throw new Error(`its white is ${white}, and must be from 1 to 65535`);
  const nextSample = isText ? () => text.next() : binarySamples(bytes, text.offset, columns * rows, white);
  const pixels = new Uint16Array(columns * rows);
  for (let index = 0; index < pixels.length; index++) {
    const sample = nextSample();
    if (sample > white) throw new Error(`it has a pixel of ${sample}, above its white of ${white}`);
    pixels[index] = Math.round((sample * 255) / white);
  }
  return { columns, rows, pixels };
}

/** By colour type. */
const PNG_CHANNELS: Record<number, number> = { 0: 1, 2: 3, 3: 1, 4: 2, 6: 4 };

/** pngjs allocates what a header declares, unpacks an interlaced picture with no limit, and pads a short one. */
function checkPng(bytes: Buffer): void {
  const packed: Buffer[] = [];
  let [plainBytes, rowCount] = [0, 0];
  for (let offset = 8; offset < bytes.length; ) {
    const end = offset + 12 + (offset + 4 <= bytes.length ? bytes.readUInt32BE(offset) : 0);
    if (end > bytes.length) throw new Error("it is cut short");
    const [kind, body] = [
      bytes.toString("latin1", offset + 4, offset + 8),
      bytes.subarray(offset + 8, end - 4),
    ];
    if (kind === "IEND") break;
    if (kind === "IDAT") packed.push(body);
    if (kind === "IHDR") {
      const [columns, rows] = [body.readUInt32BE(0), body.readUInt32BE(4)];
      checkSize(columns, rows);
      rowCount = rows;
      const bits = body.readUInt8(8) * (PNG_CHANNELS[body.readUInt8(9)] ?? 1);
      plainBytes = (Math.ceil((columns * Math.min(bits, 64)) / 8) + 1) * rows;
    }
    offset = end;
  }
  // Interlacing adds a few bytes to each row.
  const { length } = inflateSync(Buffer.concat(packed), { maxOutputLength: plainBytes + 8 * rowCount + 64 });
  if (length < plainBytes) throw new Error("it is cut short");
}

function decodePng(bytes: Buffer): Picture {
  checkPng(bytes);
  const { width: columns, height: rows, data } = PNG.sync.read(bytes);
  const channel = (offset: number): number => data[offset] as number;
  const pixels = new Uint16Array(columns * rows).map((_, index) => {
    const at = 4 * index;
    const [red, green, blue, alpha] = [channel(at), channel(at + 1), channel(at + 2), channel(at + 3)];
    return (
      Math.round(0.299 * red + 0.587 * green + 0.114 * blue) +
      (alpha < 255 ? PIXEL.translucent : 0) +
      (alpha < LEAST_VISIBLE_ALPHA ? PIXEL.invisible : 0) +
      (Math.max(red, green, blue) - Math.min(red, green, blue) >= LEAST_CHROMA ? PIXEL.coloured : 0)
    );
  });
  return { columns, rows, pixels };
}

export function isPng(bytes: Buffer): boolean {
  return bytes.toString("latin1", 0, 4) === "\x89PNG";
}

/** Reads a PGM or a PNG, by its content rather than its name. */
export function decodePicture(bytes: Buffer, name: string): Picture {
  const body = bytes.subarray(bytes.toString("utf8", 0, 3) === "\ufeff" ? 3 : 0);
  const magic = body.toString("latin1", 0, 2);
  try {
    if (magic === "P2" || magic === "P5") return decodePgm(body, magic === "P2");
    if (isPng(body)) return decodePng(body);
    throw new Error("it is neither a PGM (P2 or P5) nor a PNG. Save it as one of those");
  } catch (error) {
    throw new InputError(`Cannot read the picture ${name}: ${messageOf(error)}.`);
  }
}

/** `greys` has a byte for each pixel, with the top row first. */
export function greyPng(columns: number, rows: number, greys: Buffer): Buffer {
  const options = { colorType: 0, inputColorType: 0, inputHasAlpha: false, filterType: 0 } as const;
  return PNG.sync.write(Object.assign(new PNG(), { width: columns, height: rows, data: greys }), options);
}
