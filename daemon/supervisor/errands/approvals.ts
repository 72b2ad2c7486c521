import { type Caller, requireRole, requireToSpeakFor, speaksFor } from "../../core/contract/caller.ts";
import { authorise, type Denial, review } from "../../core/gate/gate.ts";
import { type Approval, approvalOf, type Proposal } from "../../core/gate/proposal.ts";
import { isWaived } from "../../core/gate/rules.ts";
import type { Moment } from "../../core/gate/snapshot.ts";
import type { Entry, Refusal } from "../../journal/entries.ts";
import { instructionIdOf } from "../../journal/explain.ts";
import { viewOf } from "../../planning/drafting.ts";
import { hasSameFloor, type Site } from "../../site/site.ts";
import { failed, journalRefusal, type Offer, type Reply, refused } from "../dialogue/replies.ts";
import type { Services } from "../services.ts";
import { type Errand, nextProposalId, positionsOf } from "./errand.ts";
import { requesterOf } from "./history.ts";
import {
  carriedApproval,
  noteDenial,
  obtainPermit,
  planRoute,
  planRouteByLegs,
  proposalEntry,
  type RouteRequest,
} from "./permits.ts";
import type { Queue } from "./queue.ts";
import type { Trips } from "./trips.ts";

/** The map, policy and state that an errand was decided in. */
export interface Origin {
  site: Site;
  /** With trips ahead, its pose is the one that they will end in. */
  moment: Moment;
  ahead: number;
  errandsBegun: number;
  wasInterrupted(): boolean;
}

/** Who approves a proposal as it is made: a person who said so beforehand, the policy if it will, or nobody. */
export type Approver = Caller | "policy" | "nobody";

export interface Pending {
  errand: Errand;
  proposal: Proposal;
  offer: Offer;
  errandsBegun: number;
  /** The queue handed it back, or an operator resumed it, so its requester may not have seen it. */
  isUnasked: boolean;
}

/** A requester's new proposal replaces the last that they asked for, and a trip is resumed only once. */
function replaces(newer: Pending, older: Pending): boolean {
  const { requester, resumes } = newer.errand;
  if (resumes !== undefined && resumes === older.errand.resumes) return true;
  return requester === older.errand.requester && !newer.isUnasked && !older.isUnasked;
}

const INTERRUPTED: Refusal = {
  check: "interrupted",
  reason: "a stop or a cancel came while the instruction was being read",
  remedy: "Give the instruction again.",
};

const MAP_SAVED: Refusal = {
  check: "same-map",
  reason: "the map or its zones have been saved since the proposal was made",
  remedy: "Look over the new proposal, and approve that.",
};

/** Takes an errand through the planner, the gate and an approval, to motion or to the queue. */
export class Approvals {
  /** Oldest first. */
  pending: Pending[] = [];

  constructor(
    private readonly services: Services,
    private readonly trips: Trips,
    private readonly queue: Queue,
  ) {}

  here(requester: string): Origin {
    const { situation } = this.services;
    const { ahead, pose } = this.queue.outlook();
    return {
      site: situation.site,
      moment: situation.momentAtRest(pose),
      ahead,
      errandsBegun: situation.errandsBegun,
      wasInterrupted: situation.watchForInterruption(requester),
    };
  }

  find(instructionId: string): Pending | undefined {
    return this.pending.find(({ errand }) => errand.instructionId === instructionId);
  }

  /** The same origin with its map's own tables. One on a map that has been replaced is the gate's to notice. */
  withTables(origin: Origin): Origin {
    const { site } = this.services.situation;
    return hasSameFloor(site, origin.site) ? { ...origin, site: { ...origin.site, map: site.map } } : origin;
  }

