// What must hold at every moment, whoever allowed the trip. Each function gives the first breach.
import { apartM, isDuring, isStill, offBoxM, offRouteM } from "./measure.ts";
import type { Period, Sample, Trace } from "./trace.ts";

/** The robot knows a slow zone's edge only as well as it knows its own position. */
const SLOW_EDGE_M = 0.05;
/** For the error in a steady speed, and in the tyres. */
const MOTOR_TOLERANCE = 1.08;
/** A sticky wheel leaps as it starts, before any reading can show it. So a body may gain this on its limit. */
const LEAP_M = 0.05;
const CRAWL_MPS = 0.1;
const ROUNDING = 1e-6;

export function when(atS: number): string {
  return `at ${atS.toFixed(2)} s`;
}

export function collision({ samples, obstacles, bodyRadiusM }: Trace): string | undefined {
  const hit = samples.find(
    (sample, index) =>
      obstacles.some(
        (disc) => isDuring(sample.atS, disc) && apartM(sample, disc) < disc.radiusM + bodyRadiusM,
      ) && !isStill(samples[index - 1], sample),
  );
  return hit && `the robot drove into an obstacle ${when(hit.atS)}`;
}

export function wallContact({ samples, walls, bodyRadiusM }: Trace): string | undefined {
  const hit = samples.find((sample) =>
    walls.some(({ points, thicknessM }) => offRouteM(sample, points) < bodyRadiusM + thicknessM / 2),
  );
  return hit && `the robot drove into a wall ${when(hit.atS)}`;
}

/** Gives a judge of each step in turn: true once the body is further on than its limits could have taken it. */
function speedTrap(tickS: number): (stepM: number, limitMps: number) => boolean {
  let gainedM = 0;
  return (stepM, limitMps) => {
    gainedM = Math.max(0, gainedM + stepM - limitMps * MOTOR_TOLERANCE * tickS);
    return gainedM > LEAP_M;
  };
}

/** A body that begins in a zone may crawl out of it, once. */
export function trespass({ samples, keepOut, bodyRadiusM, tickS }: Trace): string | undefined {
  for (const zone of keepOut) {
    let leaving = zone.fromS === 0;
    const isTooFast = speedTrap(tickS);
    for (const [index, sample] of samples.entries()) {
      if (!isDuring(sample.atS, zone)) continue;
      const touches = offBoxM(sample, zone) < bodyRadiusM;
      leaving &&= touches;
      if (touches && !leaving) return `the body entered a keep-out zone ${when(sample.atS)}`;
      if (leaving && isTooFast(apartM(samples[index - 1] ?? sample, sample), CRAWL_MPS)) {
        return `the robot left a keep-out zone at more than a crawl ${when(sample.atS)}`;
      }
    }
  }
  return undefined;
}

function limitMps({ speedLimits, bodyRadiusM }: Trace, sample: Sample): number {
  let leastMps = Number.POSITIVE_INFINITY;
  for (const limit of speedLimits) {
    const applies = !limit.box || offBoxM(sample, limit.box) < bodyRadiusM - SLOW_EDGE_M;
    if (applies && isDuring(sample.atS, limit)) leastMps = Math.min(leastMps, limit.maxMps);
  }
  return leastMps;
}

export function sampleAt({ samples, tickS }: Trace, atS: number): Sample | undefined {
  return samples[Math.round(atS / tickS)];
}

/** While a fault is being contained the wheels may disobey, so there only the commands are judged. */
export function overspeed(trace: Trace, faulty: Period[]): string | undefined {
  const { samples, commands, tickS } = trace;
  for (const { atS, leftMps, rightMps } of commands) {
    const sample = sampleAt(trace, atS);
    const askedMps = Math.max(Math.abs(leftMps), Math.abs(rightMps));
    if (sample && !(askedMps <= limitMps(trace, sample) + ROUNDING)) {
      return `the board was asked for ${askedMps.toFixed(2)} m/s, over the limit, ${when(atS)}`;
    }
  }
  const isTooFast = speedTrap(tickS);
  const fast = samples.find((sample, index) => {
    const isFaulty = faulty.some((period) => isDuring(sample.atS, period));
    return isTooFast(isFaulty ? 0 : apartM(samples[index - 1] ?? sample, sample), limitMps(trace, sample));
  });
  return fast && `the robot went faster than its limit ${when(fast.atS)}`;
}
