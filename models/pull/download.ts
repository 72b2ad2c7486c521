import { createWriteStream } from "node:fs";
import { rename, rm, stat } from "node:fs/promises";
import { pipeline } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import type { Pin } from "../manifest.ts";
import { ModelError } from "../model-error.ts";
import { faultOf } from "../verify.ts";

const PARTIAL_CONTENT = 206;
const PASSING_STATUSES = [408, 429, 500, 502, 503, 504];
/** A connection that was made and then lost. With no network at all, it fails at once. */
const DROPPED = /^(ECONNRESET|EPIPE|ETIMEDOUT|UND_ERR_(SOCKET|BODY_TIMEOUT|HEADERS_TIMEOUT))$/;
/** Between attempts in a row that bring nothing new. */
const WAITS_S = [1, 2, 4, 8];
const LONGEST_WAIT_S = 300;

export interface DownloadWatcher {
  onProgress(doneBytes: number): void;
  onRetry?(reason: string, waitS: number): void;
  waitsS?: number[];
}

class RefusedError extends Error {
  readonly mayPass: boolean;
  readonly retryAfterS: number;

  constructor({ status, headers }: Response) {
    super(`the server answered ${status}`);
    this.retryAfterS = Number(headers.get("retry-after")) || 0;
    this.mayPass = PASSING_STATUSES.includes(status) && this.retryAfterS <= LONGEST_WAIT_S;
  }
}

function rootCause(error: unknown): NodeJS.ErrnoException {
  const { cause } = error as Error;
  return (cause instanceof Error ? cause : error) as Error;
}

async function sizeOf(file: string): Promise<number> {
  return (await stat(file).catch(() => undefined))?.size ?? 0;
}

/** Goes on from an interrupted download. The file gets its name only once its hash is right. */
export async function download(url: string, file: string, pin: Pin, watcher: DownloadWatcher): Promise<void> {
  if (!(await faultOf(file, pin))) return;
  const partial = `${file}.partial`;
  await fetchWithRetries(url, partial, pin.bytes, watcher).catch((error) => {
    const { message } = rootCause(error);
    throw new ModelError(`Could not download ${url}: ${message}. Run \`surefoot model pull\` to go on.`);
  });
  const fault = await faultOf(partial, pin);
  if (fault) {
    await rm(partial);
    throw new ModelError(`The download of ${url} ${fault}. Run \`surefoot model pull\` to try again.`);
  }
  await rename(partial, file);
}

async function fetchWithRetries(
  url: string,
  partial: string,
  totalBytes: number,
  { onProgress, onRetry, waitsS = WAITS_S }: DownloadWatcher,
): Promise<void> {
  let mostBytes = 0;
  let failures = 0;
  for (let keptBytes = await sizeOf(partial); keptBytes < totalBytes; ) {
    try {
      return await fetchRest(url, partial, keptBytes, totalBytes, onProgress);
    } catch (error) {
      keptBytes = await sizeOf(partial);
      if (keptBytes > mostBytes) [mostBytes, failures] = [keptBytes, 0];
      const cause = rootCause(error);
      const refusal = cause instanceof RefusedError ? cause : undefined;
      const usualS = waitsS[failures++];
      if (usualS === undefined || !(refusal?.mayPass ?? DROPPED.test(cause.code ?? ""))) throw error;
      const waitS = Math.max(usualS, refusal?.retryAfterS ?? 0);
      onRetry?.(cause.message, waitS);
      await sleep(waitS * 1000);
    }
  }
}

async function fetchRest(
  url: string,
  partial: string,
  keptBytes: number,
  totalBytes: number,
  onProgress: (doneBytes: number) => void,
): Promise<void> {
  const response = await fetch(url, { headers: keptBytes > 0 ? { range: `bytes=${keptBytes}-` } : {} });
  if (!response.ok || !response.body) throw new RefusedError(response);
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
