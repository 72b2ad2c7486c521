const BLOCK_VALUES = 32;
const BLOCK_BYTES = 2 + BLOCK_VALUES;

export function q8Bytes(valueCount: number): number {
  return (valueCount / BLOCK_VALUES) * BLOCK_BYTES;
}

/** The bits of the nearest half-precision number, ties to even, for a value from 0 to 65,504. */
export function halfBits(value: number): number {
  let exponent = -14;
  while (value >= 2 ** (exponent + 1)) exponent++;
  const steps = value / 2 ** (exponent - 10);
  const rounded = steps % 2 === 0.5 ? Math.floor(steps) : Math.round(steps);
  return ((exponent + 14) << 10) + rounded;
}

/** Q8_0, rounding as llama.cpp's converter does: each 32 values become a scale and 32 signed bytes. */
export function quantizeQ8(values: Float32Array): Buffer {
  const bytes = Buffer.alloc(q8Bytes(values.length));
  for (let start = 0, at = 0; start < values.length; start += BLOCK_VALUES, at += BLOCK_BYTES) {
    let largest = 0;
    for (let index = 0; index < BLOCK_VALUES; index++) {
      largest = Math.max(largest, Math.abs(values[start + index] as number));
    }
    const scale = Math.fround(largest / 127);
    const inverse = scale === 0 ? 0 : Math.fround(1 / scale);
    bytes.writeUInt16LE(halfBits(scale), at);
    for (let index = 0; index < BLOCK_VALUES; index++) {
      const scaled = Math.fround((values[start + index] as number) * inverse);
      bytes[at + 2 + index] = Math.sign(scaled) * Math.round(Math.abs(scaled));
    }
  }
  return bytes;
}
