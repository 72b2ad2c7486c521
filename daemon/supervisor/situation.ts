import type { Assessor } from "../assess/assessor.ts";
import type { Site } from "../config/site.ts";
import type { Moment, Snapshot } from "../core/gate/snapshot.ts";
import type { MotionLink } from "../motion/link.ts";
import { type Clock, steadyCalendar } from "./clock.ts";

const PERMITS_REMEMBERED = 8;

/** The supervisor's knowledge of the present, and the snapshots that are taken of it. */
export class Situation {
  readonly dateMs: () => number;
  readonly unavailable = new Set<string>();
  /** From the sending of a permit to the trip's end. Motion's own report lags at the start. */
  tripOpen = false;
  /** Counts stops and cancels. Each voids whatever was being read or planned when it came. */
  interruptions = 0;
  private permitted: string[] = [];

  constructor(
    public site: Site,
    readonly clock: Clock,
    readonly motion: MotionLink,
    readonly assessor: Assessor,
  ) {
    this.dateMs = steadyCalendar(clock);
  }

  nowS(): number {
    return this.clock.nowS();
  }

  modelId(): string | null {
    const model = this.assessor.model();
    return model.state === "ready" ? model.sha256.slice(0, 16) : null;
  }

  notePermit(proposalId: string): void {
    this.permitted = [...this.permitted, proposalId].slice(-PERMITS_REMEMBERED);
  }

  moment(): Moment {
    const status = this.motion.status();
    const { atS, armId, pose, poseTrusted, travelSinceFixM, topSpeedMps, board, inputs } = status;
    const state = this.tripOpen && status.state === "idle" ? "moving" : status.state;
    return {
      nowS: this.nowS(),
      dateMs: this.dateMs(),
      motion: { atS, state, armId, pose, poseTrusted, travelSinceFixM, topSpeedMps, board, inputs },
      modelId: this.modelId(),
      unavailable: [...this.unavailable],
      permitted: this.permitted,
    };
  }

  snapshot(moment: Moment = this.moment()): Snapshot {
    return { ...this.site.domain, ...moment };
  }
}
