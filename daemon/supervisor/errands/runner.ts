import { DOCK_ID } from "../../core/contract/dock.ts";
import type { Permit } from "../../core/contract/permit.ts";
import { type Refusal, refusalOf } from "../../core/contract/refusal.ts";
import {
  consentOf,
  type ErrandIn,
  isHoming,
  nextProposalId,
  ruleOf,
  stepsDone,
  stepsLeft,
  type TripOutcome,
} from "../../core/errands/errand.ts";
import { firstRun, goalsOf, stopIdsOf } from "../../core/errands/steps.ts";
import { approvalOf, type Proposal } from "../../core/gate/proposal.ts";
import { motionProblem } from "../../core/gate/snapshot.ts";
import type { Point } from "../../core/geometry/geometry.ts";
import type { MotionEvent } from "../../motion/protocol.ts";
import { intentOf } from "../../planning/drafting.ts";
import { journalRefusal } from "../dialogue/replies.ts";
import type { Services } from "../services.ts";
import { type Attempt, Detours } from "./detours.ts";
import { Docking } from "./docking.ts";
import { carriedApproval, obtainPermit, proposalEntry } from "./permits.ts";
import { movedStop } from "./turn.ts";
import { beginWait, endWait, hasRunOut, type Waiting, waitingOf } from "./waits.ts";

export interface End {
  outcome: TripOutcome;
  reason?: string | undefined;
  by?: string;
  /** It gave up at a wait that has just ended, and not on the way to one. */
  wasUnanswered?: true;
}

interface Driving {
  name: "driving";
  /** A move in the dock's lane has none. */
  proposal: Proposal | undefined;
  permit: Permit;
  legsDone: number;
  /** Why motion was told to brake, if it was. */
  brakingFor?: End | "new route";
  answer(refusal?: Refusal): void;
}

/** Where the dealings with the planner, the gate and motion stand. None of it outlasts the process. */
type Phase = { name: "standing" | "planning" | "over" } | { name: "planned"; proposal: Proposal } | Driving;

/** This is also how a journal that has become locked or full is noticed in a trip. */
const PROGRESS_EVERY_S = 1;
const MOST_RENEWALS = 3;
/** How long a route waits for motion's report to catch up, before the gate judges by a stale one. */
const REPORT_WITHIN_S = 10;

/** Carries out the steps of the active errand. Each run of "go" steps, and each detour, has a permit of its own. */
export class ErrandRunner {
  phase: Phase = { name: "standing" };
  distanceM = 0;
  readonly detours: Detours;
  private readonly docking: Docking;
  private renewals = 0;
  private needsNewTables = false;
  private tickedAtS: number;
  private progressAtS = 0;

  constructor(
    private readonly services: Services,
    readonly id: string,
    clutter: () => Point[],
    private readonly onEnd: (end: End) => void,
  ) {
    this.detours = new Detours(services.situation, clutter);
    this.docking = new Docking(services);
    this.tickedAtS = services.situation.nowS();
  }

  get errand(): ErrandIn<"active"> {
    return this.services.errands.get(this.id) as ErrandIn<"active">;
  }

  /** The stop at which it waits for "Done". */
  get waiting(): Waiting | undefined {
    return waitingOf(this.errand, this.services.situation);
  }

  /** The permit must be in the journal already. Resolves with motion's refusal, if it gives one. */
  drive(proposal: Proposal | undefined, permit: Permit): Promise<Refusal | undefined> {
    const { situation } = this.services;
    return new Promise((answer) => {
      this.phase = { name: "driving", proposal, permit, legsDone: 0, answer };
      this.progressAtS = situation.nowS() + PROGRESS_EVERY_S;
      situation.tripOpen = true;
      situation.notePermit(permit.id);
      situation.motion.send({ type: "drive", permit });
    });
  }

  /** Ends it now, or once the robot has braked. */
  end(end: End): void {
    if (this.phase.name === "driving") {
      this.brake(this.phase, end);
      return;
    }
    this.phase = { name: "over" };
    this.onEnd(end);
  }

  /** Brakes, stays armed, and goes on by a route that the gate has seen afresh. */
  planAgain(): void {
    if (this.phase.name === "driving" && !this.phase.brakingFor) this.brake(this.phase, "new route");
  }

  /** For a pause: as `planAgain`, but the power is cut at once. */
  halt(): void {
    if (this.phase.name !== "driving") return;
    this.phase.brakingFor ??= "new route";
    this.services.situation.motion.send({ type: "cancel", atOnce: true });
  }

  /** `by` said "Done". Without one, the time ran out. */
  endWait(waiting: Waiting, by?: string): void {
    const end = endWait(this.errand, waiting, by, this.services);
    if (end) this.end(end);
  }

