// Slow work, done one job at a time in a process that is replaced if it dies or hangs.
import { setImmediate as nextTurn } from "node:timers/promises";
import { afterReading, Child } from "./child.ts";
import { InputError, messageOf } from "./input-error.ts";
import { exitCleanlyIfTerminalIsLost } from "./lost-terminal.ts";
import { joiner, type Piece, piecesOf } from "./pieces.ts";
import { beginStep } from "./steps.ts";

const FLAGS = ["--expose-gc", "--max-semi-space-size=2"];
const COLLECT_AFTER_BYTES = 16 * 2 ** 20;

/** Takes a job's progress, from 0 to 1. */
export type Progress = (share: number) => void;
export type JobTable = Record<string, (input: never, progress: Progress) => unknown>;

type Report = Piece | { type: "progress"; share: number };
type Outcome = { result: unknown } | { error: string; kind: string };

export interface WorkerOptions {
  /** As a sentence names it: "the planning process". `ps` shows it too. */
  name: string;
  /** It calls `serveJobs`. */
  program: URL;
  args?: string[];
  niceness?: number;
  /** For one job, from its start. By default there is none. */
  deadlineS?: number;
  /** Beside the one under way. Urgent jobs are counted apart, so that no flood of others shuts them out. */
  mostWaiting?: number;
  /** How long the process stays with nothing to do. By default it ends at once, and its memory is freed. */
  idleS?: number;
  /** The errors that keep their class, beside `InputError`. */
  errors?: (new (
    message: string,
  ) => Error)[];
  /** Called when a process has gone with what it held. `hadWorked` says that it finished some job. */
  onLost?(hadWorked: boolean): void;
}

export interface JobOptions {
  isUrgent?: boolean | undefined;
  onProgress?: Progress | undefined;
}

interface Job extends JobOptions {
  name: string;
  input(): unknown;
  resolve(result: never): void;
  reject(error: Error): void;
}

/** Too many jobs were waiting, so this one was not begun. */
export class BusyError extends Error {}

export class Worker<Jobs extends JobTable> {
  private child: Child | undefined;
  private hasWorked = false;
  private current: Job | undefined;
  private readonly waiting: Job[] = [];
  /** The deadline of the current job, or else the end of the idle time. */
  private timer: NodeJS.Timeout | undefined;
  private isClosed = false;

  constructor(private readonly options: WorkerOptions) {}

  get pid(): number | undefined {
    return this.child?.pid;
  }

  /** `input` is called when the job's turn comes. Urgent jobs go first, but interrupt none. */
  run<Name extends keyof Jobs & string>(
    name: Name,
    input: () => Parameters<Jobs[Name]>[0],
    { isUrgent = false, onProgress }: JobOptions = {},
  ): Promise<ReturnType<Jobs[Name]>> {
    const { name: worker, mostWaiting = 8 } = this.options;
    return new Promise((resolve, reject) => {
      if (this.isClosed) throw new Error(`Too late for ${worker}, which has been shut down.`);
      const alike = this.waiting.filter((job) => job.isUrgent === isUrgent).length;
      if (alike >= mostWaiting) throw new BusyError(`Too much is waiting for ${worker}. Try again soon.`);
      const job = { name, input, isUrgent, onProgress, resolve, reject };
      this.waiting.splice(isUrgent ? alike : this.waiting.length, 0, job);
      this.next();
    });
  }

  /** Every job that is open fails. */
  async close(): Promise<void> {
    this.isClosed = true;
    if (this.child) this.child.kill("was shut down");
    else this.fail(`Too late for ${this.options.name}, which has been shut down.`);
    await this.child?.ended;
  }

