import { open } from "node:fs/promises";
import { q8Bytes, quantizeQ8 } from "./quantize.ts";

export type GgufValue = string | boolean | string[] | Int32Array | { u32: number } | { f32: number };

export interface GgufTensor {
  name: string;
  /** Rows first. A matrix is stored as Q8_0 and a vector as float32. */
  shape: number[];
  values(): Float32Array;
}

const ALIGNMENT_BYTES = 32;
const VALUE_TYPE = { u32: 4, i32: 5, f32: 6, bool: 7, string: 8, array: 9 };
const TENSOR_TYPE = { f32: 0, q8: 8 };

const u32 = (value: number): Buffer => Buffer.from(Uint32Array.of(value).buffer);
const u64 = (value: number): Buffer => Buffer.from(BigUint64Array.of(BigInt(value)).buffer);
const text = (value: string): Buffer[] => [u64(Buffer.byteLength(value)), Buffer.from(value)];
const aligned = (bytes: number): number => Math.ceil(bytes / ALIGNMENT_BYTES) * ALIGNMENT_BYTES;

function encode(value: GgufValue): Buffer[] {
  const array = (type: number, length: number): Buffer[] => [u32(VALUE_TYPE.array), u32(type), u64(length)];
  if (typeof value === "string") return [u32(VALUE_TYPE.string), ...text(value)];
  if (typeof value === "boolean") return [u32(VALUE_TYPE.bool), Buffer.of(Number(value))];
  if (Array.isArray(value)) return array(VALUE_TYPE.string, value.length).concat(value.flatMap(text));
  if (value instanceof Int32Array) return [...array(VALUE_TYPE.i32, value.length), Buffer.from(value.buffer)];
  if ("u32" in value) return [u32(VALUE_TYPE.u32), u32(value.u32)];
  return [u32(VALUE_TYPE.f32), Buffer.from(Float32Array.of(value.f32).buffer)];
}

export async function writeGguf(
  file: string,
  metadata: Record<string, GgufValue>,
  tensors: GgufTensor[],
  onProgress: (doneBytes: number, totalBytes: number) => void,
): Promise<void> {
  let totalBytes = 0;
  const directory = tensors.flatMap(({ name, shape }) => {
    const count = shape.reduce((product, size) => product * size);
    const offset = totalBytes;
    totalBytes += aligned(shape.length > 1 ? q8Bytes(count) : count * 4);
    const type = shape.length > 1 ? TENSOR_TYPE.q8 : TENSOR_TYPE.f32;
    return [...text(name), u32(shape.length), ...shape.toReversed().map(u64), u32(type), u64(offset)];
  });
  const entries = Object.entries(metadata);
  const header = [Buffer.from("GGUF"), u32(3), u64(tensors.length), u64(entries.length)]
    .concat(entries.flatMap(([key, value]) => text(key).concat(encode(value))))
    .concat(directory);

  const handle = await open(file, "w");
  const append = async (bytes: Buffer): Promise<number> => {
    await handle.appendFile(Buffer.concat([bytes], aligned(bytes.length)));
    return aligned(bytes.length);
  };
  try {
    await append(Buffer.concat(header));
    let doneBytes = 0;
    for (const tensor of tensors) {
      const values = tensor.values();
      doneBytes += await append(tensor.shape.length > 1 ? quantizeQ8(values) : Buffer.from(values.buffer));
      onProgress(doneBytes, totalBytes);
    }
    await handle.sync();
  } finally {
    await handle.close();
  }
}
