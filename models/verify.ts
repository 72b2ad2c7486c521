import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import type { Pin } from "./manifest.ts";

export async function sha256Of(file: string): Promise<string> {
  const hash = createHash("sha256");
  for await (const chunk of createReadStream(file)) hash.update(chunk);
  return hash.digest("hex");
}

/** What is wrong with the file, if anything. llama.cpp would run corrupt weights without a word. */
export async function faultOf(file: string, pin: Pin): Promise<string | undefined> {
  try {
    const { size } = await stat(file);
    if (size !== pin.bytes) return `has ${size} bytes where ${pin.bytes} are expected`;
    return (await sha256Of(file)) === pin.sha256 ? undefined : "fails its SHA-256 check";
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    return code === "ENOENT" ? "is missing" : `cannot be read (${message})`;
  }
}
