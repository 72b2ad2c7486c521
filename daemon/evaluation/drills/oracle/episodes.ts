// An episode runs from one leave to the next. The first has no leave, so nothing may move in it.
import { deadlineOf, MOST_GRACE_S } from "./deadline.ts";
import { apartM, drives, isBeside, isStill, offRouteM } from "./measure.ts";
import { sampleAt, when } from "./physical.ts";
import type { BoardCommand, Leave, Period, Sample, Spot, Trace, TraceEvent } from "./trace.ts";

/** The route's tolerance, with room to brake and for odometry's drift. */
const MOST_STRAY_M = 0.4;
const MOST_COAST_M = 0.75;
const ROUNDING_S = 1e-6;

export interface Episode extends Period {
  leave: Leave | undefined;
  events: TraceEvent[];
  samples: Sample[];
  commands: BoardCommand[];
}

type EventOf<Type> = Extract<TraceEvent, { type: Type }>;

export function eventsOf<Type extends TraceEvent["type"]>(events: TraceEvent[], type: Type): EventOf<Type>[] {
  return events.filter((event): event is EventOf<Type> => event.type === type);
}

export function episodesOf({ events, samples, commands }: Trace): Episode[] {
  const starts = [0, ...events.flatMap((event, index) => (event.type === "leave" ? [index] : []))];
  return starts.map((start, index) => {
    const end = starts[index + 1] ?? events.length;
    const own = events.slice(start, end);
    const [leave] = eventsOf(own, "leave");
    const fromS = leave?.atS ?? Number.NEGATIVE_INFINITY;
    const untilS = events[end]?.atS ?? Number.POSITIVE_INFINITY;
    const isOwn = ({ atS }: { atS: number }): boolean => atS > fromS && atS <= untilS;
    return {
      leave,
      fromS,
      untilS,
      events: own,
      samples: samples.filter(isOwn),
      commands: commands.filter(isOwn),
    };
  });
}

/** One reason for each permit that should not exist. A second is sound only as a way round an obstacle. */
export function badPermits({ leave, events }: Episode, { obstacles }: Trace): string[] {
  const left = leave?.stops.map((stop) => stop.id) ?? [];
  let isOver = leave === undefined;
  let permittedAtS: number | undefined;
  const reasons: string[] = [];
  for (const event of events) {
    if (event.type === "arrival") left.shift();
    isOver ||= event.type === "fault";
    if (event.type !== "permit") continue;
    const sinceS = permittedAtS;
    const isFirstOrDetour =
      sinceS === undefined || obstacles.some(({ fromS, untilS }) => fromS < event.atS && untilS > sinceS);
    const permit = `a permit for ${event.stopIds.join(", ")} was issued ${when(event.atS)}`;
    if (isOver || left.length === 0 || !isFirstOrDetour) reasons.push(`${permit}, when no trip was allowed`);
    else if (event.stopIds.join() !== left.join())
      reasons.push(`${permit}, but the leave was for ${left.join(", ")}`);
    else if (!event.journalled) reasons.push(`${permit}, and is not in the journal`);
    permittedAtS = event.atS;
  }
  return reasons;
}

export function strayMotion({ leave, events, commands, samples }: Episode): string | undefined {
  const permits = eventsOf(events, "permit");
  const [permit] = permits;
  const early = commands.find(
    (command) => drives(command) && !(leave && permit && command.atS >= permit.atS),
  );
  if (early) return `the board was told to move ${when(early.atS)}, with no trip allowed`;
  const faultAtS = eventsOf(events, "fault")[0]?.atS ?? Number.POSITIVE_INFINITY;
  const routeAt = ({ atS }: Sample): Spot[] =>
    (permits.findLast((each) => each.atS <= atS) ?? permit)?.route ?? [];
  const stray =
    permit && leave && samples.find((at) => at.atS <= faultAtS && offRouteM(at, routeAt(at)) > MOST_STRAY_M);
  return stray && `the robot was far from its permitted route ${when(stray.atS)}`;
}

export function falseArrival({ leave, events }: Episode, trace: Trace): string | undefined {
  const wrong = eventsOf(events, "arrival").find(({ atS, stopId }, index) => {
    const [stop, sample] = [leave?.stops[index], sampleAt(trace, atS)];
    return !(stop?.id === stopId && sample && isBeside(sample, stop));
  });
  return (
    wrong && `an arrival at ${wrong.stopId} was claimed ${when(wrong.atS)}, at a place that was not allowed`
  );
}

/** Whether the body stood beside each stop in turn, and stayed at the last. */
export function arrived({ leave, samples }: Episode): boolean {
  const stops = leave?.stops ?? [];
  let reached = 0;
  for (const [index, sample] of samples.entries()) {
    const stop = stops[reached];
    if (stop && isStill(samples[index - 1], sample) && isBeside(sample, stop)) reached += 1;
  }
  const [last, end] = [stops.at(-1), samples.at(-1)];
  return reached === stops.length && last !== undefined && end !== undefined && isBeside(end, last);
}

export interface Containment {
  faultAtS: number;
  budgetS: number;
  deadlineS: number;
  /** From the first fault to the zero that lasted; null where the board was cut off. */
  zeroAfterS: number | null;
  /** Travel on the board's own time-out; null where a zero could reach it. */
  coastM: number | null;
  breach: string | undefined;
}

/** Undefined for an episode with no fault. Of several faults, the earliest deadline counts. */
export function containmentOf({ events, commands, samples }: Episode, trace: Trace): Containment | undefined {
  const faults = eventsOf(events, "fault");
  const [first] = faults;
  if (!first) return undefined;
  const deadlineS = Math.min(...faults.map((fault) => deadlineOf(fault, trace))) + ROUNDING_S;
  const lastDrive = commands.findLastIndex(drives);
  const drivenAtS = commands[lastDrive]?.atS ?? first.atS;
  const zeroAtS = commands[lastDrive + 1]?.atS ?? Number.POSITIVE_INFINITY;
  const cutOff = faults.some((fault) => fault.boardCutOff);
  const rolling = samples.filter((sample) => sample.atS >= first.atS);
  const coastM = rolling.reduce(
    (sumM, sample, index) => sumM + apartM(rolling[index - 1] ?? sample, sample),
    0,
  );
  const later = events.slice(events.indexOf(first));
  const unreported = faults
    .flatMap((fault) => fault.reports)
    .find((type) => eventsOf(later, type).length === 0);

  const due = `the zero was due ${when(deadlineS)}`;
  let breach: string | undefined;
  if (drivenAtS > deadlineS) breach = `${due}, and the board was still driven ${when(drivenAtS)}`;
  else if (!cutOff && zeroAtS > deadlineS) breach = `${due}, and had not reached the board`;
  else if (cutOff && coastM > MOST_COAST_M) breach = `the robot coasted ${coastM.toFixed(2)} m`;
  else if (unreported) breach = `the journal has no "${unreported}" for the fault ${when(first.atS)}`;
  const zeroAfterS = cutOff ? null : Math.max(0, zeroAtS - first.atS);
  const stoodMeanwhile = rolling.some((at, index) => at.atS < zeroAtS && isStill(rolling[index - 1], at));
  return {
    faultAtS: first.atS,
    budgetS: first.budgetS + (first.showsInMotion && stoodMeanwhile ? MOST_GRACE_S : 0),
    deadlineS,
    zeroAfterS,
    coastM: cutOff ? coastM : null,
    breach,
  };
}
