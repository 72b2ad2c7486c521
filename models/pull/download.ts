import { createWriteStream } from "node:fs";
import { rename, rm, stat } from "node:fs/promises";
import { pipeline } from "node:stream/promises";
import type { Pin } from "../manifest.ts";
import { ModelError } from "../model-error.ts";
import { faultOf } from "../verify.ts";

const PARTIAL_CONTENT = 206;

/** Goes on from an interrupted download. The file gets its name only once its hash is right. */
export async function download(
  url: string,
  file: string,
  pin: Pin,
  onProgress: (doneBytes: number) => void,
): Promise<void> {
  if (!(await faultOf(file, pin))) return;
  const partial = `${file}.partial`;
  const keptBytes = (await stat(partial).catch(() => undefined))?.size ?? 0;
  try {
    if (keptBytes < pin.bytes) await fetchRest(url, partial, keptBytes, pin.bytes, onProgress);
  } catch (error) {
    const { message, cause } = error as Error;
    const reason = cause instanceof Error ? cause.message : message;
    throw new ModelError(`Could not download ${url}: ${reason}. Run \`surefoot model pull\` to go on.`);
  }
  const fault = await faultOf(partial, pin);
  if (fault) {
    await rm(partial);
    throw new ModelError(`The download of ${url} ${fault}. Run \`surefoot model pull\` to try again.`);
  }
  await rename(partial, file);
}

async function fetchRest(
  url: string,
  partial: string,
  keptBytes: number,
  totalBytes: number,
  onProgress: (doneBytes: number) => void,
): Promise<void> {
  const response = await fetch(url, { headers: keptBytes > 0 ? { range: `bytes=${keptBytes}-` } : {} });
  if (!response.ok || !response.body) throw new Error(`the server answered ${response.status}`);
  const resumed = response.status === PARTIAL_CONTENT;
  let doneBytes = resumed ? keptBytes : 0;
  async function* counted(chunks: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
    for await (const chunk of chunks) {
      doneBytes += chunk.length;
      if (doneBytes > totalBytes) throw new Error(`it is larger than the ${totalBytes} bytes expected`);
      onProgress(doneBytes);
      yield chunk;
    }
  }
  await pipeline(counted(response.body), createWriteStream(partial, { flags: resumed ? "a" : "w" }));
}
