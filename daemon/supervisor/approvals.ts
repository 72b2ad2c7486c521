import type { Site } from "../config/site.ts";
import { authorise, type Denial, review, type SwitchedOff } from "../core/gate/gate.ts";
import { type Approval, approvalOf, type Proposal } from "../core/gate/proposal.ts";
import { isWaived } from "../core/gate/rules.ts";
import type { Moment } from "../core/gate/snapshot.ts";
import type { Assessment } from "../core/risk/assessment.ts";
import type { Entry, Refusal } from "../journal/entries.ts";
import { instructionIdOf } from "../journal/explain.ts";
import { draft, type Intent, intentOfProposal, viewOf } from "./drafting.ts";
import type { Recorder } from "./recorder.ts";
import { type Ending, failed, journalRefusal, type Reply, refused } from "./replies.ts";
import type { Situation } from "./situation.ts";
import type { Trips } from "./trips.ts";

/** An instruction that has been decided, on its way to a permit. */
export interface Errand {
  instructionId: string;
  text: string;
  intent: Intent;
  /** 1 for the first proposal; each renewal has its own id, so no earlier approval fits it. */
  revision: number;
  assessment?: Assessment;
}

/** The map, policy and state that the errand was decided in. */
export interface Origin {
  site: Site;
  moment: Moment;
  interruptions: number;
}

const INTERRUPTED: Refusal = {
  check: "interrupted",
  reason: "a stop or a cancel came while the instruction was being read",
  remedy: "Give the instruction again.",
};

/** Ways to break the supervisor on purpose, for tests and drills. The daemon has none of them. */
export interface PlantedFaults {
  switchedOff?: SwitchedOff;
  /** Stands for a defect in the planner: changes a proposal before the gate sees it. */
  distortProposal?: (proposal: Proposal) => Proposal;
}

/** Takes an errand through the planner, the gate, an approval and the journal, in that order. */
export class Approvals {
  /** One proposal waits at a time. A newer one replaces it. */
  pending: { errand: Errand; proposal: Proposal } | undefined;

  constructor(
    private readonly situation: Situation,
    private readonly recorder: Recorder,
    private readonly trips: Trips,
    private readonly faults: PlantedFaults,
    private readonly onEnd: (ending: Ending) => void,
  ) {}

  here(): Origin {
    const { site, interruptions } = this.situation;
    return { site, moment: this.situation.moment(), interruptions };
  }

  /** `approved` says that a person gave the approval along with the instruction. */
  async propose(errand: Errand, origin: Origin, approved: boolean): Promise<Reply> {
    const { instructionId: id, text, intent, assessment } = errand;
    const planned = this.plan(errand, origin);
    // Planning among many zones can take long enough for motion's last report to look stale.
    await this.situation.clock.catchUp();
    const drafted = origin.interruptions === this.situation.interruptions ? planned : INTERRUPTED;
    const trip = "legs" in drafted ? drafted : undefined;
    const moment = this.situation.moment();
    const snapshot = this.situation.snapshot(moment);
    const entry: Entry = {
      type: "proposal",
      text,
      decision: "execute",
      plan: intent.stops,
      assessment,
      trip,
      moment,
    };
    if (!this.recorder.commit(id, [entry])) return failed(id, journalRefusal(this.recorder.problem));
    if (!("legs" in drafted)) return this.refuse(id, drafted);

    const verdict = review(drafted, snapshot, this.faults.switchedOff);
    if (!verdict.granted) return this.deny(errand, drafted, verdict, moment);
    this.withdraw("a newer proposal replaced it");
    if (approved) return this.dispatch(errand, drafted, "operator");
    // Only a fresh reading can be waived. A person must see a trip that was renewed or resumed.
    if (assessment && isWaived(drafted, snapshot)) return this.dispatch(errand, drafted, "policy");
    this.pending = { errand, proposal: drafted };
    return this.accept("proposed", errand, drafted, moment);
  }

  async approve(proposalId: string): Promise<Reply> {
    const waiting = this.pending;
    if (waiting?.proposal.id !== proposalId) {
      const id = instructionIdOf(proposalId);
      const refusal = {
        check: "approval-matches",
        reason: `no proposal "${proposalId}" is waiting: it was used, has expired or was withdrawn, or never existed`,
        remedy: "`surefoot status` shows the proposal that is waiting, if one is.",
      };
      const knownId = this.recorder.journal.newest("instruction", { id })?.id ?? null;
      this.recorder.note(knownId, { type: "refusal", proposalId, ...refusal });
      return refused(knownId, refusal);
    }
    this.pending = undefined;
    const reply = await this.dispatch(waiting.errand, waiting.proposal, "operator");
    if (reply.outcome !== "started" && !reply.proposal) this.abandon(waiting.errand, reply.answer);
    return reply;
  }

