import { readFileSync } from "node:fs";
import type { ModelState } from "../daemon/core/messages/status.ts";
import { afterReading, Child, programBeside } from "../daemon/platform/child.ts";
import { ModelError } from "./model-error.ts";
import { type Gpu, type Reply, type Request, replySchema } from "./process/protocol.ts";

export interface ModelProcessOptions {
  file: string;
  threads: number;
  gpu?: Gpu | undefined;
  /** Called when a model that was ready dies, freezes, hangs or talks nonsense. It is then restarted. */
  onFailure?: ((reason: string) => void) | undefined;
  /** The program to run and how long it has to answer. Tests put a faulty model here. */
  program?: URL;
  deadlineMs?: number;
}

const PROGRAM = programBeside(import.meta.url, "process/main");
const DEADLINE_MS = 120_000;
const FREEZE_POLL_MS = 150;
const NICENESS = 10;

/** Owns the model process: starts it, sends it one request at a time, and replaces it when it fails. */
export class ModelProcess {
  readonly #options: ModelProcessOptions;
  #state: ModelState = { state: "loading" };
  #child: Child | undefined;
  #waiting: ((reply: Reply) => void) | undefined;
  #loaded: Promise<ModelState>;
  #queue: Promise<unknown> = Promise.resolve();
  #freezeWatch: NodeJS.Timeout | undefined;
  #closed = false;

  constructor(options: ModelProcessOptions) {
    this.#options = options;
    this.#loaded = this.#start();
  }

  state(): ModelState {
    return this.#state;
  }

  async settled(): Promise<ModelState> {
    return this.#state.state === "loading" ? this.#loaded : this.#state;
  }

  request(request: Request): Promise<Reply> {
    const reply = this.#queue.then(() => this.#send(request));
    this.#queue = reply.catch(() => {});
    return reply;
  }

  async close(): Promise<void> {
    this.#closed = true;
    const exited = this.#child?.ended;
    this.#fail("The model has been shut down.");
    await exited;
  }

  async #send(request: Request): Promise<Reply> {
    // A file that was missing may have been pulled since.
    if (this.#state.state === "failed" && !this.#closed) this.#loaded = this.#start();
    const state = await this.settled();
    if (state.state === "failed") throw new ModelError(state.reason);
    const next = this.#nextReply(this.#options.deadlineMs);
    void this.#child?.send(request);
    const reply = await next;
    if (reply.type === "failed") throw new ModelError(reply.reason);
    return reply;
  }

  async #start(): Promise<ModelState> {
    const { file, threads, gpu, program = PROGRAM } = this.#options;
    this.#state = { state: "loading" };
    const failIfCurrent = (reason: string): void => {
      if (this.#child === child) this.#fail(reason);
    };
    const onMessage = (message: unknown): void => {
      const reply = replySchema.safeParse(message).data;
      if (this.#child !== child) return;
      if (!reply || !this.#waiting) this.#fail("The model sent a reply that is not valid.");
      else if (reply.type === "failed")
        this.#fail(this.#state.state === "ready" ? `The model failed: ${reply.reason}` : reply.reason);
      else this.#waiting(reply);
    };
    const args = [file, String(threads), gpu || "cpu"];
    const name = "the model process";
    const child = new Child({ name, program, args, niceness: NICENESS, onMessage, onEnd: failIfCurrent });
    this.#child = child;
    const { pid } = child;

    const reply = await this.#nextReply();
    if (this.#child !== child) return this.#state;
    if (reply.type !== "ready" || pid === undefined) {
      this.#fail("The model answered before it had loaded.");
      return this.#state;
    }
    this.#freezeWatch = setInterval(() => {
      if (isFrozen(pid)) failIfCurrent("The model process is frozen.");
    }, FREEZE_POLL_MS).unref();
    this.#state = { state: "ready", file, sha256: reply.sha256, backend: reply.backend, pid };
    return this.#state;
  }

  #nextReply(deadlineMs = DEADLINE_MS): Promise<Reply> {
    let isAnswered = false;
    const timer = setTimeout(afterReading, deadlineMs, () => {
      if (!isAnswered) this.#fail(`The model gave no answer in ${deadlineMs / 1000} s.`);
    });
    return new Promise((resolve) => {
      this.#waiting = (reply) => {
        isAnswered = true;
        clearTimeout(timer);
        this.#waiting = undefined;
        resolve(reply);
      };
    });
  }

  #fail(reason: string): void {
    const restart = this.#state.state === "ready" && !this.#closed;
    clearInterval(this.#freezeWatch);
    this.#child?.kill("was replaced");
    this.#child = undefined;
    this.#state = { state: "failed", reason };
    this.#waiting?.({
      type: "failed",
      reason: restart ? `${reason} It is being restarted: ask again.` : reason,
    });
    if (!restart) return;
    this.#options.onFailure?.(reason);
    this.#loaded = this.#start();
  }
}

/** A heartbeat would also miss whenever this low-priority process is merely kept waiting. */
function isFrozen(pid: number): boolean {
  try {
    // No disk is involved, and the thread pool would wake the idle daemon five times for it.
    return /\) [Tt] [^)]*$/.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}
