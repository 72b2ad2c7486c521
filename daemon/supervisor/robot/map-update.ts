import type { Refusal } from "../../core/contract/refusal.ts";
import { firstThen } from "../../core/contract/remedy.ts";
import type { MapUpdate } from "../../core/messages/status.ts";

export type { MapUpdate };

const RELOAD_REMEDY = firstThen("Mend that", "reload");

/** Holds the update under way, and those who wait for its end. */
export class MapUpdates {
  current: MapUpdate | undefined;
  private waiting: (() => void)[] = [];

  get isUnderWay(): boolean {
    return this.current !== undefined && this.current.stage !== "failed";
  }

  set(update: MapUpdate | undefined): void {
    this.current = update;
    if (!this.isUnderWay) for (const wake of this.waiting.splice(0)) wake();
  }

  /** Why no trip may start now. */
  refusal(): Refusal | undefined {
    if (!this.current) return undefined;
    const reason = `the saved map is not in force: ${this.current.detail}`;
    return {
      check: "saved-map",
      reason,
      ...(this.isUnderWay ? { remedy: "Try again when it is." } : RELOAD_REMEDY),
    };
  }

  /** Gives the refusal, if the update failed. */
  async ended(): Promise<Refusal | undefined> {
    while (this.isUnderWay) await new Promise<void>((wake) => this.waiting.push(wake));
    return this.refusal();
  }
}
