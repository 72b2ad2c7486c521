// The steps that every route takes once it is planned: the gate, then the journal.

import type { Permit } from "../../core/contract/permit.ts";
import type { Refusal } from "../../core/contract/refusal.ts";
import { type Errand, isIn, ruleOf, stepsLeft } from "../../core/errands/errand.ts";
import type { EventOf } from "../../core/errands/events.ts";
import { isCarrying, stopIdsOf } from "../../core/errands/steps.ts";
import type { Denial } from "../../core/gate/gate.ts";
import { type Approval, approvalOf, type Consent, type Proposal } from "../../core/gate/proposal.ts";
import type { Moment } from "../../core/gate/snapshot.ts";
import type { Entry } from "../../journal/entries.ts";
import { journalRefusal } from "../dialogue/replies.ts";
import type { Services } from "../services.ts";
import { standingOf } from "./standing.ts";

export function proposalEntry(
  errand: Errand,
  trip: Proposal | undefined,
  moment: Moment,
): EventOf<"proposal"> {
  const plan = trip?.legs.map((leg) => leg.stopId) ?? stopIdsOf(stepsLeft(errand));
  const { text } = errand.utterance;
  return {
    type: "proposal",
    text,
    decision: "execute",
    plan,
    trip,
    carrying: isCarrying(errand.steps),
    moment,
  };
}

/** Claims that an earlier approval covers this route. The gate verifies the claim. */
export function carriedApproval(proposal: Proposal, consent: Consent, stopsDone: number): Approval {
  return { ...approvalOf(proposal, "earlier"), earlier: { ...consent, stopsDone } };
}

export function denialEntry({ id }: Proposal, denial: Denial, moment: Moment): EventOf<"refusal"> {
  const { granted: _, renewable, ...refusal } = denial;
  return { type: "refusal", proposalId: id, ...refusal, moment, renewed: renewable };
}

/** A trip that sets off ends the one that it resumes, or else those that were cut short before it was asked for. */
function dropReplaced({ errands, announcer }: Services, { id, requester, resumes }: Errand): void {
  const own = errands.of(requester, "cut-short", "active");
  for (const other of own.slice(
    0,
    own.findIndex((errand) => errand.id === id),
  )) {
    if (other.id === resumes) announcer.withdraw(other, "it was resumed", requester);
    else if (resumes === undefined) announcer.withdraw(other, "a newer instruction replaced it");
  }
}

/** A permit that this gives is on disk, so it may be sent. A refusal is the gate's or the journal's. */
export function obtainPermit(
  services: Services,
  errand: Errand,
  proposal: Proposal,
  approval: Approval,
  /** Written with the verdict, so that no wait for the disk comes between motion's report and the gate. */
  preceding: Entry[] = [],
): Permit | (Refusal & { renewable: boolean }) {
  const { situation, recorder, gate } = services;
  const moment = { ...situation.moment(), standing: standingOf(errand, services) };
  const verdict = gate.authorise(proposal, approval, situation.snapshot(moment));
  const claim: Entry[] = [...preceding, { type: "approval", approval }];
  if (!verdict.granted) {
    for (const entry of [...claim, denialEntry(proposal, verdict, moment)]) recorder.note(errand.id, entry);
    return verdict;
  }
  const { permit, checks } = verdict;
  if (!recorder.commit(errand.id, [...claim, { type: "permit", permit, checks, moment }]))
    return { ...journalRefusal(recorder.problem), renewable: false };
  const isNewRequest = !ruleOf(errand) && !(isIn(errand, "active") && errand.stage.hasSetOff);
  if (isNewRequest) dropReplaced(services, errand);
  return permit;
}
