import { ROBOT } from "../../core/contract/caller.ts";
import type { DockingTerms } from "../../core/contract/dock.ts";
import type { Permit } from "../../core/contract/permit.ts";
import { type Refusal, refusalOf } from "../../core/contract/refusal.ts";
import { consentOf, type Errand } from "../../core/errands/errand.ts";
import { journalRefusal } from "../dialogue/replies.ts";
import type { Services } from "../services.ts";

type Way = DockingTerms["way"];

/** How long a charger may take to say that it is charging. */
const CHARGER_ANSWERS_S = 5;

/** For one errand: leaves the dock before a route, or tries to get onto it. */
export class Docking {
  private tries = 0;
  private last: { way: Way; atS: number } | undefined;

  constructor(private readonly services: Services) {}

  /** No route begins beside the dock, where the robot has no room to turn. */
  get mustLeave(): boolean {
    return this.last?.way !== "out" && this.services.situation.stagingPose() !== undefined;
  }

  /** What the "dock" step needs now. */
  next(): Way | "wait" | "docked" | "failed" {
    const { situation, battery } = this.services;
    if (battery.isDocked()) return "docked";
    if (this.last?.way !== "in") return "in";
    if (situation.nowS() < this.last.atS + CHARGER_ANSWERS_S) return "wait";
    // It stays where it is, so that it charges if the power comes back.
    return this.tries < situation.site.config.policy.dock.tries ? "out" : "failed";
  }

  completed(way: Way): void {
    this.tries += Number(way === "in");
    this.last = { way, atS: this.services.situation.nowS() };
  }

  /** Gives the reason, and tells the operators unless they know already. */
  fail(errand: Errand): string {
    const { announcer, battery } = this.services;
    const reason = `the charger has not answered in ${this.tries} ${this.tries === 1 ? "try" : "tries"}. Check its power and its contacts`;
    const text = `The robot cannot charge: ${reason}.`;
    if (!battery.hasFailedToCharge) announcer.tell({ id: errand.id, requester: ROBOT }, "help", text);
    battery.hasFailedToCharge = true;
    return reason;
  }

  /** A permit that this gives is on disk, so it may be sent. */
  permit(way: Way, errand: Errand): Permit | Refusal {
    const { situation, recorder, battery, gate, newId } = this.services;
    const { dock } = situation;
    const doubt = battery.doubt();
    if (doubt || !dock) return doubt ?? { check: "dock", reason: "the dock has been forgotten", remedy: "" };
    const moment = situation.moment();
    const { armId } = consentOf(errand) ?? moment.motion;
    const request = { ...dock, way, armId, id: `${errand.id}.${newId()}` };
    const verdict = gate.authoriseDocking(request, situation.snapshot(moment));
    if (!verdict.granted) return refusalOf(verdict);
    const { permit, checks } = verdict;
    const { docking: _, ...brief } = permit;
    const isWritten = recorder.commit(errand.id, [{ type: "docking", way, permit: brief, checks, moment }]);
    return isWritten ? permit : journalRefusal(recorder.problem);
  }
}
