import { once } from "node:events";
import { createServer, type RequestListener, type Server } from "node:http";
import type { AddressInfo, Socket } from "node:net";
import { messageOf } from "../../platform/input-error.ts";
import { hostAndPort } from "./addresses.ts";

/** Of each kind: those that have shown a token, and those that have not. */
export const MAX_CONNECTIONS = 256;
const MAX_PIPELINED = 8;
const RETRY_MS = 2000;

/** Makes room by closing the oldest. Turning the newest away could turn a stop away. */
export class Connections {
  private readonly strangers = new Set<Socket>();
  private readonly known = new Set<Socket>();

  add(socket: Socket): void {
    socket.once("close", () => this.strangers.delete(socket) || this.known.delete(socket));
    this.keep(this.strangers, socket);
  }

  /** After this, no crowd of strangers can push the connection out. */
  vouchFor(socket: Socket): void {
    if (this.strangers.delete(socket)) this.keep(this.known, socket);
  }

  private keep(sockets: Set<Socket>, socket: Socket): void {
    const [oldest] = sockets.add(socket);
    if (!oldest || sockets.size <= MAX_CONNECTIONS) return;
    sockets.delete(oldest);
    oldest.destroy();
  }
}

/** One read can hold thousands of pipelined requests, and answering them all would starve motion's lease. */
function withoutLongPipelines(handle: RequestListener): RequestListener {
  const unanswered = new WeakMap<Socket, number>();
  return (request, response) => {
    const { socket } = request;
    const count = (change: number): number => {
      const total = (unanswered.get(socket) ?? 0) + change;
      unanswered.set(socket, total);
      return total;
    };
    if (count(1) > MAX_PIPELINED) return void socket.destroy();
    response.once("close", () => count(-1));
    handle(request, response);
  };
}

export interface ListenerOptions {
  /** HOST:PORT. */
  address: string;
  /** Whether any free port will do when that one is taken. */
  mayMove: boolean;
  handle: RequestListener;
  connections: Connections;
  /** Hears of the first failure, and of the success that ends it. */
  report(line: string): void;
  onOpen(): void;
}

/** A port that cannot be had never keeps the robot from running: the listener goes on trying. */
export class Listener {
  private hasFailed = false;
  private readonly server: Server;
  private retry: NodeJS.Timeout | undefined;
  private attempt: Promise<void> | undefined;

  constructor(private readonly options: ListenerOptions) {
    const timeouts = { headersTimeout: 10_000, requestTimeout: 120_000, keepAliveTimeout: 30_000 };
    this.server = createServer(timeouts, withoutLongPipelines(options.handle));
    this.server.on("connection", (socket) => options.connections.add(socket));
    // Running out of descriptors while accepting must not end the daemon.
    this.server.on("error", () => {});
  }

  open(): Promise<void> {
    this.attempt = this.tryToOpen();
    return this.attempt;
  }

  bound(): AddressInfo | undefined {
    return (this.server.address() as AddressInfo | null) ?? undefined;
  }

  async close(): Promise<void> {
    await this.attempt;
    clearTimeout(this.retry);
    const closed = new Promise((resolve) => this.server.close(resolve));
    this.server.closeAllConnections();
    await closed;
  }

  private async tryToOpen(): Promise<void> {
    const { address, mayMove, report, onOpen } = this.options;
    const { host, port } = hostAndPort(address);
    const bind = (wanted: number): Promise<unknown> => once(this.server.listen(wanted, host), "listening");
    try {
      await bind(port).catch((error) => {
        if (!mayMove) throw error;
        report(`${address} is taken, so the console is on another port.`);
        return bind(0);
      });
      if (this.hasFailed) report(`The console now listens on ${address}.`);
      this.hasFailed = false;
      onOpen();
    } catch (error) {
      if (!this.hasFailed)
        report(`The console cannot listen on ${address}, and keeps trying: ${messageOf(error)}`);
      this.hasFailed = true;
      this.retry = setTimeout(() => void this.open(), RETRY_MS);
    }
  }
}