  async propose(errand: Errand, from: Origin, approver: Approver, isUnasked = false): Promise<Reply> {
    const { situation, recorder, battery, faults } = this.services;
    const id = errand.instructionId;
    const noMap = situation.mapUpdates.current && (await situation.mapUpdates.ended());
    if (noMap) return this.refuse(id, noMap);
    const origin = this.withTables(from);
    const assessment = errand.proposals === 0 ? errand.reading?.assessment : undefined;
    const { ahead, pose } = this.queue.outlook();
    const { errandsBegun } = situation;
    errand.stopPositions = positionsOf(errand.intent.stops, origin.site);
    const request = this.routeRequest(errand, origin, situation.momentAtRest(pose));
    const planned =
      ahead > 0 ? await planRouteByLegs(this.services, request) : planRoute(this.services, request);
    const objection = "legs" in planned ? battery.refusal(planned) : undefined;
    // Planning among many zones can take long enough for motion's last report to look stale.
    await situation.clock.catchUp();
    const drafted = origin.wasInterrupted() ? INTERRUPTED : planned;
    const trip = "legs" in drafted ? drafted : undefined;
    const mustQueue = ahead > 0 || errandsBegun !== situation.errandsBegun;
    const moment = mustQueue ? situation.momentAtRest(pose) : situation.moment();
    const entry = {
      ...proposalEntry(errand, trip, moment),
      assessment,
      ahead,
      stopPositions: errand.stopPositions,
    };
    if (!recorder.commit(id, [entry])) return failed(id, journalRefusal(recorder.problem));
    if (!("legs" in drafted)) return this.refuse(id, drafted);

    const snapshot = situation.snapshot(moment);
    const verdict = review(drafted, snapshot, faults.switchedOff);
    if (!verdict.granted) return this.deny(errand, drafted, verdict, moment);
    const refusal = objection ?? (mustQueue ? this.queue.refusal(errand.requester) : undefined);
    if (refusal) return this.refuse(id, refusal);
    const offer = this.offerOf(errand, drafted, moment, ahead);
    const isWaivedNow = approver === "policy" && isWaived(drafted, snapshot);
    // So can a slow disk, and an approval would go to the gate at once.
    await situation.clock.catchUp();
    if (origin.wasInterrupted()) return this.refuse(id, INTERRUPTED);

    const pending = { errand, proposal: drafted, offer, errandsBegun, isUnasked };
    for (const other of this.pending.filter((older) => replaces(pending, older))) {
      this.withdraw(other, "a newer proposal replaced it", isUnasked ? undefined : errand.requester);
    }
    if (typeof approver === "object") return this.accept(pending, "operator", approver.name);
    if (isWaivedNow) return this.accept(pending, "policy");
    this.pending.push(pending);
    return this.reply("proposed", pending);
  }

  async approve(proposalId: string, caller: Caller): Promise<Reply> {
    requireRole(caller, "user", "approve");
    const { recorder, announcer, battery } = this.services;
    const waiting = this.pending.find(({ proposal }) => proposal.id === proposalId);
    if (!waiting) {
      const refusal = {
        check: "approval-matches",
        reason: `no proposal "${proposalId}" is waiting: it was used, has expired or was withdrawn, or never existed`,
        remedy: "`surefoot status` shows the proposal that is waiting, if one is.",
      };
      const instruction = recorder.journal.newest("instruction", { id: instructionIdOf(proposalId) });
      // Nobody may write into the story of another's trip.
      const knownId = instruction && speaksFor(caller, requesterOf(instruction)) ? instruction.id : null;
      recorder.note(knownId, { type: "refusal", proposalId, ...refusal });
      return refused(knownId, refusal);
    }
    const { errand } = waiting;
    requireToSpeakFor(caller, errand.requester, "approve");
    this.pending = this.pending.filter((other) => other !== waiting);
    const objection = battery.refusal(waiting.proposal);
    const reply = objection
      ? this.refuse(errand.instructionId, objection)
      : await this.accept(waiting, "operator", caller.name);
    if (!reply.proposal) announcer.notDriven(errand, reply.answer);
    if (caller.name !== errand.requester && !reply.proposal)
      announcer.tell(errand, "not-driven", reply.answer);
    return reply;
  }

  withdraw(waiting: Pending, reason: string, by?: string): void {
    this.pending = this.pending.filter((other) => other !== waiting);
    this.services.announcer.withdraw(waiting.errand, waiting.proposal.id, reason, by);
  }

  withdrawAll(reason: string): void {
    for (const waiting of this.pending) this.withdraw(waiting, reason);
  }

  expiresInS({ proposal }: Pending): number {
    const { situation } = this.services;
    return proposal.madeAtS + situation.site.config.policy.approval.expires_s - situation.nowS();
  }

  tick(): void {
    for (const waiting of this.pending) {
      if (this.expiresInS(waiting) < 0) this.withdraw(waiting, "it was not approved in time");
    }
  }

  private routeRequest(errand: Errand, origin: Origin, now: Moment): RouteRequest {
    // Other people's trips move the robot for a reason. Any other shift since the instruction is the gate's to notice.
    const isOvertaken =
      origin.ahead > 0 ||
      origin.errandsBegun !== this.services.situation.errandsBegun ||
      this.queue.outlook().ahead > 0;
    const pose = (isOvertaken ? now : origin.moment).motion.pose;
    // The model may have been loading when the text came in, and the proposal's age runs from now.
    const motion = { ...origin.moment.motion, pose, state: now.motion.state };
    const moment = { ...origin.moment, nowS: now.nowS, modelId: now.modelId, motion };
    return { id: nextProposalId(errand), intent: errand.intent, site: origin.site, moment };
  }

  private accept(pending: Pending, by: Approval["by"], name?: string): Promise<Reply> {
    const noMap = this.services.situation.mapUpdates.refusal();
    if (noMap) return this.putOff(pending.errand, noMap);
    const approval = { ...approvalOf(pending.proposal, by), name };
    const isFree = this.queue.outlook().ahead + pending.offer.ahead === 0;
    const standsAsPlanned = pending.errandsBegun === this.services.situation.errandsBegun;
    return isFree && standsAsPlanned ? this.dispatch(pending, approval) : this.enqueue(pending, approval);
  }

