import { readFileSync, statSync } from "node:fs";
import { InputError, messageOf } from "./input-error.ts";

const MAX_FILE_BYTES = 16 * 2 ** 20;

function encodingOf(bytes: Buffer): string {
  // Every format read here starts in ASCII, so a zero byte gives away UTF-16 that has no mark.
  if ((bytes[0] === 0xff && bytes[1] === 0xfe) || bytes[1] === 0) return "utf-16le";
  if ((bytes[0] === 0xfe && bytes[1] === 0xff) || bytes[0] === 0) return "utf-16be";
  return "utf-8";
}

export function readBytes(file: string, mostBytes: number): Buffer {
  try {
    const stats = statSync(file);
    if (!stats.isFile()) throw new Error("it is not a file");
    if (stats.size > mostBytes) throw new Error(`it is larger than ${mostBytes / 2 ** 20} MB`);
    return readFileSync(file);
  } catch (error) {
    const missing = (error as NodeJS.ErrnoException).code === "ENOENT";
    throw new InputError(`Cannot read ${file}: ${missing ? "there is no such file" : messageOf(error)}.`);
  }
}

/** Reads UTF-8 or UTF-16 with any line ending. Other encodings are refused, since a guess garbles names. */
export function readTextFile(file: string): string {
  const bytes = readBytes(file, MAX_FILE_BYTES);
  let text: string;
  try {
    text = new TextDecoder(encodingOf(bytes), { fatal: true }).decode(bytes);
  } catch {
    throw new InputError(`${file} is neither UTF-8 nor UTF-16 text. Save it as UTF-8.`);
  }
  if (text.trim() === "") throw new InputError(`${file} is empty.`);
  return text.replace(/\r\n?/g, "\n");
}
