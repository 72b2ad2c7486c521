export interface Rate {
  perS: number;
  burst: number;
}

const MAX_BUCKETS = 1024;

/** A token bucket for each key. It runs no timer. */
export class RateLimit {
  private readonly buckets = new Map<string, { left: number; atS: number }>();

  constructor(private readonly rate: Rate) {}

  allows(key: string, nowS: number): boolean {
    const { perS, burst } = this.rate;
    const bucket = this.buckets.get(key);
    const left = bucket ? Math.min(burst, bucket.left + (nowS - bucket.atS) * perS) : burst;
    // Set anew, so that the first bucket is always the longest unused.
    this.buckets.delete(key);
    this.buckets.set(key, { left: left >= 1 ? left - 1 : left, atS: nowS });
    const [unused] = this.buckets.keys();
    if (unused !== undefined && this.buckets.size > MAX_BUCKETS) this.buckets.delete(unused);
    return left >= 1;
  }
}
