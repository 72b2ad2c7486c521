import { rmSync, writeFileSync } from "node:fs";
import { messageOf } from "../../platform/input-error.ts";
import type { Host } from "../host.ts";
import { addressesOf, type ConsoleAddresses, DEFAULT_LISTEN, hostAndPort } from "./addresses.ts";
import { handlerOf } from "./app.ts";
import { Broadcast } from "./broadcast.ts";
import { HttpAuth } from "./http-auth.ts";
import { Connections, Listener } from "./listener.ts";
import { routesOf } from "./routes.ts";

/** The ways in from the network: the HTTP interface and the console. */
export class HttpService {
  private listener: Listener | undefined;

  constructor(
    private readonly host: Host,
    /** Holds the address while the daemon listens. */
    private readonly urlFile: string,
    private readonly warn: (line: string) => void,
  ) {}

  /** Undefined while nothing listens. */
  addresses(): ConsoleAddresses | undefined {
    const bound = this.listener?.bound();
    return bound && addressesOf(bound);
  }

  async open(): Promise<void> {
    const { host } = this;
    const { tokens } = host;
    const { listen } = host.supervisor.site.config;
    const address = listen ?? DEFAULT_LISTEN;
    const connections = new Connections();
    const broadcast = new Broadcast(host.supervisor);
    const auth = new HttpAuth(tokens, connections, () => ({
      listen: hostAndPort(address).host,
      proxies: host.supervisor.site.config.http?.hosts ?? [],
    }));
    tokens.on("revoked", (name) => broadcast.endStreamsOf(name));
    tokens.on("moved", (holder) => broadcast.replaceCaller(holder));
    this.listener = new Listener({
      address,
      // Phones have saved an address that the config names, so that one never moves.
      mayMove: listen === undefined,
      handle: handlerOf(routesOf(host, broadcast), auth, host),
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
      if (url) writeFileSync(this.urlFile, url);
      else rmSync(this.urlFile, { force: true });
    } catch (error) {
      this.warn(`Cannot note the console's address: ${messageOf(error)}`);
    }
  }
}
