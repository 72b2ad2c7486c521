import type { Permit } from "../../core/contract/permit.ts";
import { approvalOf, type Consent, type Proposal } from "../../core/gate/proposal.ts";
import { motionProblem } from "../../core/gate/snapshot.ts";
import type { Point } from "../../core/geometry/geometry.ts";
import type { Refusal, TripOutcome } from "../../journal/entries.ts";
import type { MotionEvent } from "../../motion/protocol.ts";
import { journalRefusal, sentence } from "../dialogue/replies.ts";
import type { Services } from "../services.ts";
import { Detours } from "./detours.ts";
import { type Errand, movedStop, nextProposalId } from "./errand.ts";
import { stopsLeft } from "./history.ts";
import { carriedApproval, obtainPermit, planRoute, proposalEntry } from "./permits.ts";

export interface End {
  outcome: TripOutcome;
  reason?: string;
  by?: string;
}

export interface Driving {
  name: "driving";
  proposal: Proposal;
  permit: Permit;
  legsDone: number;
  /** Why motion was told to brake, if it was. */
  brakingFor?: End | "new route";
  answer(refusal?: Refusal): void;
}

/** Planning and the gate take a tick each, so that the gate has a report from after a long search. */
type Phase =
  | { name: "planning" }
  | { name: "planned"; proposal: Proposal }
  | Driving
  | { name: "waiting"; stopId: string; untilS: number };

/** This is also how a journal that has become locked or full is noticed in a trip. */
const PROGRESS_EVERY_S = 1;
const MOST_RENEWALS = 3;
/** How long a route waits for motion's report to catch up, before the gate judges by a stale one. */
const REPORT_WITHIN_S = 10;

/** One errand, from its turn to its end. Each detour, and each leg with a load, has a permit of its own. */
export class Journey {
  phase: Phase = { name: "planning" };
  stopsDone = 0;
  distanceM = 0;
  hasHadPermit = false;
  readonly detours: Detours;
  private renewals = 0;
  private needsNewTables = false;
  private tickedAtS: number;
  private progressAtS = 0;

  constructor(
    private readonly services: Services,
    readonly errand: Errand,
    /** Absent where the policy sends the robot home. */
    readonly consent: Consent | undefined,
    clutter: () => Point[],
    private readonly onEnd: (end: End) => void,
  ) {
    this.detours = new Detours(services.situation, clutter);
    this.tickedAtS = services.situation.nowS();
  }

  /** The permit must be in the journal already. Resolves with motion's refusal, if it gives one. */
  drive(proposal: Proposal, permit: Permit): Promise<Refusal | undefined> {
    const { situation } = this.services;
    return new Promise((answer) => {
      this.phase = { name: "driving", proposal, permit, legsDone: 0, answer };
      this.hasHadPermit = true;
      this.progressAtS = situation.nowS() + PROGRESS_EVERY_S;
      situation.tripOpen = true;
      situation.notePermit(permit.id);
      situation.motion.send({ type: "drive", permit });
    });
  }

  /** Ends it now, or once the robot has braked. */
  end(end: End): void {
    if (this.phase.name === "driving") this.brake(this.phase, end);
    else this.onEnd(end);
  }

  /** Brakes, stays armed, and goes on by a route that the gate has seen afresh. */
  planAgain(): void {
    if (this.phase.name === "driving" && !this.phase.brakingFor) this.brake(this.phase, "new route");
  }

  /** `by` said "Done". Without one, the time ran out. */
  endWait(by?: string): void {
    if (this.phase.name !== "waiting") return;
    const { recorder, announcer, situation } = this.services;
    const { stopId } = this.phase;
    recorder.note(this.errand.instructionId, { type: "wait-ended", stopId, by });
    const unanswered = by ? undefined : `nobody said "Done" at ${situation.labels([stopId])}`;
    const left = stopsLeft(this);
    this.phase = { name: "planning" };
    if (left.length === 0) this.onEnd({ outcome: "completed", reason: unanswered });
    else if (unanswered) {
      const remedy = `Going on to ${situation.labels(left)}.`;
      announcer.tell(this.errand, "started", sentence({ reason: unanswered, remedy }));
    }
  }

