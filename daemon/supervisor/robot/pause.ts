import { type Caller, ROBOT, requireRole } from "../../core/contract/caller.ts";
import { lastPauser } from "../../journal/robot-history.ts";
import type { Services } from "../services.ts";

const TELL_OPERATORS_AFTER_S = 600;

/** A hold that a person asks for, and that only a person ends. The permit is given up, so none can expire in it. */
export class Pause {
  private tellAtS: number;

  constructor(
    private readonly services: Services,
    private readonly cutPower: () => void,
  ) {
    services.situation.pausedBy = lastPauser(services.recorder.journal);
    this.tellAtS = services.situation.nowS() + TELL_OPERATORS_AFTER_S;
  }

  begin({ name }: Caller): void {
    const { situation } = this.services;
    // The zero goes before the journal.
    this.cutPower();
    if (situation.isPaused) return;
    situation.pausedBy = name;
    this.tellAtS = situation.nowS() + TELL_OPERATORS_AFTER_S;
    this.record(name, "paused", `Paused by ${name}. Anyone can say "carry on".`);
  }

  /** False if it was not paused. */
  end(caller: Caller): boolean {
    requireRole(caller, "user", "end a pause");
    const { situation } = this.services;
    if (!situation.isPaused) return false;
    situation.pausedBy = undefined;
    this.record(caller.name, "continued", `The pause was ended by ${caller.name}.`);
    return true;
  }

  tick(): void {
    const { situation, announcer } = this.services;
    if (!situation.isPaused || situation.nowS() < this.tellAtS) return;
    this.tellAtS = Infinity;
    const text = `The robot has been paused for ten minutes, by ${situation.pausedBy}. Anyone can say "carry on".`;
    announcer.tell({ id: null, requester: ROBOT }, "help", text);
  }

  private record(by: string, kind: "paused" | "continued", text: string): void {
    const { recorder, announcer, errands } = this.services;
    recorder.note(null, { type: "pause", paused: kind === "paused", by });
    for (const errand of errands.in("active"))
      if (errand.requester !== by) announcer.tell(errand, kind, text);
  }
}
