import { once } from "node:events";
import { chmodSync, rmSync } from "node:fs";
import { connect, createServer, type Server, type Socket } from "node:net";
import { socketAddress } from "../platform/socket-address.ts";
import { markStop } from "./stop-mark.ts";

const CONFIRMATION = "stopped\n";
const PATIENCE_MS = 1000;
const LONGEST_DETAIL = 200;

/**
 * Listens for stops. Any bytes at all are a request, so `echo | nc -U PATH` works too. Merely
 * connecting is not one, because that is how a second daemon finds the first.
 */
export async function serveStops(path: string, stop: (detail: string) => void): Promise<Server> {
  const server = createServer((client) => {
    client.on("error", () => client.destroy());
    client.setTimeout(10 * PATIENCE_MS, () => client.destroy());
    client.once("data", (bytes) => {
      const text = bytes.toString("utf8", 0, LONGEST_DETAIL).replace(/\p{Cc}/gu, " ");
      stop(text.trim() || "A stop was requested.");
      client.end(CONFIRMATION);
    });
  });
  if (await isListening(path)) {
    throw new Error(`Another daemon is already listening on ${path}. Stop it first.`);
  }
  rmSync(path, { force: true });
  const { address, release } = socketAddress(path);
  server.once("close", release);
  await once(server.listen(address), "listening");
  // Whoever may drive, through the API's socket, must be able to stop, whatever the umask.
  chmodSync(path, 0o660);
  return server;
}

/** Resolves once motion has written the zero and latched. It needs nothing of the supervisor. */
export async function requestStop(path: string, detail: string): Promise<void> {
  try {
    const socket = await open(path);
    socket.setTimeout(PATIENCE_MS, () => socket.destroy(new Error("no answer")));
    socket.write(`${detail}\n`);
    let answer = "";
    for await (const chunk of socket) answer += String(chunk);
    if (answer !== CONFIRMATION) throw new Error("no answer");
  } catch (cause) {
    const { code, message } = cause as NodeJS.ErrnoException;
    const unmarked = await markStop(path).then(
      () => "",
      (error) => ` The stop could not be kept for the next start either (${error.code}).`,
    );
    const text = `The motion process did not confirm the stop on ${path} (${code ?? message}).${unmarked}`;
    throw Object.assign(new Error(text, { cause }), { code });
  }
}

async function isListening(path: string): Promise<boolean> {
  try {
    (await open(path)).destroy();
    return true;
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "ENOENT" || code === "ECONNREFUSED") return false;
    throw error;
  }
}

async function open(path: string): Promise<Socket> {
  const { address, release } = socketAddress(path);
  try {
    const socket = connect(address);
    await once(socket, "connect");
    return socket;
  } finally {
    release();
  }
}
