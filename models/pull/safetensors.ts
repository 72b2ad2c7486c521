import { closeSync, openSync, readSync } from "node:fs";
import { z } from "zod";

const entrySchema = z.object({
  dtype: z.literal("BF16"),
  shape: z.array(z.int()),
  data_offsets: z.tuple([z.int(), z.int()]),
});

/** Reads one tensor at a time, so that a conversion fits in a small machine's memory. */
export class Safetensors {
  readonly metadata: Record<string, string>;
  readonly #entries: Record<string, z.infer<typeof entrySchema>>;
  readonly #dataStart: number;
  readonly #file: string;

  constructor(file: string) {
    this.#file = file;
    const headerBytes = Number(this.#bytes(0, 8).readBigUInt64LE());
    const { __metadata__, ...entries } = JSON.parse(this.#bytes(8, headerBytes).toString());
    this.metadata = z.record(z.string(), z.string()).parse(__metadata__ ?? {});
    this.#entries = z.record(z.string(), entrySchema).parse(entries);
    this.#dataStart = 8 + headerBytes;
  }

  has(name: string): boolean {
    return name in this.#entries;
  }

  shape(name: string): number[] {
    return this.#entry(name).shape;
  }

  values(name: string): Float32Array {
    const [start, end] = this.#entry(name).data_offsets;
    const halves = new Uint16Array(this.#bytes(this.#dataStart + start, end - start).buffer);
    const bits = new Uint32Array(halves);
    // A bfloat16 is the top half of a float32.
    for (let index = 0; index < bits.length; index++) bits[index] = (bits[index] as number) << 16;
    return new Float32Array(bits.buffer);
  }

  #entry(name: string): z.infer<typeof entrySchema> {
    const entry = this.#entries[name];
    if (!entry) throw new Error(`${this.#file} has no tensor ${name}`);
    return entry;
  }

  #bytes(position: number, length: number): Buffer {
    const descriptor = openSync(this.#file, "r");
    try {
      const buffer = Buffer.alloc(length);
      if (readSync(descriptor, buffer, 0, length, position) < length) {
        throw new Error(`${this.#file} is cut short`);
      }
      return buffer;
    } finally {
      closeSync(descriptor);
    }
  }
}
