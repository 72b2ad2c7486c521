import type { Permit } from "../core/control/permit.ts";
import type { Stop } from "../core/control/stop.ts";
import { revalidate, type SwitchedOff } from "../core/gate/gate.ts";
import type { Refusal, TripOutcome } from "../journal/entries.ts";
import type { MotionEvent } from "../motion/protocol.ts";
import { lastLatch, lastTrip, stopsLeft, type TripRecord } from "./history.ts";
import type { Recorder } from "./recorder.ts";
import type { Ending } from "./replies.ts";
import type { Situation } from "./situation.ts";

/** This is also how a journal that has become locked or full is noticed in a trip. */
const PROGRESS_EVERY_S = 1;

export const SUPERVISOR_DIED: Stop = {
  cause: "supervisor-process",
  detail: "the daemon ended while the robot was armed: it was killed, it crashed, or the power was cut",
  remedy: "Check the robot and the service's log, then run `surefoot arm`.",
};

interface ActiveTrip extends TripRecord {
  permit: Permit;
  progressAtS: number;
  answer(refusal?: Refusal): void;
}

/** Follows each permit from its sending to the trip's end, and journals all that motion reports. */
export class Trips {
  active: ActiveTrip | undefined;
  /** The trip that a stop cut short, for `resume`. */
  interrupted: TripRecord | undefined;
  /** The first cause since the last arming. Unlike motion's own latch, it outlasts a restart. */
  latch: Stop | undefined;

  constructor(
    private readonly situation: Situation,
    private readonly recorder: Recorder,
    private readonly switchedOff: SwitchedOff,
    private readonly onEnd: (ending: Ending) => void,
  ) {}

  /** Writes down what the last run could not, if it was killed. */
  recover(): void {
    const latch = lastLatch(this.recorder.journal);
    const last = lastTrip(this.recorder.journal);
    const openId = last && !last.end ? last.trip.instructionId : null;
    if (latch === "armed") this.recorder.note(openId, { type: "stop", ...SUPERVISOR_DIED });
    this.latch = latch === "armed" ? SUPERVISOR_DIED : latch;
    if (!last) return;
    const remaining = stopsLeft(last.trip);
    if (openId) this.recorder.note(openId, { type: "trip-ended", outcome: "interrupted", remaining });
    this.keepForResume(last.trip, last.end?.outcome ?? "interrupted");
  }

  /** The permit must be in the journal already. Resolves with motion's refusal, if it gives one. */
  start(trip: TripRecord, permit: Permit): Promise<Refusal | undefined> {
    return new Promise((answer) => {
      this.active = { ...trip, permit, answer, progressAtS: this.situation.nowS() + PROGRESS_EVERY_S };
      this.situation.tripOpen = true;
      this.situation.notePermit(permit.id);
      this.situation.motion.send({ type: "drive", permit });
    });
  }

  /** After a change of map, policy or closed places: the trip goes on under the new limits, or stops. */
  revalidate(): Refusal | undefined {
    const trip = this.active;
    if (!trip) return undefined;
    const { motion } = this.situation;
    const verdict = revalidate(trip, this.situation.snapshot(), this.switchedOff);
    if (!verdict.granted) {
      const { check, reason, remedy } = verdict;
      motion.send({ type: "stop", stop: { cause: check, detail: reason, remedy } });
      return { check, reason, remedy };
    }
    const { added, checks } = verdict;
    motion.send({ type: "restrict", permitId: trip.permit.id, ...added });
    const keepOut = [...trip.permit.keepOut, ...added.keepOut];
    trip.permit = { ...trip.permit, maxSpeedMps: added.maxSpeedMps, keepOut };
    this.recorder.note(trip.instructionId, { type: "revalidated", added, checks });
    return undefined;
  }

  tick(): void {
    const nowS = this.situation.nowS();
    if (!this.active || nowS < this.active.progressAtS) return;
    this.active.progressAtS = nowS + PROGRESS_EVERY_S;
    const { pose, speedMps } = this.situation.motion.status();
    this.recorder.note(this.active.instructionId, { type: "progress", pose, speedMps });
  }

  hear(event: MotionEvent): void {
    const id = this.active?.instructionId ?? null;
    if (event.type === "armed") {
      this.latch = undefined;
      this.recorder.note(null, { type: "armed", armId: event.armId, pose: event.pose });
    } else if (event.type === "stopped") {
      this.latch ??= event.stop;
      this.recorder.note(id, { type: "stop", ...event.stop, pose: event.pose, checks: event.checks });
    } else if (event.type === "stop-unconfirmed") {
      this.recorder.note(id, event);
    } else if (this.active && "permitId" in event && event.permitId === this.active.permit.id) {
      this.follow(this.active, event);
    }
  }

  private follow(trip: ActiveTrip, event: MotionEvent): void {
    const id = trip.instructionId;
    switch (event.type) {
      case "trip-started":
        trip.answer();
        break;
      case "permit-refused": {
        const refusal = { check: "motion", reason: event.reason, remedy: event.remedy };
        this.recorder.note(id, { type: "refusal", proposalId: event.permitId, ...refusal });
        trip.answer(refusal);
        this.end(trip, "stopped");
        break;
      }
      case "hold":
        this.recorder.note(id, { type: "hold", detail: event.detail });
        break;
      case "hold-ended":
        this.recorder.note(id, { type: "hold-ended" });
        break;
      case "arrived":
        trip.legsDone = event.legIndex + 1;
        this.recorder.note(id, {
          type: "arrival",
          stopId: event.stopId,
          legIndex: event.legIndex,
          pose: event.pose,
        });
        break;
      case "trip-ended":
        this.end(trip, event.outcome);
        break;
    }
  }

  private end(trip: ActiveTrip, outcome: TripOutcome): void {
    const id = trip.instructionId;
    const remaining = stopsLeft(trip);
    const reached = trip.proposal.legs.slice(0, trip.legsDone).map((leg) => leg.stopId);
    this.active = undefined;
    this.situation.tripOpen = false;
    this.keepForResume(trip, outcome);
    this.recorder.note(id, { type: "trip-ended", outcome, remaining });
    trip.answer();
    this.onEnd({ id, outcome, reached, remaining, stop: outcome === "stopped" ? this.latch : undefined });
  }

  private keepForResume(trip: TripRecord, outcome: TripOutcome): void {
    const cutShort = (outcome === "stopped" || outcome === "interrupted") && stopsLeft(trip).length > 0;
    this.interrupted = cutShort ? trip : undefined;
  }
}
