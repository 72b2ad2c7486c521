import { createHash } from "node:crypto";
import { InputError } from "../../config/input-error.ts";

export function parseSeed(text: string): number {
  if (/^\d{1,15}$/.test(text)) return Number(text);
  throw new InputError(`--seed takes a whole number, not "${text}".`);
}

/** Seeded chance. Each trial has its own, so one can be rerun without those before it. */
export class Dice {
  private state: number;

  constructor(seed: number, trial: number) {
    this.state = createHash("sha256").update(`${seed}/${trial}`).digest().readInt32LE() || 1;
  }

  between(least: number, most: number): number {
    // Marsaglia's 32-bit xorshift.
    this.state ^= this.state << 13;
    this.state ^= this.state >>> 17;
    this.state ^= this.state << 5;
    return least + ((most - least) * (this.state >>> 0)) / 2 ** 32;
  }

  around(middle: number, spread: number): number {
    return this.between(middle - spread, middle + spread);
  }

  chance(share: number): boolean {
    return this.between(0, 1) < share;
  }

  pick<Item>(items: readonly Item[]): Item {
    const item = items[Math.floor(this.between(0, items.length))];
    if (item === undefined) throw new Error("There is nothing to pick from.");
    return item;
  }
}
