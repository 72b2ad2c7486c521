// The line between motion and the lidar process: wheel samples one way, readings the other, as JSON Lines.
// It bypasses the supervisor, so that a slow search or disk there cannot make the scans stale.
import { once } from "node:events";
import { chmodSync, rmSync } from "node:fs";
import { connect, createServer, type Socket } from "node:net";
import { createInterface } from "node:readline";
import { z } from "zod";
import { type LidarReading, lidarReadingSchema } from "../core/contract/inputs.ts";
import { poseSchema } from "../core/geometry/schemas.ts";
import { monotonicS } from "../platform/clock.ts";
import { socketAddress } from "../platform/socket-address.ts";
import type { WheelSample } from "./link.ts";

const RECONNECT_MS = 200;

const wheelSampleSchema = z.object({ atS: z.number(), pose: poseSchema, truePose: poseSchema.optional() });

export interface Line<Message> {
  /** Never waits. While the other end is not reading, messages are dropped. */
  post(message: Message): void;
  close(): void;
}

/** Motion's end. The caller must hold the state folder, as any socket already at `path` is replaced. */
export async function serveLidar(
  path: string,
  sense: (reading: LidarReading) => void,
): Promise<Line<WheelSample>> {
  let client: Socket | undefined;
  let newest: WheelSample | undefined;
  let locates = true;
  const server = createServer((socket) => {
    client?.destroy();
    client = socket;
    if (newest) write(socket, newest);
    readLines(socket, lidarReadingSchema, (reading) => {
      if (reading.source === "lidar") locates = reading.locates;
      sense(reading);
    });
    socket.once("close", () => {
      if (client !== socket) return;
      client = undefined;
      const problem = { kind: "blind", detail: "The lidar's process ended." } as const;
      sense({ source: "lidar", measuredAtS: monotonicS(), locates, problem });
    });
  });
  rmSync(path, { force: true });
  const { address, release } = socketAddress(path);
  server.once("close", release);
  await once(server.listen(address), "listening");
  // Whoever connects takes the lidar's place, so it is the daemon's alone.
  chmodSync(path, 0o600);
  return {
    post(sample) {
      newest = sample;
      if (client) write(client, sample);
    },
    close: () => void server.close(),
  };
}

export interface MotionHearer {
  wheels(sample: WheelSample): void;
  /** Motion has ended. The next samples come from a new one. */
  gone(): void;
}

/** The lidar's end. It connects again whenever motion restarts. */
export function joinMotion(path: string, hearer: MotionHearer): Line<LidarReading> {
  let socket: Socket;
  let retry: NodeJS.Timeout | undefined;
  const open = (): void => {
    const { address, release } = socketAddress(path);
    socket = connect(address);
    socket.once("connect", () => socket.once("close", hearer.gone));
    readLines(socket, wheelSampleSchema, hearer.wheels);
    socket.once("close", () => {
      release();
      retry = setTimeout(open, RECONNECT_MS);
    });
  };
  open();
  return {
    post: (reading) => write(socket, reading),
    close() {
      clearTimeout(retry);
      socket.removeAllListeners("close").destroy();
    },
  };
}

function write(socket: Socket, message: unknown): void {
  if (socket.readyState === "open" && !socket.writableNeedDrain) socket.write(`${JSON.stringify(message)}\n`);
}

/** A line that cannot be read ends the connection, which stops the robot. */
function readLines<Message>(
  socket: Socket,
  schema: z.ZodType<Message>,
  hear: (message: Message) => void,
): void {
  const lines = createInterface({ input: socket });
  lines.on("error", () => socket.destroy());
  lines.on("line", (line) => {
    const message = schema.safeParse(parsedOrNull(line)).data;
    if (message) hear(message);
    else socket.destroy();
  });
  socket.on("error", () => socket.destroy());
}

function parsedOrNull(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return null;
  }
}
