import { once } from "node:events";
import { createConnection, type Socket } from "node:net";
import { createInterface } from "node:readline";
import type { z } from "zod";
import type { Caller } from "../core/contract/caller.ts";
import { InputError, messageOf } from "../platform/input-error.ts";
import { socketAddress } from "../platform/socket-address.ts";
import type { ServedOperations } from "./served.ts";
import type { Answer } from "./server.ts";

type OperationName = keyof ServedOperations;
type RequestOf<Name extends OperationName> = z.input<ServedOperations[Name]["schema"]>;
type ResponseOf<Name extends OperationName> = Awaited<ReturnType<ServedOperations[Name]["call"]>>;

/** These wait for the model or the robot, so they may take any time. */
const UNHURRIED: readonly OperationName[] = [
  "ask",
  "assess",
  "answer",
  "approve",
  "arm",
  "confirm",
  "resume",
  "wait",
  "cancel",
  "reload",
  "correct",
  "uncorrect",
  "summary",
];
const ANSWER_WITHIN_MS = 5000;

export class DaemonClient {
  private readonly calls = new Map<number | null, (answer: Answer) => void>();
  private lastCall = 0;

  constructor(
    private readonly socket: Socket,
    private readonly caller?: Caller,
  ) {
    createInterface({ input: socket })
      .on("error", () => socket.destroy())
      .on("line", (line) => {
        const answer: Answer = JSON.parse(line);
        this.calls.get(answer.call)?.(answer);
      });
    socket.on("close", () => {
      for (const call of this.calls.keys()) this.fail(call, "The daemon went away before it answered.");
    });
  }

  call<Name extends OperationName>(operation: Name, request: RequestOf<Name>): Promise<ResponseOf<Name>> {
    const call = ++this.lastCall;
    return new Promise((resolve, reject) => {
      const timer = UNHURRIED.includes(operation)
        ? undefined
        : setTimeout(
            () => this.fail(call, "The daemon does not answer. It may be frozen."),
            ANSWER_WITHIN_MS,
          );
      this.calls.set(call, (answer) => {
        clearTimeout(timer);
        this.calls.delete(call);
        if ("result" in answer) resolve(answer.result as ResponseOf<Name>);
        else reject(answer.badInput ? new InputError(answer.error) : new Error(answer.error));
      });
      if (this.socket.writable)
        this.socket.write(`${JSON.stringify({ call, operation, request, as: this.caller })}\n`);
      else this.fail(call, "The daemon has gone away.");
    });
  }

  close(): void {
    this.socket.destroy();
  }

  private fail(call: number | null, error: string): void {
    this.calls.get(call)?.({ call, error, badInput: false });
  }
}

export async function connect(socketPath: string, caller?: Caller): Promise<DaemonClient> {
  try {
    const { address, release } = socketAddress(socketPath);
    const socket = createConnection(address);
    await once(socket, "connect").finally(release);
    return new DaemonClient(socket, caller);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "ENOENT" || code === "ECONNREFUSED") {
      throw new Error(`No daemon is listening on ${socketPath}. Start one with \`surefoot run\`.`);
    }
    throw new Error(`Cannot reach the daemon on ${socketPath}: ${messageOf(error)}.`);
  }
}
