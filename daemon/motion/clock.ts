/** Seconds on the system's monotonic clock, which every process on the machine shares. */
export function monotonicS(): number {
  return Number(process.hrtime.bigint()) / 1e9;
}
