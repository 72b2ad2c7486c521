import type { IncomingMessage } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { type Caller, hasRole, type Role } from "../../core/contract/caller.ts";
import { monotonicS } from "../../platform/clock.ts";
import { RateLimit } from "../rate-limit.ts";
import type { Tokens } from "../tokens.ts";
import { isOwnHost, isOwnOrigin } from "./addresses.ts";
import { HttpError } from "./http-error.ts";
import type { Connections } from "./listener.ts";
import type { Route } from "./routes.ts";

/** Each change may be flushed to the journal, so changes are far dearer than reads. */
export const RATES = {
  reads: { perS: 50, burst: 200 },
  changes: { perS: 5, burst: 40 },
  errors: { perS: 20, burst: 400 },
  strangers: { perS: 20, burst: 100 },
};

const HOLD_BACK_MS = 250;

export interface OwnNames {
  listen: string;
  proxies: string[];
}

/** Decides who gets in, and how often. */
export class HttpAuth {
  private readonly reads = new RateLimit(RATES.reads);
  private readonly changes = new RateLimit(RATES.changes);
  private readonly errors = new RateLimit(RATES.errors);
  private readonly strangers = new RateLimit(RATES.strangers);

  constructor(
    private readonly tokens: Tokens,
    private readonly connections: Connections,
    private readonly ownNames: () => OwnNames,
  ) {}

  holderOf({ headers }: IncomingMessage): Caller | undefined {
    const token = /^Bearer +(\S+)$/i.exec(headers.authorization ?? "")?.[1];
    return token === undefined ? undefined : this.tokens.holderOf(token);
  }

  /** Turns away what another web page makes a browser send. */
  checkSource({ headers: { host = "", origin } }: IncomingMessage): void {
    const { listen, proxies } = this.ownNames();
    if (!isOwnHost(host, [listen, ...proxies])) {
      throw new HttpError("forbidden", "The daemon does not answer to this name. List it under http.hosts.");
    }
    if (origin !== undefined && !isOwnOrigin(origin, host, proxies)) {
      throw new HttpError("forbidden", "Requests from other web pages are refused.");
    }
  }

  admit(request: IncomingMessage, role: Role): Caller {
    const caller = this.holderOf(request);
    if (!caller) {
      this.countStranger(request);
      throw new HttpError("no-token", "This needs a valid token. `surefoot pair NAME` gives one.");
    }
    this.connections.vouchFor(request.socket);
    if (hasRole(caller, role)) return caller;
    throw new HttpError("forbidden", `This needs the role "${role}", and this token's is "${caller.role}".`);
  }

  count({ name }: Caller, { method, isFrequent }: Route): void {
    this.spend(method === "GET" || isFrequent ? this.reads : this.changes, name);
  }

  /** By address, and apart from the holders of tokens, who may be behind the same proxy. */
  countStranger({ socket }: IncomingMessage): void {
    this.spend(this.strangers, socket.remoteAddress ?? "");
  }

  /** Even a refusal takes time. A client that asks again as soon as it is refused must not get all of ours. */
  async holdBackError({ socket }: IncomingMessage): Promise<void> {
    if (!this.errors.allows(socket.remoteAddress ?? "", monotonicS())) await sleep(HOLD_BACK_MS);
  }

  private spend(limit: RateLimit, key: string): void {
    if (!limit.allows(key, monotonicS()))
      throw new HttpError("too-many", "Too many requests. Wait a second.");
  }
}
