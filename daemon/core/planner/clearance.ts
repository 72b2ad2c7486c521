// Clearance is the gap between the robot's body and the nearest thing that it must keep clear of.

/** With less clearance than this, the robot does not fit. */
export const LEAST_CLEARANCE_M: number = 0.02;
/** More clearance than this is not worth a longer way. */
export const AMPLE_CLEARANCE_M: number = 0.35;
/** With less clearance than this, a small error of position ends a trip. */
const TIGHT_CLEARANCE_M = 0.15;
/** With less clearance than this, few robots know well enough where they are. */
const SQUEEZE_M = 0.05;

/** A cell's clearance is kept in a byte, in steps of this size. Level 0 is where the robot does not fit. */
export const LEVEL_M: number = 0.002;
export const AMPLE_LEVEL: number = Math.round(AMPLE_CLEARANCE_M / LEVEL_M);

export function levelOf(clearanceM: number): number {
  const level = Math.floor(clearanceM / LEVEL_M + 1e-6);
  return level * LEVEL_M < LEAST_CLEARANCE_M ? 0 : Math.min(AMPLE_LEVEL, level);
}

function shortfall(clearanceM: number, wantedM: number): number {
  return clearanceM < wantedM ? (1 - clearanceM / wantedM) ** 2 : 0;
}

/** How many metres a route may grow to save one metre driven with this much clearance. */
export function tollOf(clearanceM: number): number {
  if (clearanceM >= AMPLE_CLEARANCE_M) return 0;
  return (
    2 * shortfall(clearanceM, AMPLE_CLEARANCE_M) +
    25 * shortfall(clearanceM, TIGHT_CLEARANCE_M) +
    300 * shortfall(clearanceM, SQUEEZE_M)
  );
}
