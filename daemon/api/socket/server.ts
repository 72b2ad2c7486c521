import { once } from "node:events";
import { chmodSync, rmSync } from "node:fs";
import { createServer, type Socket } from "node:net";
import { z } from "zod";
import { type Caller, LOCAL_OPERATOR } from "../../core/contract/caller.ts";
import { InputError, messageOf, validate } from "../../platform/input-error.ts";
import { socketAddress } from "../../platform/socket-address.ts";
import { callerSchema } from "../callers.ts";
import type { Host } from "../host.ts";
import { type Operation, perform } from "../operations/operation.ts";
import { OPERATIONS } from "../operations/table.ts";

const MAX_LINE_LENGTH = 2 ** 20;
const MAX_UNREAD_BYTES = 4 * 2 ** 20;
const MAX_CALLS_IN_FLIGHT = 1024;
const MAX_CONNECTIONS = 128;
const FAREWELL_MS = 200;

const callSchema = z.strictObject({
  call: z.int(),
  operation: z.string(),
  request: z.unknown().default({}),
  /** Whoever may open the socket is an operator, and may choose to be less. */
  as: callerSchema.optional(),
});

/** One line out for each line in, in the order that they finish. `call` is null if the line was unreadable. */
export type Answer = { call: number | null } & ({ result: unknown } | { error: string; badInput: boolean });

export type Performer = (name: string, request: unknown, caller: Caller) => Promise<unknown>;

export function performerOn(host: Host): Performer {
  const offered = new Map(Object.entries<Operation>(OPERATIONS).filter(([, { socket }]) => socket !== false));
  return async (name, request, caller) => {
    const called = offered.get(name);
    if (!called) throw new InputError(`There is no operation "${name}".`);
    return perform(host, called, request, caller);
  };
}

function parseLine(line: string): z.infer<typeof callSchema> {
  try {
    return validate(callSchema, JSON.parse(line), "The request");
  } catch (error) {
    throw new InputError(messageOf(error));
  }
}

async function answer(performer: Performer, line: string): Promise<Answer> {
  let call: number | null = null;
  try {
    const parsed = parseLine(line);
    call = parsed.call;
    return {
      call,
      result: (await performer(parsed.operation, parsed.request, parsed.as ?? LOCAL_OPERATOR)) ?? null,
    };
  } catch (error) {
    return { call, error: messageOf(error), badInput: error instanceof InputError };
  }
}

function converse(socket: Socket, performer: Performer): void {
  let partial = "";
  let inFlight = 0;
  const endIfDone = (): void => {
    if (socket.readableEnded && inFlight === 0) socket.end();
  };
  const reply = (message: Answer): void => {
    inFlight -= 1;
    if (socket.writableLength > MAX_UNREAD_BYTES) socket.destroy();
    if (socket.writable) socket.write(`${JSON.stringify(message)}\n`);
    endIfDone();
  };
  socket.setEncoding("utf8");
  socket.on("error", () => socket.destroy());
  socket.on("end", endIfDone);
  socket.on("data", (chunk: string) => {
    const lines = (partial + chunk).split("\n");
    partial = lines.pop() ?? "";
    inFlight += lines.length;
    if (partial.length > MAX_LINE_LENGTH || inFlight > MAX_CALLS_IN_FLIGHT) return void socket.destroy();
    for (const line of lines) void answer(performer, line).then(reply);
  });
}

/** Serves JSON Lines on a Unix socket, which only the daemon's user and group may open. */
export async function serve(socketPath: string, performer: Performer): Promise<{ close(): Promise<void> }> {
  const sockets = new Set<Socket>();
  const server = createServer({ allowHalfOpen: true }, (socket) => {
    sockets.add(socket);
    socket.on("close", () => sockets.delete(socket));
    converse(socket, performer);
  });
  server.maxConnections = MAX_CONNECTIONS;
  // The caller holds the state folder's lock, so a socket that is there belongs to a dead daemon.
  rmSync(socketPath, { force: true });
  const { address, release } = socketAddress(socketPath);
  server.once("close", release);
  await once(server.listen(address), "listening");
  chmodSync(socketPath, 0o660);
  return {
    async close(): Promise<void> {
      const closed = once(server.close(), "close");
      for (const socket of sockets) socket.end();
      const timer = setTimeout(() => {
        for (const socket of sockets) socket.destroy();
      }, FAREWELL_MS);
      await closed;
      clearTimeout(timer);
    },
  };
}
