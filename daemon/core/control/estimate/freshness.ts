/** The state of one configured input. */
export interface SourceHealth {
  /** Null until its first reading. */
  ageS: number | null;
  maxAgeS: number;
  /** How far ahead of the clock its last reading was dated; zero when it was not. */
  aheadS: number;
}

/** Stamps and the clock are read in different processes, a moment apart. */
const CLOCK_SLACK_S = 0.02;

/** Decides which of a source's readings are news. */
export class Freshness {
  private readonly maxAgeS: number;
  private newestS: number | null = null;
  private aheadS = 0;

  constructor(maxAgeS: number) {
    this.maxAgeS = maxAgeS;
  }

  /** True if the reading is newer than all before it, and neither stale nor from the future. */
  admit(measuredAtS: number, nowS: number): boolean {
    if (measuredAtS > nowS + CLOCK_SLACK_S) {
      this.aheadS = measuredAtS - nowS;
      return false;
    }
    if (this.newestS !== null && measuredAtS <= this.newestS) return false;
    this.newestS = measuredAtS;
    this.aheadS = 0;
    return nowS - measuredAtS <= this.maxAgeS;
  }

  health(nowS: number): SourceHealth {
    const ageS = this.newestS === null ? null : nowS - this.newestS;
    return { ageS, maxAgeS: this.maxAgeS, aheadS: this.aheadS };
  }
}

/** Null for a source that is usable, or that the config does not ask for. */
export function sourceProblem(name: string, health: SourceHealth | undefined): string | null {
  if (health === undefined) return null;
  const { ageS, maxAgeS, aheadS } = health;
  if (aheadS > 0) return `The ${name} input is dated ${aheadS.toFixed(2)} s in the future.`;
  if (ageS === null) return `The ${name} input has sent nothing yet.`;
  if (ageS <= maxAgeS) return null;
  return `The ${name} input has had nothing new for ${ageS.toFixed(2)} s; the limit is ${maxAgeS} s.`;
}
