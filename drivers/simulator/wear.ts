import { Dice } from "./dice.ts";
import type { Simulator } from "./simulator.ts";

/** How a robot's odometry errs. The first three are drawn once for each robot, up to this share either way. */
export interface Wear {
  /** Both tyres against the configured radius, and one against the other. */
  tyres: number;
  mismatch: number;
  track: number;
  /** The standard deviation of a tyre's slip after one metre. It grows with the root of the distance. */
  slipM: number;
  /** The same for the counts that an encoder gains or misses. */
  miscountM: number;
}

export const WEAR = {
  /** After `calibrate-wheels`, on a hard floor. */
  calibrated: {
    tyres: 0.005,
    mismatch: 0.0005,
    track: 0.003,
    slipM: 0.0007,
    miscountM: 0.0002,
  },
  /** With the catalogue's figures, on carpet. */
  rough: { tyres: 0.02, mismatch: 0.015, track: 0.04, slipM: 0.005, miscountM: 0.001 },
} as const satisfies Record<string, Wear>;

export function wearOut(simulator: Simulator, wear: Wear, seed: number): void {
  const dice = new Dice(seed, "wear");
  const [grip, mismatch] = [dice.around(1, wear.tyres), dice.around(0, wear.mismatch)];
  simulator.left.grip = grip + mismatch / 2;
  simulator.right.grip = grip - mismatch / 2;
  simulator.trackGain = dice.around(1, wear.track);
  for (const wheel of [simulator.left, simulator.right]) {
    wheel.noise = { dice, slipM: wear.slipM, miscountM: wear.miscountM };
  }
}