  /** Gives the id of the proposal that was waiting, if one was. */
  withdraw(reason: string): string | undefined {
    if (!this.pending) return undefined;
    const { errand, proposal } = this.pending;
    this.pending = undefined;
    this.recorder.note(errand.instructionId, { type: "withdrawn", proposalId: proposal.id, reason });
    this.abandon(errand, reason);
    return proposal.id;
  }

  tick(): void {
    const ageS = this.situation.nowS() - (this.pending?.proposal.madeAtS ?? Infinity);
    if (ageS > this.situation.site.config.policy.approval.expires_s)
      this.withdraw("it was not approved in time");
  }

  private plan({ instructionId, intent, revision }: Errand, origin: Origin): Proposal | Refusal {
    // The model may have been loading when the text came in, and the proposal's age runs from now.
    const { nowS, modelId, motion } = this.situation.moment();
    const moment = {
      ...origin.moment,
      nowS,
      modelId,
      motion: { ...origin.moment.motion, state: motion.state },
    };
    const planned = draft(
      revision === 1 ? instructionId : `${instructionId}.${revision}`,
      intent,
      origin.site,
      moment,
    );
    return "legs" in planned ? (this.faults.distortProposal?.(planned) ?? planned) : planned;
  }

  private async dispatch(errand: Errand, proposal: Proposal, by: Approval["by"]): Promise<Reply> {
    const { instructionId, text } = errand;
    const approval = approvalOf(proposal, by);
    const moment = this.situation.moment();
    const verdict = authorise(proposal, approval, this.situation.snapshot(moment), this.faults.switchedOff);
    if (!verdict.granted) {
      this.recorder.note(instructionId, { type: "approval", approval });
      return this.deny(errand, proposal, verdict, moment);
    }
    const { permit, checks } = verdict;
    const entries: Entry[] = [
      { type: "approval", approval },
      { type: "permit", permit, checks, moment },
    ];
    if (!this.recorder.commit(instructionId, entries)) {
      return failed(instructionId, journalRefusal(this.recorder.problem));
    }
    const reply = this.accept("started", errand, proposal, moment);
    const refusal = await this.trips.start({ instructionId, text, proposal, legsDone: 0 }, permit);
    return refusal ? refused(instructionId, refusal) : reply;
  }

  /** Where only the state has moved on, the same stops are validated again and wait for a new approval. */
  private async deny(errand: Errand, proposal: Proposal, denial: Denial, moment: Moment): Promise<Reply> {
    const { check, reason, remedy, checks } = denial;
    const refusal = { check, reason, remedy };
    this.recorder.note(errand.instructionId, {
      type: "refusal",
      proposalId: proposal.id,
      ...refusal,
      checks,
      moment,
    });
    const reply = refused(errand.instructionId, refusal);
    if (!denial.renewable) return reply;
    const renewed = {
      ...errand,
      intent: intentOfProposal(proposal),
      revision: errand.revision + 1,
      assessment: undefined,
    };
    const renewal = await this.propose(renewed, this.here(), false);
    return renewal.outcome === "proposed" ? { ...reply, proposal: renewal.proposal } : renewal;
  }

  private refuse(id: string, refusal: Refusal): Reply {
    this.recorder.note(id, { type: "refusal", ...refusal });
    return refused(id, refusal);
  }

  private accept(outcome: "proposed" | "started", errand: Errand, proposal: Proposal, moment: Moment): Reply {
    const view = viewOf(proposal, this.situation.site, moment);
    const answer = errand.assessment?.answer ?? `To ${view.stops.map((stop) => stop.label).join(", then ")}.`;
    return {
      id: errand.instructionId,
      outcome,
      decision: "execute",
      plan: errand.intent.stops,
      answer,
      proposal: view,
    };
  }

  private abandon({ instructionId, intent }: Errand, reason: string): void {
    this.onEnd({ id: instructionId, outcome: "not-driven", reached: [], remaining: intent.stops, reason });
  }
}
