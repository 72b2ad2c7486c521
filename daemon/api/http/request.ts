import type { IncomingMessage } from "node:http";
import { InputError, messageOf } from "../../platform/input-error.ts";
import { HttpError } from "./http-error.ts";

const MAX_BODY_BYTES = 64 * 1024;
export const KEY_FORM = /^[!-~]{1,200}$/;

export async function readBody(request: IncomingMessage, maxBytes = MAX_BODY_BYTES): Promise<Buffer> {
  const tooLarge = (): Error => new HttpError("too-large", `The body is larger than ${maxBytes / 1024} KiB.`);
  if (Number(request.headers["content-length"]) > maxBytes) throw tooLarge();
  const chunks: Buffer[] = [];
  let bytes = 0;
  try {
    // The connection must outlive the loop, to carry the refusal.
    for await (const chunk of request.iterator({ destroyOnReturn: false })) {
      bytes += chunk.length;
      if (bytes > maxBytes) break;
      chunks.push(chunk);
    }
  } catch {
    throw new InputError("The body was cut short.");
  }
  if (bytes > maxBytes) throw tooLarge();
  return Buffer.concat(chunks);
}

/** No body is an empty request. The content type is not asked for, so a plain `curl -d` works. */
export function parseBody(body: Buffer): unknown {
  try {
    return body.length === 0 ? {} : JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(body));
  } catch (error) {
    throw new InputError(`The body is not JSON in UTF-8: ${messageOf(error)}`);
  }
}

export function idempotencyKeyOf({ headers }: IncomingMessage): string | undefined {
  const key = headers["idempotency-key"];
  if (key === undefined || (typeof key === "string" && KEY_FORM.test(key))) return key;
  throw new InputError("Idempotency-Key takes 1 to 200 ASCII characters, with no spaces.");
}