  tick(): void {
    const { phase } = this;
    const nowS = this.services.situation.nowS();
    if ((phase.name === "planning" || phase.name === "planned") && !this.hasMap()) this.awaitMap();
    else if (phase.name === "planning") this.plan();
    else if (phase.name === "planned") this.authorise(phase.proposal);
    else if (phase.name === "driving") this.watch(phase, nowS);
    else if (nowS >= phase.untilS) this.endWait();
    this.tickedAtS = nowS;
  }

  hear(event: MotionEvent): void {
    const { phase } = this;
    if (phase.name !== "driving" || !("permitId" in event) || event.permitId !== phase.permit.id) return;
    const { recorder } = this.services;
    const id = this.errand.instructionId;
    switch (event.type) {
      case "trip-started":
        phase.answer();
        break;
      case "permit-refused": {
        const refusal = { check: "motion", reason: event.reason, remedy: event.remedy };
        recorder.note(id, { type: "refusal", proposalId: event.permitId, ...refusal });
        phase.answer(refusal);
        this.leave(phase, { outcome: "stopped", reason: event.reason });
        break;
      }
      case "hold":
        this.detours.held();
        recorder.note(id, { type: "hold", detail: event.detail });
        break;
      case "hold-ended":
        this.detours.cleared();
        recorder.note(id, { type: "hold-ended" });
        break;
      case "arrived":
        recorder.note(id, {
          type: "arrival",
          stopId: event.stopId,
          legIndex: this.stopsDone,
          pose: event.pose,
        });
        this.detours.arrived();
        phase.legsDone += 1;
        this.stopsDone += 1;
        break;
      case "trip-ended":
        this.leave(phase, { outcome: event.outcome });
        break;
    }
  }

  /** The permit is spent. The errand may not be. */
  private leave(phase: Driving, end: End): void {
    const { brakingFor } = phase;
    this.services.situation.tripOpen = false;
    this.phase = { name: "planning" };
    this.detours.cleared();
    phase.answer();
    // It may have arrived while it braked.
    const hasArrived = phase.legsDone === phase.permit.legs.length;
    if (end.outcome === "stopped") this.onEnd(end);
    else if (hasArrived && !this.errand.carrying) this.onEnd({ outcome: "completed" });
    else if (typeof brakingFor === "object") this.onEnd(brakingFor);
    else if (hasArrived) this.wait(this.errand.intent.stops[this.stopsDone - 1] as string);
    else if (brakingFor !== "new route") this.onEnd(end);
  }

  private wait(stopId: string): void {
    const { situation, recorder, announcer } = this.services;
    const waitS = situation.site.config.policy.carrying.wait_s;
    this.phase = { name: "waiting", stopId, untilS: situation.nowS() + waitS };
    recorder.note(this.errand.instructionId, { type: "waiting", stopId });
    const text = `Arrived at ${situation.labels([stopId])}, and waiting up to ${waitS} s for "Done".`;
    announcer.tell(this.errand, "waiting", text);
  }

  private watch(phase: Driving, nowS: number): void {
    const { situation, recorder, battery } = this.services;
    const { pose, speedMps } = situation.motion.status();
    const id = this.errand.instructionId;
    this.distanceM += Math.abs(speedMps) * (nowS - this.tickedAtS);
    if (nowS >= this.progressAtS) {
      this.progressAtS = nowS + PROGRESS_EVERY_S;
      recorder.note(id, { type: "progress", pose, speedMps });
    }
    if (phase.brakingFor) return;
    if (battery.isPluggedIn()) {
      this.brake(phase, { outcome: "gave-up", reason: "the robot was plugged in" });
      return;
    }
    const advice = this.detours.advise();
    if (advice === "give-up") {
      const next = situation.labels(stopsLeft(this).slice(0, 1));
      const reason = `it cannot get through to ${next}: something is in the way, and it found no way round`;
      this.brake(phase, { outcome: "gave-up", reason });
    } else if (advice === "look") this.brake(phase, "new route");
  }