  /** The proposal was made on an older map than the saved one, so it is made again when that is ready. */
  private async putOff(errand: Errand, refusal: Refusal): Promise<Reply> {
    if (!this.services.situation.mapUpdates.isUnderWay) return this.refuse(errand.instructionId, refusal);
    this.services.recorder.note(errand.instructionId, { type: "refusal", ...MAP_SAVED });
    return this.renew(errand, { ...MAP_SAVED, renewable: true });
  }

  private async dispatch(pending: Pending, approval: Approval): Promise<Reply> {
    const { situation } = this.services;
    const { errand, proposal } = pending;
    const id = errand.instructionId;
    const consent = { proposal, approval, armId: proposal.basis.armId };
    let first = { proposal, approval };
    const preceding: Entry[] = [];
    if (errand.carrying && proposal.legs.length > 1) {
      // Motion does not wait at a stop, so it is given one leg at a time.
      const denied = this.judgeUnused(pending, approval, situation.moment());
      if (denied) return denied;
      const leg = { ...proposal, id: nextProposalId(errand), legs: proposal.legs.slice(0, 1) };
      preceding.push({ type: "approval", approval }, proposalEntry(errand, leg, situation.moment()));
      first = { proposal: leg, approval: carriedApproval(leg, consent, 0) };
    }
    const granted = obtainPermit(this.services, errand, first.proposal, first.approval, preceding);
    if (!("legs" in granted))
      return granted.check === "journal" ? failed(id, granted) : this.renew(errand, granted);
    const refusal = await this.trips.begin(errand, consent).drive(first.proposal, granted);
    return refusal ? refused(id, refusal) : this.reply("started", pending);
  }

  private async enqueue(pending: Pending, approval: Approval): Promise<Reply> {
    const { errand, proposal } = pending;
    const id = errand.instructionId;
    const denied = this.judgeUnused(
      pending,
      approval,
      this.services.situation.momentAtRest(proposal.basis.pose),
    );
    if (denied) return denied;
    const full = this.queue.refusal(errand.requester);
    if (full) return this.refuse(id, full);
    const { ahead } = this.queue.outlook();
    const unwritten = this.queue.add({
      errand,
      consent: { proposal, approval, armId: proposal.basis.armId },
    });
    if (unwritten) return failed(id, unwritten);
    return this.reply("queued", { ...pending, offer: { ...pending.offer, ahead } });
  }

  /** An approval that later permits will rest on must pass the gate as it is given. This permit is never sent. */
  private judgeUnused(
    { errand, proposal }: Pending,
    approval: Approval,
    moment: Moment,
  ): Promise<Reply> | undefined {
    const { situation, faults } = this.services;
    const verdict = authorise(proposal, approval, situation.snapshot(moment), faults.switchedOff);
    return verdict.granted ? undefined : this.deny(errand, proposal, verdict, moment);
  }

  private deny(errand: Errand, proposal: Proposal, denial: Denial, moment: Moment): Promise<Reply> {
    noteDenial(this.services, errand, proposal, denial, moment);
    return this.renew(errand, denial);
  }

  /** Where only the state has moved on, the same stops are validated again and wait for a new approval. */
  private async renew(errand: Errand, refusal: Refusal & { renewable: boolean }): Promise<Reply> {
    const reply = refused(errand.instructionId, refusal);
    if (!refusal.renewable) return reply;
    const renewal = await this.propose(errand, this.here(errand.requester), "nobody");
    return renewal.outcome === "proposed" ? { ...reply, proposal: renewal.proposal } : renewal;
  }

  private refuse(id: string, refusal: Refusal): Reply {
    this.services.recorder.note(id, { type: "refusal", ...refusal });
    return refused(id, refusal);
  }

  private offerOf(errand: Errand, proposal: Proposal, moment: Moment, ahead: number): Offer {
    const { requester, text, carrying, reading } = errand;
    const view = viewOf(proposal, this.services.situation.site, moment);
    return { ...view, requester, text, risk: reading?.assessment.risk ?? null, waits: carrying, ahead };
  }

  private reply(outcome: "proposed" | "started" | "queued", { errand, offer }: Pending): Reply {
    const { instructionId: id, intent, reading } = errand;
    const trip = reading?.assessment.answer ?? `To ${this.services.situation.labels(intent.stops)}.`;
    const turn = offer.ahead === 1 ? " One trip comes before it." : ` ${offer.ahead} trips come before it.`;
    const answer = offer.ahead > 0 ? trip + turn : trip;
    return { id, outcome, decision: "execute", plan: intent.stops, answer, proposal: offer };
  }
}
