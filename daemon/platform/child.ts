// The one way to start another process of our own.
import { type ChildProcess, fork, type Serializable } from "node:child_process";
import { getPriority, setPriority } from "node:os";
import { extname } from "node:path";
import { monotonicS } from "./clock.ts";
import { beginStep } from "./steps.ts";

export interface ChildOptions {
  /** As a sentence names it: "the motion process". */
  name: string;
  program: URL;
  args?: string[];
  /** For Node itself. */
  flags?: string[];
  /** In a process group of its own, it outlives a signal that a terminal sends to ours. */
  detached?: boolean;
  niceness?: number | undefined;
  /** Whether its messages hold more than JSON can, such as typed arrays. */
  isBinary?: boolean;
  onMessage(message: unknown): void;
  /** Called once, after its last message. `reason` is a sentence. */
  onEnd(reason: string, exitCode: number | null): void;
}

/** A module beside the caller's, as source or as built code. `name` has no extension. */
export function programBeside(moduleUrl: string, name: string): URL {
  return new URL(`./${name}${extname(moduleUrl)}`, moduleUrl);
}

/**
 * For watchdogs. After a pause of our own, timers fire before the messages that came meanwhile are
 * read. This reads them first, and gives the time from before it did: a pause after that is ours too.
 */
export function afterReading(judge: (nowS: number) => void): void {
  const nowS = monotonicS();
  // The first turn may come before the event loop has polled.
  setImmediate(() => setImmediate(judge, nowS));
}

export class Child {
  readonly ended: Promise<void>;
  /** Why it is ending, where that is known before it exits. The first reason is kept. */
  failure: string | undefined;
  private readonly process: ChildProcess;
  private readonly subject: string;

  constructor({
    name,
    program,
    args = [],
    flags = [],
    detached,
    niceness,
    isBinary,
    onMessage,
    onEnd,
  }: ChildOptions) {
    this.subject = name.charAt(0).toUpperCase() + name.slice(1);
    this.process = fork(program, args, {
      detached,
      // Built code needs none of our flags, and a loader among them would double its start.
      execArgv: program.pathname.endsWith(".ts") ? [...flags, "--import", "tsx"] : flags,
      serialization: isBinary ? "advanced" : "json",
      // Standard output is for our own results.
      stdio: ["ignore", 2, 2, "ipc"],
    });
    this.process.on("message", (message) => {
      beginStep(`a message from ${name}`);
      onMessage(message);
    });
    this.process.on("error", (error) => this.kill(`failed: ${error.message}`));
    this.ended = new Promise((resolve) => {
      this.process.once("close", (code, signal) => {
        onEnd(this.failure ?? `${this.subject} ended (${signal ?? `status ${code}`}).`, code);
        resolve();
      });
    });
    if (this.pid !== undefined && niceness) setPriority(this.pid, Math.max(niceness, getPriority()));
  }

  get pid(): number | undefined {
    return this.process.pid;
  }

  /** Resolves once it is written. A failure means that the process is gone, which `onEnd` reports. */
  send(message: Serializable): Promise<void> {
    return new Promise((resolve) => {
      if (this.process.connected) this.process.send(message, () => resolve());
      else resolve();
    });
  }

  /** Asks it to end in good order. */
  terminate(): void {
    this.process.kill("SIGTERM");
  }

  /** `fault` ends a sentence that begins with the process's name: "froze, and was killed". */
  kill(fault: string): void {
    this.failure ??= `${this.subject} ${fault}.`;
    this.process.kill("SIGKILL");
  }
}
