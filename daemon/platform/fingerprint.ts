import { createHash } from "node:crypto";

/** Names a validated document by its content, so that saving it another way changes nothing. */
export function fingerprint(document: unknown): string {
  return createHash("sha256").update(JSON.stringify(document)).digest("hex").slice(0, 16);
}
