import { once } from "node:events";
import { createConnection, type Socket } from "node:net";
import { createInterface } from "node:readline";
import type { Caller } from "../../core/contract/caller.ts";
import { InputError, messageOf } from "../../platform/input-error.ts";
import { socketAddress } from "../../platform/socket-address.ts";
import type { OperationName, ReplyOf, RequestOf } from "../operations/table.ts";
import type { Answer } from "./server.ts";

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

  call<Name extends OperationName>(operation: Name, request: RequestOf<Name>): Promise<ReplyOf<Name>> {
    const call = ++this.lastCall;
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => void this.giveUpUnlessSlow(call, operation), ANSWER_WITHIN_MS);
      this.calls.set(call, (answer) => {
        clearTimeout(timer);
        this.calls.delete(call);
        if ("result" in answer) resolve(answer.result as ReplyOf<Name>);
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

  /** The table is loaded only now, so that a command such as `stop` never waits for all that it imports. */
  private async giveUpUnlessSlow(call: number, operation: OperationName): Promise<void> {
    const { OPERATIONS } = await import("../operations/table.ts");
    if (!OPERATIONS[operation].isSlow) this.fail(call, "The daemon does not answer. It may be frozen.");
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
