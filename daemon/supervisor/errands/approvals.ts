import { type Caller, requireRole, requireToSpeakFor, speaksFor } from "../../core/contract/caller.ts";
import { type Refusal, refusalOf } from "../../core/contract/refusal.ts";
import { remedyWith } from "../../core/contract/remedy.ts";
import { requesterOf } from "../../core/errands/advance.ts";
import { type Errand, type ErrandIn, nextProposalId, type Order } from "../../core/errands/errand.ts";
import { firstRun, goalsOf, isCarrying, placedOn, stopIdsOf } from "../../core/errands/steps.ts";
import type { Denial } from "../../core/gate/gate.ts";
import { type Approval, approvalOf, type Proposal } from "../../core/gate/proposal.ts";
import { isWaived } from "../../core/gate/rules.ts";
import type { Moment } from "../../core/gate/snapshot.ts";
import type { Offer, Reply } from "../../core/messages/replies.ts";
import type { Entry } from "../../journal/entries.ts";
import { instructionIdOf } from "../../journal/explain.ts";
import { intentOf, viewOf } from "../../planning/drafting.ts";
import type { Planned } from "../../planning/planner.ts";
import { hasSameFloor, type Site } from "../../site/site.ts";
import { failed, journalRefusal, refused } from "../dialogue/replies.ts";
import type { Services } from "../services.ts";
import type { Dispatcher } from "./dispatcher.ts";
import { carriedApproval, denialEntry, obtainPermit, proposalEntry } from "./permits.ts";
import type { Queue } from "./queue.ts";
import { stepRemarks } from "./wait-texts.ts";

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

