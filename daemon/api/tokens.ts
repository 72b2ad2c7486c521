import { createHash, randomBytes } from "node:crypto";
import { EventEmitter } from "node:events";
import { existsSync, linkSync, readFileSync, statSync } from "node:fs";
import { type ParseError, parse } from "jsonc-parser";
import { z } from "zod";
import type { StateFolder } from "../config/state-folder.ts";
import { type Caller, RESERVED_NAMES } from "../core/contract/caller.ts";
import { InputError, messageOf } from "../platform/input-error.ts";
import { damagedNameFor, writeWhole } from "../platform/replace-file.ts";
import { callerSchema } from "./callers.ts";

/** Holds the token in the state folder's `token` file. */
export const OWNER: Caller = { name: "owner", role: "operator" };
const MAX_TOKENS = 200;
const TOKEN_BYTES = 16;
const TOKEN_FORM = /^[\da-f]{32}$/;

const pairingSchema = callerSchema.extend({ sha256: z.string().length(64), pairedAt: z.string() });
type Pairing = z.infer<typeof pairingSchema>;

/** In hexadecimal, since a terminal leaves a last "-" out of a link. */
function newToken(): string {
  return randomBytes(TOKEN_BYTES).toString("hex");
}

/** A token is random, so a plain hash hides it, and the time that a look-up takes tells nothing. */
function hashOf(token: string): string {
  return createHash("sha256").update(token).digest("hex");
}

function writePrivately(file: string, text: string): void {
  writeWhole(file, text, 0o600);
}

function writePairings(file: string, pairings: Pairing[]): void {
  writePrivately(file, `${JSON.stringify(pairings, null, 2)}\n`);
}

function pairingsIn(file: string): { pairings: Pairing[]; isWhole: boolean } {
  const faults: ParseError[] = [];
  const parsed: unknown = parse(readFileSync(file, "utf8"), faults);
  const rows: unknown[] = Array.isArray(parsed) ? parsed : [undefined];
  const pairings = rows.flatMap((row) => pairingSchema.safeParse(row).data ?? []);
  return { pairings, isWhole: faults.length === 0 && pairings.length === rows.length };
}

/** For a command, which must leave the file as it is. */
export function pairedCallers(file: string): Caller[] {
  return existsSync(file) ? pairingsIn(file).pairings : [];
}

/** A damaged file is kept, and whoever can still be read in it stays paired. */
function readPairings(file: string, warn: (line: string) => void): Pairing[] {
  try {
    if (!existsSync(file)) return [];
    const { pairings, isWhole } = pairingsIn(file);
    if (isWhole) return pairings;
    const keptAs = damagedNameFor(file);
    linkSync(file, keptAs);
    writePairings(file, pairings);
    const saved = pairings.map(({ name }) => name).join(", ") || "nobody";
    warn(`${file} was damaged, and is kept as ${keptAs}. Still paired: ${saved}. Pair anyone else again.`);
    return pairings;
  } catch (error) {
    throw new InputError(`Cannot read ${file}. Mend it, or delete it and pair again. ${messageOf(error)}`);
  }
}

/** A token that other users could read is not trusted again. */
function readOwnerToken(file: string): string | undefined {
  if (!existsSync(file) || (statSync(file).mode & 0o077) !== 0) return undefined;
  return TOKEN_FORM.exec(readFileSync(file, "utf8").trim())?.[0];
}

/** Who may come in over HTTP. It emits "revoked" with the name whose token no longer counts, and "moved". */
export class Tokens extends EventEmitter<{ revoked: [name: string]; moved: [holder: Caller] }> {
  private pairings: Pairing[];
  private owner: string;
  private ownersPlace: string | undefined;

  constructor(
    private readonly folder: Pick<StateFolder, "ownerToken" | "tokens">,
    warn: (line: string) => void,
  ) {
    super();
    this.pairings = readPairings(folder.tokens, warn);
    this.owner = newToken();
    try {
      const kept = readOwnerToken(folder.ownerToken);
      if (!kept && existsSync(folder.ownerToken))
        warn(
          `${folder.ownerToken} was damaged or open to others, so it has a new token. Use that in place of the old.`,
        );
      if (kept) this.owner = kept;
      else writePrivately(folder.ownerToken, this.owner);
    } catch (error) {
      warn(`Cannot keep the owner's token in ${folder.ownerToken}: ${messageOf(error)}`);
    }
  }

  get ownerToken(): string {
    return this.owner;
  }

  holderOf(token: string): Caller | undefined {
    const hash = hashOf(token);
    if (hash === hashOf(this.owner)) return { ...OWNER, place: this.ownersPlace };
    const pairing = this.pairings.find(({ sha256 }) => sha256 === hash);
    return pairing && { name: pairing.name, role: pairing.role, place: pairing.place };
  }

  holders(): Caller[] {
    return [{ ...OWNER, place: this.ownersPlace }, ...this.pairings];
  }

  list(): Omit<Pairing, "sha256">[] {
    return this.pairings.map(({ sha256: _, ...shown }) => shown);
  }

  /** A name has one token, so pairing it again revokes the one before. */
  pair(holder: Caller): { token: string; replaced: boolean } {
    const { name } = holder;
    if ([OWNER.name, ...RESERVED_NAMES].includes(name.toLowerCase())) {
      throw new InputError(`The name "${name}" is reserved. Choose another.`);
    }
    const others = this.pairings.filter((pairing) => pairing.name !== name);
    if (others.length >= MAX_TOKENS)
      throw new InputError(`${MAX_TOKENS} names are paired. Revoke one first.`);
    const replaced = others.length < this.pairings.length;
    const token = newToken();
    this.save([...others, { ...holder, sha256: hashOf(token), pairedAt: new Date().toISOString() }]);
    if (replaced) this.emit("revoked", name);
    return { token, replaced };
  }

  /** The owner's lasts only until the daemon restarts. */
  setPlace(holder: Caller): void {
    const { name, place } = holder;
    if (name === OWNER.name) this.ownersPlace = place;
    else this.save(this.pairings.map((pairing) => (pairing.name === name ? { ...pairing, place } : pairing)));
    this.emit("moved", holder);
  }

  /** The owner gets a new token in place of the revoked one. */
  revoke(name: string): void {
    const others = this.pairings.filter((pairing) => pairing.name !== name);
    if (name === OWNER.name) this.owner = newToken();
    else if (others.length === this.pairings.length) throw new InputError(`Nobody is paired as "${name}".`);
    // Before the disk is touched, so that a full one cannot keep a token alive.
    this.pairings = others;
    this.emit("revoked", name);
    try {
      if (name === OWNER.name) writePrivately(this.folder.ownerToken, this.owner);
      else this.save(others);
    } catch (error) {
      throw new Error(`"${name}" is revoked only until the daemon restarts: ${messageOf(error)}`);
    }
  }

  private save(pairings: Pairing[]): void {
    writePairings(this.folder.tokens, pairings);
    this.pairings = pairings;
  }
}