  private brake(phase: Driving, purpose: End | "new route"): void {
    phase.brakingFor = purpose;
    this.services.situation.motion.send({ type: "cancel" });
  }

  /** While new tables are built, a trip that has begun may try the old ones: the gate has the new map. */
  private hasMap(): boolean {
    const { current } = this.services.situation.mapUpdates;
    if (!current) this.needsNewTables = false;
    return !current || (current.stage === "measuring" && this.hasHadPermit && !this.needsNewTables);
  }

  private awaitMap(): void {
    const { mapUpdates } = this.services.situation;
    this.phase = { name: "planning" };
    if (!mapUpdates.isUnderWay) this.giveUp(mapUpdates.refusal() as Refusal);
  }

  private route(id: string, obstacles: Point[]): Proposal | Refusal {
    const { situation } = this.services;
    const stops = stopsLeft(this).slice(0, this.errand.carrying ? 1 : undefined);
    const moment = situation.momentAtRest(situation.motion.status().pose);
    const intent = { ...this.errand.intent, stops };
    return planRoute(this.services, { id, intent, site: situation.site, moment, obstacles });
  }

  private plan(): void {
    const { situation, recorder } = this.services;
    const { errand } = this;
    const id = nextProposalId(errand);
    const { planned, isDetour } = this.detours.choose((obstacles) => this.route(id, obstacles));
    if (isDetour) this.reportDetour();
    const trip = "legs" in planned ? planned : undefined;
    const written = recorder.commit(errand.instructionId, [proposalEntry(errand, trip, situation.moment())]);
    const refusal = "legs" in planned ? this.objection(planned) : planned;
    if (refusal) recorder.note(errand.instructionId, { type: "refusal", ...refusal });
    if (written && trip && !refusal) this.phase = { name: "planned", proposal: trip };
    else this.giveUp(refusal ?? journalRefusal(recorder.problem));
  }

  private reportDetour(): void {
    const { recorder, announcer } = this.services;
    const { count } = this.detours;
    recorder.note(this.errand.instructionId, { type: "detour", count });
    if (count === 1) announcer.tell(this.errand, "detour", "The way is blocked, so it is going round.");
  }

  /** What the gate does not know of. The battery must last for the whole errand, so it is asked once. */
  private objection(proposal: Proposal): Refusal | undefined {
    const { situation, battery } = this.services;
    const moved = movedStop(this.errand, this.stopsDone, situation.site);
    if (moved) {
      const reason = `the map has put ${situation.labels([moved])} somewhere else since the trip was approved`;
      return { check: "same-stops", reason, remedy: "Give the instruction again." };
    }
    if (this.hasHadPermit || !this.consent) return undefined;
    const laterLegs = this.consent.proposal.legs.slice(proposal.legs.length);
    return battery.refusal({ ...proposal, legs: [...proposal.legs, ...laterLegs] });
  }

  private authorise(proposal: Proposal): void {
    const { errand, consent } = this;
    const { situation, announcer } = this.services;
    const isReportDue =
      motionProblem(situation.moment()) && situation.nowS() < proposal.madeAtS + REPORT_WITHIN_S;
    if (isReportDue) return;
    const approval = consent
      ? carriedApproval(proposal, consent, this.stopsDone)
      : approvalOf(proposal, "home");
    const doubt = this.services.battery.doubt();
    const granted = doubt
      ? { ...doubt, renewable: false }
      : obtainPermit(this.services, errand, proposal, approval);
    if ("legs" in granted) {
      const isFromQueue = consent && !this.hasHadPermit;
      this.renewals = 0;
      void this.drive(proposal, granted);
      if (isFromQueue)
        announcer.tell(errand, "started", `On its way to ${situation.labels(errand.intent.stops)}.`);
    } else if (granted.renewable && ++this.renewals <= MOST_RENEWALS) this.phase = { name: "planning" };
    else this.giveUp(granted);
  }

  private giveUp({ reason }: Refusal): void {
    this.needsNewTables = this.services.situation.mapUpdates.isUnderWay;
    if (this.needsNewTables) this.phase = { name: "planning" };
    else this.onEnd({ outcome: "gave-up", reason });
  }
}
