import { rmSync, writeFileSync } from "node:fs";
import { messageOf } from "../../platform/input-error.ts";
import type { Host } from "../host.ts";
import type { ServedOperations } from "../served.ts";
import { Tokens } from "../tokens.ts";
import { addressesOf, type ConsoleAddresses, DEFAULT_LISTEN, hostAndPort } from "./addresses.ts";
import { handlerOf } from "./app.ts";
import { Broadcast } from "./broadcast.ts";
import { HttpAuth } from "./http-auth.ts";
import { Connections, Listener } from "./listener.ts";
import { routesOf } from "./routes.ts";

/** The ways in from the network: tokens, the HTTP interface and the console. */
export class HttpService {
  readonly tokens: Tokens;
  private listener: Listener | undefined;

  constructor(
    private readonly host: Host,
    private readonly warn: (line: string) => void,
  ) {
    this.tokens = new Tokens(host.folder, warn);
  }

  /** Undefined while nothing listens. */
  addresses(): ConsoleAddresses | undefined {
    const bound = this.listener?.bound();
    return bound && addressesOf(bound);
  }

  async open(operations: ServedOperations): Promise<void> {
    const { host, tokens } = this;
    const { listen } = host.supervisor.site.config;
    const address = listen ?? DEFAULT_LISTEN;
    const connections = new Connections();
    const broadcast = new Broadcast(host);
    const auth = new HttpAuth(tokens, connections, () => ({
      listen: hostAndPort(address).host,
      proxies: host.supervisor.site.config.http?.hosts ?? [],
    }));
    tokens.on("revoked", (name) => broadcast.endStreamsOf(name));
    this.listener = new Listener({
      address,
      // Phones have saved an address that the config names, so that one never moves.
      mayMove: listen === undefined,
      handle: handlerOf(routesOf({ host, operations, tokens, broadcast }), auth, tokens),
      connections,
      report: this.warn,
      onOpen: () => this.noteAddress(),
    });
    // A daemon that was killed has left its address behind.
    this.noteAddress();
    await this.listener.open();
  }

  async close(): Promise<void> {
    await this.listener?.close();
    this.noteAddress();
  }

  private noteAddress(): void {
    const url = this.addresses()?.local;
    try {
      if (url) writeFileSync(this.host.folder.url, url);
      else rmSync(this.host.folder.url, { force: true });
    } catch (error) {
      this.warn(`Cannot note the console's address: ${messageOf(error)}`);
    }
  }
}