export const INTERRUPTED: Refusal = {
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
  /** How each proposal was shown, and how many errands had begun by then. */
  private readonly shown = new WeakMap<Proposal, { offer: Offer; errandsBegun: number }>();

  constructor(
    private readonly services: Services,
    private readonly dispatcher: Dispatcher,
    private readonly queue: Queue,
  ) {}

  here(requester: string): Origin {
    const { situation } = this.services;
    const { ahead, pose } = this.queue.outlook({ requester });
    return {
      site: situation.site,
      moment: situation.momentAtRest(pose),
      ahead,
      errandsBegun: situation.errandsBegun,
      wasInterrupted: situation.watchForInterruption(requester),
    };
  }

  find(proposalId: string): ErrandIn<"proposed"> | undefined {
    return this.services.errands.in("proposed").find(({ stage }) => stage.proposal.id === proposalId);
  }

  /** The same origin with its map's own tables. One on a map that has been replaced is the gate's to notice. */
  withTables(origin: Origin): Origin {
    const { site } = this.services.situation;
    return hasSameFloor(site, origin.site) ? { ...origin, site: { ...origin.site, map: site.map } } : origin;
  }

  /** The errand must be in its "reading" stage. */
  async propose(
    read: Errand,
    order: Order,
    from: Origin,
    approver: Approver,
    isUnasked = false,
  ): Promise<Reply> {
    const { situation, recorder, battery, gate, errands } = this.services;
    const { id, requester } = read;
    const isVoid = (): boolean => from.wasInterrupted() || !errands.get(id);
    const noMap =
      (situation.mapUpdates.current && (await situation.mapUpdates.ended())) ?? situation.mappingRefusal();
    if (noMap) return this.refuse(id, noMap);
    const origin = this.withTables(from);
    const errand = { ...read, ...order, steps: placedOn(origin.site.map.places, order.steps) };
    const { ahead, pose } = this.queue.outlook(errand);
    const { errandsBegun } = situation;
    const { route: planned, homeM } = await this.plan(errand, origin, situation.momentAtRest(pose));
    // Motion's last report may be waiting to be read.
    await situation.clock.catchUp();

    const route = isVoid() ? INTERRUPTED : planned;
    const trip = "legs" in route ? route : undefined;
    const mustQueue = ahead > 0 || !this.mayStart(errandsBegun);
    const moment = mustQueue ? situation.momentAtRest(pose) : situation.moment();
    const snapshot = situation.snapshot(moment);
    const verdict = trip && gate.review(trip, snapshot);
    const refusal =
      "legs" in route
        ? (battery.refusal(route, homeM) ?? (mustQueue ? this.queue.refusal(requester) : undefined))
        : route;
    const isSound = trip && verdict?.granted && !refusal;
    const isApproved =
      typeof approver === "object" || (approver === "policy" && isSound && isWaived(trip, snapshot));
    const entry: Entry = {
      ...proposalEntry(errand, trip, moment),
      assessment: order.assessment,
      steps: errand.steps,
      terms: errand.terms,
      isUrgent: errand.isUrgent,
      stopPositions: goalsOf(errand.steps).map(({ position }) => position ?? null),
      offered: isSound && !isApproved ? (isUnasked ? "unasked" : "asked") : undefined,
      ahead,
      homeM,
    };
    if (!recorder.commit(id, [entry])) return this.refuse(id, journalRefusal(recorder.problem));
    if (trip && verdict && !verdict.granted) return this.deny(id, trip, verdict, moment);
    if (!trip && !isVoid() && !hasSameFloor(origin.site, situation.site)) return this.putOff(id);
    if (!isSound) return this.refuse(id, refusal as Refusal);

    const view = viewOf(trip, situation.site, moment);
    const { utterance, assessment, steps } = errand;
    const offer = {
      ...view,
      requester,
      text: utterance.text,
      risk: assessment?.risk ?? null,
      waits: isCarrying(steps),
      atStops: stepRemarks(steps, situation),
      ahead,
    };
    this.shown.set(trip, { offer, errandsBegun });
    if (isApproved) {
      // The disk may have been slow, and the approval goes to the gate at once.
      await situation.clock.catchUp();
      if (isVoid()) return this.refuse(id, INTERRUPTED);
    }
    this.withdrawReplaced(errand, isUnasked);
    if (!isApproved) return this.reply("proposed", errand, offer);
    return typeof approver === "object"
      ? this.accept(id, trip, "operator", approver.name)
      : this.accept(id, trip, "policy");
  }

  async approve(proposalId: string, caller: Caller): Promise<Reply> {
    requireRole(caller, "user", "approve");
    const { recorder, battery } = this.services;
    const errand = this.find(proposalId);
    if (!errand) {
      const refusal = {
        check: "approval-matches",
        reason: `no proposal "${proposalId}" is waiting: it was used, has expired or was withdrawn, or never existed`,
        ...remedyWith("status", "", (command) => `${command} shows the proposal that is waiting, if one is.`),
      };
      const instruction = recorder.journal.newest("instruction", { id: instructionIdOf(proposalId) });
      // Nobody may write into the story of another's trip.
      const knownId = instruction && speaksFor(caller, requesterOf(instruction)) ? instruction.id : null;
      recorder.note(knownId, { type: "refusal", proposalId, ...refusal });
      return refused(knownId, refusal);
    }
    requireToSpeakFor(caller, errand.requester, "approve");
    const { proposal } = errand.stage;
    const objection = battery.refusal(proposal, errand.homeM);
    const reply = objection
      ? this.refuse(errand.id, objection)
      : await this.accept(errand.id, proposal, "operator", caller.name);
    return this.passOn(reply, errand, caller);
  }

  /** A refusal that went to another caller is news for the requester. Motion's is told as the end of the trip. */
  passOn(reply: Reply, errand: Errand, caller: Caller): Reply {
    if (caller.name !== errand.requester && !reply.proposal && reply.refusal?.check !== "motion")
      this.services.announcer.tellRefused(errand, reply);
    return reply;
  }

  offerOf({ stage: { proposal } }: ErrandIn<"proposed">): Offer {
    return {
      ...(this.shown.get(proposal)?.offer as Offer),
      expiresInS: Math.max(0, this.expiresInS(proposal)),
    };
  }

  tick(): void {
    const { errands, announcer } = this.services;
    for (const errand of errands.in("proposed")) {
      if (this.expiresInS(errand.stage.proposal) < 0)
        announcer.withdraw(errand, "it was not approved in time");
    }
  }

  /** Whether a route from where the robot stood can be driven as it is, with no trips ahead. */
  private mayStart(errandsBegun: number): boolean {
    const { situation, errands } = this.services;
    const isFree = !situation.isPaused && errands.in("active").length === 0;
    return isFree && errandsBegun === situation.errandsBegun && !situation.stagingPose();
  }

  private expiresInS({ madeAtS }: Proposal): number {
    const { situation } = this.services;
    return madeAtS + situation.site.config.policy.approval.expires_s - situation.nowS();
  }

  /** A requester's new proposal replaces the last that they asked for, and a trip is resumed only once. */
  private withdrawReplaced({ id, requester, resumes }: Errand, isUnasked: boolean): void {
    const { errands, announcer } = this.services;
    for (const older of errands.of(requester, "proposed")) {
      const isSameTrip = resumes !== undefined && resumes === older.resumes;
      if (older.id !== id && (isSameTrip || !(isUnasked || older.stage.isUnasked)))
        announcer.withdraw(older, "a newer proposal replaced it", isUnasked ? undefined : requester);
    }
  }

  private plan(errand: Errand, origin: Origin, now: Moment): Promise<Planned> {
    const { situation, planner } = this.services;
    // Other people's trips move the robot for a reason. Any other shift since the instruction is the gate's to notice.
    const isOvertaken =
      origin.ahead > 0 ||
      origin.errandsBegun !== situation.errandsBegun ||
      this.queue.outlook(errand).ahead > 0;
    const pose = (isOvertaken ? now : origin.moment).motion.pose;
    // The model may have been loading when the text came in, and the proposal's age runs from now.
    const motion = { ...origin.moment.motion, pose, state: now.motion.state };
    const moment = { ...origin.moment, nowS: now.nowS, modelId: now.modelId, motion };
    const { site } = origin;
    const { battery, home } = site.config.policy;
    const request = {
      id: nextProposalId(errand),
      intent: intentOf(errand.steps, errand.terms),
      site,
      moment,
      homeId: battery && home?.place,
    };
    const obstacles = situation.blocked();
    return new Promise((answer) =>
      planner.plan({ ...request, obstacles }, (planned) =>
        "legs" in planned.route || obstacles.length === 0 ? answer(planned) : planner.plan(request, answer),
      ),
    );
  }

  private async accept(id: string, proposal: Proposal, by: Approval["by"], name?: string): Promise<Reply> {
    const { situation, errands, gate, recorder } = this.services;
    if (situation.mapUpdates.isUnderWay) return this.putOff(id);
    const noMap = situation.mapUpdates.refusal() ?? situation.mappingRefusal();
    if (noMap) return this.refuse(id, noMap);
    const errand = errands.get(id) as Errand;
    const { offer, errandsBegun } = this.shown.get(proposal) as { offer: Offer; errandsBegun: number };
    const approval = { ...approvalOf(proposal, by), name };
    const { ahead, precedence } = this.queue.outlook(errand);
    const startsNow = ahead + offer.ahead === 0 && this.mayStart(errandsBegun);
    if (!startsNow || firstRun(errand.steps).length < proposal.legs.length) {
      // An approval that later permits will rest on must pass the gate as it is given. This permit is never sent.
      const moment = startsNow ? situation.moment() : situation.momentAtRest(proposal.basis.pose);
      const verdict = gate.authorise(proposal, approval, situation.snapshot(moment));
      if (!verdict.granted) return this.deny(id, proposal, verdict, moment);
    }
    if (startsNow) return this.dispatch(errand, proposal, approval, offer);
    const full = this.queue.refusal(errand.requester);
    if (full) return this.refuse(id, full);
    const entries: Entry[] = [
      { type: "approval", approval },
      { type: "queued", proposalId: proposal.id, ahead, precedence },
    ];
    if (!recorder.commit(id, entries)) return this.refuse(id, journalRefusal(recorder.problem));
    return this.reply("queued", errand, { ...offer, ahead });
  }

  private async dispatch(
    errand: Errand,
    proposal: Proposal,
    approval: Approval,
    offer: Offer,
  ): Promise<Reply> {
    const { id } = errand;
    const legs = proposal.legs.slice(0, firstRun(errand.steps).length);
    let first = { proposal, approval };
    const preceding: Entry[] = [];
    if (legs.length < proposal.legs.length) {
      const part = { ...proposal, id: nextProposalId(errand), legs };
      preceding.push(
        { type: "approval", approval },
        proposalEntry(errand, part, this.services.situation.moment()),
      );
      first = {
        proposal: part,
        approval: carriedApproval(part, { proposal, approval, armId: proposal.basis.armId }, 0),
      };
    }
    const granted = obtainPermit(this.services, errand, first.proposal, first.approval, preceding);
    if (!("legs" in granted))
      return granted.check === "journal" ? this.refuse(id, granted) : this.renew(id, granted);
    const refusal = await this.dispatcher.begin(id).drive(first.proposal, granted);
    return refusal ? refused(id, refusal) : this.reply("started", errand, offer);
  }

  /** The proposal was made on an older map than the saved one, so it is made again when that is ready. */
  private putOff(id: string): Promise<Reply> {
    this.services.recorder.note(id, { type: "refusal", ...MAP_SAVED, renewed: true });
    return this.renew(id, { ...MAP_SAVED, renewable: true });
  }

  private deny(id: string, proposal: Proposal, denial: Denial, moment: Moment): Promise<Reply> {
    this.services.recorder.note(id, denialEntry(proposal, denial, moment));
    return this.renew(id, denial);
  }

  /** Where only the state has moved on, the same stops are validated again and wait for a new approval. */
  private async renew(id: string, refusal: Refusal & { renewable: boolean }): Promise<Reply> {
    const reply = refused(id, refusal);
    const errand = this.services.errands.get(id);
    if (!errand || !refusal.renewable) return reply;
    const { steps, terms, requester } = errand;
    const renewal = await this.propose(errand, { steps, terms }, this.here(requester), "nobody");
    return renewal.outcome === "proposed" ? { ...reply, proposal: renewal.proposal } : renewal;
  }

  private refuse(id: string, refusal: Refusal): Reply {
    this.services.recorder.note(id, { type: "refusal", ...refusalOf(refusal) });
    return (refusal.check === "journal" ? failed : refused)(id, refusal);
  }

  private reply(
    outcome: "proposed" | "started" | "queued",
    { id, steps, assessment, isUrgent }: Errand,
    offer: Offer,
  ): Reply {
    const plan = stopIdsOf(steps);
    const trip = assessment?.answer ?? `To ${this.services.situation.labels(plan)}.`;
    const turn = offer.ahead === 1 ? " One trip comes before it." : ` ${offer.ahead} trips come before it.`;
    const denied =
      assessment?.urgent && !isUrgent ? " The policy does not let your urgent trips go first." : "";
    const pause = this.services.situation.isPaused ? ' It is paused until someone says "carry on".' : "";
    return {
      id,
      outcome,
      decision: "execute",
      plan,
      answer: trip + (offer.ahead > 0 ? turn + denied : "") + pause,
      proposal: offer,
    };
  }
}