  tick(): void {
    const { phase, waiting } = this;
    const { situation } = this.services;
    const [nowS, lastS] = [situation.nowS(), this.tickedAtS];
    const [step] = stepsLeft(this.errand);
    this.tickedAtS = nowS;
    // Word of the stop, or the recovery from it, decides what becomes of the errand.
    if (situation.motion.status().state === "disarmed" || situation.isRecovering) this.stand();
    else if (phase.name === "driving") this.watch(phase, nowS - lastS);
    else if (situation.isMapping) this.end({ outcome: "gave-up", reason: "a map is being made" });
    else if (situation.isPaused) this.stand();
    else if (waiting && hasRunOut(this.errand, waiting, this.services)) this.endWait(waiting);
    else if (waiting) return;
    else if (step?.do === "dock") this.dock();
    else if (step?.do !== "go") this.arrive();
    else if (situation.assessor.model().state === "loading") this.stand();
    else if (!this.hasMap()) this.awaitMap();
    else if (this.docking.mustLeave) this.followLane("out");
    else if (phase.name === "standing") this.plan(this.detours.attempts());
    else if (phase.name === "planned") this.authorise(phase.proposal);
  }

  hear(event: MotionEvent): void {
    const { phase, id } = this;
    if (phase.name !== "driving" || !("permitId" in event) || event.permitId !== phase.permit.id) return;
    const { recorder } = this.services;
    switch (event.type) {
      case "trip-started":
        phase.answer();
        break;
      case "permit-refused": {
        const refusal = refusalOf({ ...event, check: "motion" });
        recorder.note(id, { type: "refusal", proposalId: event.permitId, ...refusal });
        // A requester who is told of a refusal must not see the robot set off after all.
        phase.answer(this.services.situation.isRecovering ? undefined : refusal);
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
        if (phase.permit.docking) {
          this.docking.completed(phase.permit.docking.way);
          this.detours.forgetHold();
          break;
        }
        recorder.note(id, {
          type: "arrival",
          stopId: event.stopId,
          legIndex: this.stopsDone(),
          pose: event.pose,
        });
        this.detours.forgetHold();
        phase.legsDone += 1;
        break;
      case "trip-ended":
        this.leave(phase, { outcome: event.outcome });
        break;
    }
  }

  private stopsDone(): number {
    return goalsOf(stepsDone(this.errand)).length;
  }

  /** The permit is spent. The errand may not be. */
  private leave(phase: Driving, end: End): void {
    const { brakingFor } = phase;
    this.services.situation.tripOpen = false;
    this.phase = { name: "standing" };
    this.detours.cleared();
    phase.answer();
    // It may have arrived while it braked.
    const [next] = stepsLeft(this.errand);
    const { isRecovering } = this.services.situation;
    if (end.outcome === "stopped" && !isRecovering) this.end(end);
    else if (next && typeof brakingFor === "object") this.end(brakingFor);
    else if (next?.do === "dock" || (phase.permit.docking && end.outcome === "completed")) return;
    else if (next?.do !== "go") this.arrive();
    else if (brakingFor !== "new route" && !isRecovering) this.end(end);
  }

  /** A route that is planned now would be stale by the time that it could be driven. */
  private stand(): void {
    if (this.phase.name === "planning" || this.phase.name === "planned") this.phase = { name: "standing" };
    this.detours.forgetHold();
  }

  /** At the end of a run of "go" steps. */
  private arrive(): void {
    const [next] = stepsLeft(this.errand);
    if (next?.do === "wait") beginWait(this.errand, next, this.services);
    else this.end({ outcome: "completed" });
  }

  private dock(): void {
    const next = this.docking.next();
    if (next === "in" || next === "out") this.followLane(next);
    else if (next === "docked") this.services.recorder.note(this.id, { type: "docked" });
    else if (next === "failed") this.end({ outcome: "gave-up", reason: this.docking.fail(this.errand) });
  }

  private followLane(way: "in" | "out"): void {
    const { situation, battery, recorder } = this.services;
    const { errand } = this;
    // Motion's report may lag, and the watchdog deals with one that has ceased.
    if (motionProblem(situation.moment()) || situation.mapUpdates.isUnderWay) return;
    const granted = (isHoming(errand) ? undefined : battery.shortage()) ?? this.docking.permit(way, errand);
    if ("legs" in granted) return void this.drive(undefined, granted);
    recorder.note(this.id, { type: "refusal", ...granted });
    this.giveUp(granted);
  }

  private watch(phase: Driving, gapS: number): void {
    const { situation, recorder, battery } = this.services;
    const { pose, speedMps } = situation.motion.status();
    this.distanceM += Math.abs(speedMps) * gapS;
    if (this.tickedAtS >= this.progressAtS) {
      this.progressAtS = this.tickedAtS + PROGRESS_EVERY_S;
      recorder.note(this.id, { type: "progress", pose, speedMps });
    }
    if (phase.brakingFor) return;
    if (battery.isOnCable()) {
      this.brake(phase, { outcome: "gave-up", reason: "the robot was plugged in" });
      return;
    }
    const advice = this.detours.advise();
    if (advice === "give-up") {
      const next = situation.labels(stopIdsOf(stepsLeft(this.errand)).slice(0, 1)) || DOCK_ID;
      const reason = `it cannot get through to ${next}: something is in the way, and it found no way round`;
      this.brake(phase, { outcome: "gave-up", reason });
    } else if (advice === "look" && phase.proposal) this.brake(phase, "new route");
  }

  private brake(phase: Driving, purpose: End | "new route"): void {
    phase.brakingFor = purpose;
    this.services.situation.motion.send({ type: "cancel" });
  }

  /** While new tables are built, a trip that has begun may try the old ones: the gate has the new map. */
  private hasMap(): boolean {
    const { current } = this.services.situation.mapUpdates;
    if (!current) this.needsNewTables = false;
    return !current || (current.stage === "measuring" && this.errand.stage.hasSetOff && !this.needsNewTables);
  }

  private awaitMap(): void {
    const { mapUpdates } = this.services.situation;
    this.phase = { name: "standing" };
    if (!mapUpdates.isUnderWay) this.giveUp(mapUpdates.refusal() as Refusal);
  }

  private plan([attempt, ...others]: Attempt[]): void {
    const { situation, planner } = this.services;
    const { errand } = this;
    const { site } = situation;
    const { obstacles, seen } = attempt as Attempt;
    const phase: Phase = { name: "planning" };
    this.phase = phase;
    const intent = intentOf(firstRun(stepsLeft(errand)), errand.terms);
    const moment = situation.momentAtRest(situation.motion.status().pose);
    planner.plan(
      { id: nextProposalId(errand), intent, site, moment, obstacles, isUrgent: true },
      ({ route }) => {
        if (this.phase !== phase) return;
        if (site !== situation.site) this.phase = { name: "standing" };
        else if (!("legs" in route) && others.length > 0) this.plan(others);
        else this.takeRoute(route, seen);
      },
    );
  }

  private takeRoute(route: Proposal | Refusal, seen: Point[] | undefined): void {
    const { situation, recorder, announcer } = this.services;
    if (seen) {
      this.detours.wentRound(seen);
      const { count } = this.detours;
      recorder.note(this.id, { type: "detour", count });
      if (count === 1) announcer.tell(this.errand, "detour", "The way is blocked, so it is going round.");
    }
    const trip = "legs" in route ? route : undefined;
    const written = recorder.commit(this.id, [proposalEntry(this.errand, trip, situation.moment())]);
    const refusal = "legs" in route ? this.objection(route) : route;
    if (refusal) recorder.note(this.id, { type: "refusal", ...refusalOf(refusal) });
    if (written && trip && !refusal) this.phase = { name: "planned", proposal: trip };
    else this.giveUp(refusal ?? journalRefusal(recorder.problem));
  }

  /** What the gate does not know of. The battery must last for the whole errand, so it is asked once. */
  private objection(proposal: Proposal): Refusal | undefined {
    const { situation, battery } = this.services;
    const { errand } = this;
    const moved = movedStop(stepsLeft(errand), situation.site);
    if (moved) {
      const reason = `the map has put ${situation.labels([moved])} somewhere else since the trip was approved`;
      return { check: "same-stops", reason, remedy: "Give the instruction again." };
    }
    const consent = consentOf(errand);
    if (errand.stage.hasSetOff || !(consent || errand.scheduleId)) return undefined;
    const laterLegs = consent?.proposal.legs.slice(proposal.legs.length) ?? [];
    return battery.refusal({ ...proposal, legs: [...proposal.legs, ...laterLegs] }, errand.homeM);
  }

  private authorise(proposal: Proposal): void {
    const { errand } = this;
    const { situation, announcer, battery } = this.services;
    if (motionProblem(situation.moment()) && situation.nowS() < proposal.madeAtS + REPORT_WITHIN_S) return;
    const consent = consentOf(errand);
    const approval = consent
      ? carriedApproval(proposal, consent, this.stopsDone())
      : approvalOf(proposal, ruleOf(errand) ?? "earlier");
    const doubt = battery.doubt();
    const granted = doubt
      ? { ...doubt, renewable: false }
      : obtainPermit(this.services, errand, proposal, approval);
    if ("legs" in granted) {
      this.renewals = 0;
      void this.drive(proposal, granted);
      if (consent && !errand.stage.hasSetOff)
        announcer.tell(errand, "started", `On its way to ${situation.labels(stopIdsOf(errand.steps))}.`);
    } else if (granted.renewable && ++this.renewals <= MOST_RENEWALS) this.phase = { name: "standing" };
    else this.giveUp(granted);
  }

  private giveUp({ reason }: Refusal): void {
    this.needsNewTables = this.services.situation.mapUpdates.isUnderWay;
    this.phase = { name: "standing" };
    if (!this.needsNewTables) this.end({ outcome: "gave-up", reason });
  }
}
