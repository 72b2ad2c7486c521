// The files of a mapping run: a recording for each spell of driving, and the marks.
import {
  closeSync,
  existsSync,
  fstatSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readdirSync,
  readSync,
  renameSync,
  rmSync,
} from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { pointSchema, poseSchema } from "../core/geometry/schemas.ts";
import { markSchema } from "../core/messages/mapping.ts";
import { recordedScanSchema } from "../lidar/recording.ts";
import { validate } from "../platform/input-error.ts";
import { parseJson } from "../platform/json-text.ts";
import { writeWhole } from "../platform/replace-file.ts";
import { readTextFile } from "../platform/text-file.ts";

const lineSchema = recordedScanSchema.extend({ tracked: poseSchema });
const marksSchema = z.array(
  markSchema
    .omit({ points: true })
    .extend({ scan: z.int().nonnegative(), offsets: z.array(pointSchema).min(1) }),
);

export type RecordedLine = z.infer<typeof lineSchema>;
export type PinnedMark = z.infer<typeof marksSchema>[number];

const CHUNK_BYTES = 2 ** 20;

export function runFolderOf(stateFolder: string): string {
  return join(stateFolder, "mapping");
}

export class RunFolder {
  /** How far the recordings have been read. */
  private at = { part: 1, byte: 0, line: 0 };

  constructor(private readonly path: string) {}

  /** Gives the file for the next recording. */
  beginRecording(): string {
    mkdirSync(this.path, { recursive: true });
    const file = this.recording(1 + readdirSync(this.path).filter((name) => name.endsWith(".jsonl")).length);
    writeWhole(file, "");
    return file;
  }

  /** Those written since the last call. A last line with no end is being written, or was cut short by a crash. */
  *newLines(): Generator<{ line: RecordedLine; file: string; isFirst: boolean }> {
    while (existsSync(this.recording(this.at.part))) {
      const file = this.recording(this.at.part);
      const chunk = this.read(file);
      const whole = chunk.subarray(0, chunk.lastIndexOf("\n") + 1);
      if (whole.length === 0 && !existsSync(this.recording(this.at.part + 1))) return;
      if (whole.length === 0) this.at = { part: this.at.part + 1, byte: 0, line: 0 };
      for (const text of whole.toString().split("\n").slice(0, -1)) {
        const source = `Line ${this.at.line + 1} of ${file}`;
        const line = validate(lineSchema, parseJson(text, source), source);
        this.at.byte += Buffer.byteLength(text) + 1;
        yield { line, file, isFirst: ++this.at.line === 1 };
      }
    }
  }

  readMarks(): PinnedMark[] {
    const file = join(this.path, "marks.json");
    return existsSync(file) ? validate(marksSchema, parseJson(readTextFile(file), file), file) : [];
  }

  /** A mark names a scan, so the scans reach the disk first. */
  writeMarks(marks: PinnedMark[]): void {
    this.withFile(this.recording(this.at.part), fsyncSync);
    writeWhole(join(this.path, "marks.json"), JSON.stringify(marks));
  }

  /** Keeps the files until the next run ends. */
  close(): void {
    rmSync(`${this.path}-last`, { recursive: true, force: true });
    if (existsSync(this.path)) renameSync(this.path, `${this.path}-last`);
  }

  private recording(part: number): string {
    return join(this.path, `recording-${part}.jsonl`);
  }

  private read(file: string): Buffer {
    return this.withFile(file, (descriptor) => {
      const chunk = Buffer.alloc(Math.min(CHUNK_BYTES, fstatSync(descriptor).size - this.at.byte));
      return chunk.subarray(0, readSync(descriptor, chunk, { position: this.at.byte }));
    });
  }

  private withFile<Result>(file: string, use: (descriptor: number) => Result): Result {
    const descriptor = openSync(file, "r");
    try {
      return use(descriptor);
    } finally {
      closeSync(descriptor);
    }
  }
}
