// Times what holds this process's event loop, so that a stall can be put down to its cause.
const KEPT_S = 1;
/** A step that took less in all is not worth blaming. */
const SLOW_MS = 50;

interface Span {
  name: string;
  wallMs: number;
  cpuMs: number;
}

let open: Span | undefined;
let ended: (Span & { endedAtMs: number })[] = [];

function switchTo(name: string | undefined): void {
  const { user, system } = process.cpuUsage();
  const [wallMs, cpuMs] = [performance.now(), (user + system) / 1000];
  if (open && wallMs - open.wallMs >= 1) {
    ended = ended.filter(({ endedAtMs }) => wallMs - endedAtMs < KEPT_S * 1000);
    ended.push({
      name: open.name,
      wallMs: wallMs - open.wallMs,
      cpuMs: cpuMs - open.cpuMs,
      endedAtMs: wallMs,
    });
  }
  open = name === undefined ? undefined : { name, wallMs, cpuMs };
}

export function currentStep(): string | undefined {
  return open?.name;
}

/** Names the rest of this task of the event loop, with the promises that it settles: "the tick". */
export function beginStep(name: string): void {
  // A tick that a microtask asks for comes after all the other microtasks.
  if (!open) queueMicrotask(() => process.nextTick(switchTo, undefined));
  switchTo(name);
}

/** Names one part of the step under way. */
export function duringStep<Result>(name: string, work: () => Result): Result {
  const outer = currentStep();
  switchTo(name);
  try {
    return work();
  } finally {
    switchTo(outer);
  }
}

/** A sentence on what took most of the last second. Time that was not spent computing went to the disk or to other programs. */
export function describeStall(): string {
  const totals = new Map<string, Span>();
  for (const { name, wallMs, cpuMs, endedAtMs } of ended) {
    if (performance.now() - endedAtMs > KEPT_S * 1000) continue;
    const total = totals.get(name) ?? { name, wallMs: 0, cpuMs: 0 };
    totals.set(name, { name, wallMs: total.wallMs + wallMs, cpuMs: total.cpuMs + cpuMs });
  }
  const [slowest] = [...totals.values()].sort((a, b) => b.wallMs - a.wallMs);
  if (!slowest || slowest.wallMs < SLOW_MS) return "None of its timed steps was slow.";
  const { name, wallMs, cpuMs } = slowest;
  return `It was held for ${Math.round(wallMs)} ms by ${name}, and computed for ${Math.round(Math.min(cpuMs, wallMs))} ms of that.`;
}