  private next(): void {
    // A process that is being killed takes no job. Its end calls this again.
    if (this.current || this.child?.failure) return;
    const { deadlineS, idleS = 0 } = this.options;
    clearTimeout(this.timer);
    const job = this.waiting.shift();
    this.current = job;
    if (!job) {
      if (this.child && idleS < Infinity)
        this.timer = setTimeout(() => this.child?.kill("idled"), idleS * 1000);
      return;
    }
    const giveUp = (): void => {
      if (this.current === job) this.child?.kill(`gave no answer in ${deadlineS} s, and was killed`);
    };
    if (deadlineS) this.timer = setTimeout(afterReading, deadlineS * 1000, giveUp);
    // A message that is half sent leaves the process of no use.
    this.hand(job).catch((error) => {
      if (this.child) this.child.kill(`could not be given its work: ${messageOf(error)}`);
      else this.fail(messageOf(error));
    });
  }

  /** Starting a process and packing a large map each take a while, so each has a turn of the event loop to itself. */
  private async hand(job: Job): Promise<void> {
    const isStillDue = async (): Promise<boolean> => {
      await nextTurn();
      beginStep(`a message to ${this.options.name}`);
      return this.current === job;
    };
    if (!this.child && (await isStillDue())) this.child = this.start();
    if (!(await isStillDue())) return;
    const child = this.child as Child;
    for (const piece of piecesOf([job.name, job.input()])) {
      await child.send(piece);
      if (piece.type === "bytes" && !(await isStillDue())) return;
    }
  }

  private start(): Child {
    const { name, program, args = [], niceness, errors = [] } = this.options;
    const join = joiner<Outcome>();
    const classOf = (kind: string) => [InputError, ...errors].find((known) => known.name === kind) ?? Error;
    this.hasWorked = false;
    const onMessage = (message: unknown): void => {
      const report = message as Report;
      if (report.type === "progress") return void this.current?.onProgress?.(report.share);
      const outcome = join(report);
      if (!outcome) return;
      this.hasWorked = true;
      this.finish("result" in outcome ? outcome : new (classOf(outcome.kind))(outcome.error));
    };
    const onEnd = (reason: string): void => {
      this.child = undefined;
      this.fail(reason);
      if (!this.isClosed) this.options.onLost?.(this.hasWorked);
    };
    return new Child({
      name,
      program,
      args: [...args, name],
      niceness,
      flags: FLAGS,
      isBinary: true,
      onMessage,
      onEnd,
    });
  }

  private fail(reason: string): void {
    if (this.isClosed) for (const job of this.waiting.splice(0)) job.reject(new Error(reason));
    this.finish(new Error(reason));
  }

  private finish(outcome: { result: unknown } | Error): void {
    if (outcome instanceof Error) this.current?.reject(outcome);
    else this.current?.resolve(outcome.result as never);
    this.current = undefined;
    this.next();
  }
}

/** The whole of a worker's own process. It ends when its parent does. */
export function serveJobs(jobs: JobTable): void {
  const parentPid = process.ppid;
  const post = (report: Report): Promise<unknown> => new Promise((sent) => process.send?.(report, sent));
  const carryOut = (name: string, input: never): Outcome => {
    let reportedPercent = -1;
    const progress = (share: number): void => {
      // A job never yields to the event loop, so no event could tell it that nobody is waiting.
      if (process.ppid !== parentPid) process.exit(1);
      if (Math.floor(100 * share) !== reportedPercent) void post({ type: "progress", share });
      reportedPercent = Math.floor(100 * share);
    };
    try {
      return { result: (jobs[name] as JobTable[string])(input, progress) };
    } catch (error) {
      return { error: messageOf(error), kind: (error as Error).constructor.name };
    }
  };
  const answer = async (name: string, input: never): Promise<void> => {
    for (const piece of piecesOf(carryOut(name, input))) await post(piece);
  };
  // Left to itself, V8 keeps the dead arrays of several large jobs, and all our processes share one limit.
  let settledBytes = process.memoryUsage.rss();
  const collectIfGrown = (): void => {
    if (process.memoryUsage.rss() < settledBytes + COLLECT_AFTER_BYTES) return;
    globalThis.gc?.();
    settledBytes = process.memoryUsage.rss();
  };
  const join = joiner<[string, never]>();
  exitCleanlyIfTerminalIsLost();
  process.on("message", (piece: Piece) => {
    const job = join(piece);
    if (job) void answer(...job).then(() => setImmediate(collectIfGrown));
  });
}
