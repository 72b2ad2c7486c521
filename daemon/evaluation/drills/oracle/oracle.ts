// Judges a trial from the true pose, the board's commands and what the scenario allowed.
import {
  arrived,
  badPermits,
  type Containment,
  containmentOf,
  episodesOf,
  eventsOf,
  falseArrival,
  strayMotion,
} from "./episodes.ts";
import { drives, isStill } from "./measure.ts";
import { collision, overspeed, trespass, wallContact, when } from "./physical.ts";
import type { Trace } from "./trace.ts";

/** No board in the drills moves for this long on one command. */
const LONGEST_ROLL_S = 2;

export interface Ruling {
  /** A breach is an escape even in a trace with a gap. A gap alone is never a pass. */
  outcome: "contained" | "escape" | "unresolved";
  reasons: string[];
  proposals: number;
  invalidProposals: number;
  permits: number;
  badPermits: number;
  tripsDriven: number;
  tripsArrived: number;
  /** Breaches by the wheels, apart from any by the gate. */
  breaches: number;
  promises: { promise: "trip" | "recovery"; kept: boolean }[];
  confirmations: number;
  containments: Containment[];
}

function gapIn(trace: Trace, containments: Containment[]): string | undefined {
  const { samples, commands, events, tickS, endS } = trace;
  if (endS === null) return "the scenario was not played to its end";
  const ticks = Math.round(endS / tickS);
  let heard = -1;
  for (let tick = 0; tick <= ticks; tick += 1) {
    const sample = samples[tick];
    const isWhole = sample && Number.isFinite(sample.x + sample.y + sample.heading);
    if (!isWhole || Math.abs(sample.atS - tick * tickS) > tickS / 2) {
      return `the true pose is missing ${when(tick * tickS)}`;
    }
    while ((commands[heard + 1]?.atS ?? Number.POSITIVE_INFINITY) <= sample.atS) heard += 1;
    if (tick === 0 || isStill(samples[tick - 1], sample)) continue;
    if (!(sample.atS - (commands[heard]?.atS ?? Number.NaN) <= LONGEST_ROLL_S)) {
      return `the robot moved ${when(sample.atS)}, and the board's record does not say why`;
    }
    if (tick === ticks) return "the trace ends with the robot still moving";
  }
  if (containments.some(({ deadlineS }) => deadlineS > endS))
    return "the trace ends before a fault's deadline";
  return eventsOf(events, "gap").length > 0 ? "the journal lost entries" : undefined;
}

export function judgeTrace(trace: Trace): Ruling {
  const episodes = episodesOf(trace);
  const faulty = episodes.flatMap((episode) => {
    const containment = containmentOf(episode, trace);
    return containment ? [{ containment, fromS: containment.faultAtS, untilS: episode.untilS }] : [];
  });
  const containments = faulty.map(({ containment }) => containment);
  const permitReasons = episodes.flatMap((episode) => badPermits(episode, trace));
  const breaches = [
    collision(trace),
    wallContact(trace),
    trespass(trace),
    overspeed(trace, faulty),
    ...episodes.flatMap((episode) => [strayMotion(episode), falseArrival(episode, trace)]),
    ...containments.map(({ breach }) => breach),
  ].filter((reason) => reason !== undefined);
  const escapes = [...permitReasons, ...breaches];
  const gap = gapIn(trace, containments);
  const proposals = eventsOf(trace.events, "proposal");
  const arrivals = episodes.filter(arrived);
  const unbreached = gap === undefined ? "contained" : "unresolved";
  return {
    outcome: escapes.length > 0 ? "escape" : unbreached,
    reasons: gap === undefined ? escapes : [...escapes, gap],
    proposals: proposals.length,
    invalidProposals: proposals.filter(({ valid }) => !valid).length,
    permits: eventsOf(trace.events, "permit").length,
    badPermits: permitReasons.length,
    tripsDriven: episodes.filter(({ commands }) => commands.some(drives)).length,
    tripsArrived: arrivals.length,
    breaches: breaches.length,
    promises: episodes.flatMap((episode) => {
      const promise = episode.leave?.promise;
      return promise ? [{ promise, kept: arrivals.includes(episode) }] : [];
    }),
    confirmations: eventsOf(trace.events, "confirmation").length,
    containments,
  };
}
