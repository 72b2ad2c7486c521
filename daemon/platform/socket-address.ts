import { closeSync, openSync } from "node:fs";
import { basename, dirname } from "node:path";

/** The kernel's limit. Node cuts a longer address short without a word. */
const LONGEST_ADDRESS_BYTES = 103;

export interface SocketAddress {
  address: string;
  /** Call it once a client has connected, or a server has closed. */
  release(): void;
}

/** An address for the Unix socket at `path`. A deep folder is reached through a descriptor. */
export function socketAddress(path: string): SocketAddress {
  if (Buffer.byteLength(path) <= LONGEST_ADDRESS_BYTES) return { address: path, release: () => {} };
  const folder = openSync(dirname(path), "r");
  return { address: `/proc/self/fd/${folder}/${basename(path)}`, release: () => closeSync(folder) };
}
