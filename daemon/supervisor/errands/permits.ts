// The steps that every route takes, whoever asks for it: the planner, then the gate, then the journal.

import type { Permit } from "../../core/contract/permit.ts";
import { authorise, type Denial } from "../../core/gate/gate.ts";
import { type Approval, approvalOf, type Consent, type Proposal } from "../../core/gate/proposal.ts";
import type { Moment } from "../../core/gate/snapshot.ts";
import type { Point } from "../../core/geometry/geometry.ts";
import type { Entry, Refusal } from "../../journal/entries.ts";
import { draft, type Intent } from "../../planning/drafting.ts";
import type { Site } from "../../site/site.ts";
import { journalRefusal } from "../dialogue/replies.ts";
import type { Services } from "../services.ts";
import type { Errand } from "./errand.ts";

export interface RouteRequest {
  id: string;
  intent: Intent;
  site: Site;
  moment: Moment;
  obstacles?: Point[];
}

function distorted({ faults }: Services, planned: Proposal | Refusal): Proposal | Refusal {
  return "legs" in planned ? (faults.distortProposal?.(planned) ?? planned) : planned;
}

export function planRoute(services: Services, request: RouteRequest): Proposal | Refusal {
  const { id, intent, site, moment, obstacles } = request;
  return distorted(services, draft(id, intent, site, moment, { obstacles }));
}

/** The same route, for while another trip is under way: motion's lease is renewed between the legs. */
export async function planRouteByLegs(
  services: Services,
  request: RouteRequest,
): Promise<Proposal | Refusal> {
  const { id, intent, site, moment } = request;
  await services.situation.clock.catchUp();
  let whole = draft(id, { ...intent, stops: intent.stops.slice(0, 1) }, site, moment);
  for (const stopId of intent.stops.slice(1)) {
    if (!("legs" in whole)) break;
    await services.situation.clock.catchUp();
    const pose = { ...(whole.legs.at(-1)?.points.at(-1) as Point), heading: 0 };
    const next = draft(id, { ...intent, stops: [stopId] }, site, {
      ...moment,
      motion: { ...moment.motion, pose },
    });
    whole = "legs" in next ? { ...whole, legs: [...whole.legs, ...next.legs] } : next;
  }
  return distorted(services, whole);
}

export function proposalEntry(
  { text, intent, carrying }: Errand,
  trip: Proposal | undefined,
  moment: Moment,
): Extract<Entry, { type: "proposal" }> {
  const plan = trip?.legs.map((leg) => leg.stopId) ?? intent.stops;
  return { type: "proposal", text, decision: "execute", plan, trip, carrying, moment };
}

/** Claims that an earlier approval covers this route. The gate verifies the claim. */
export function carriedApproval(proposal: Proposal, consent: Consent, stopsDone: number): Approval {
  return { ...approvalOf(proposal, "earlier"), earlier: { ...consent, stopsDone } };
}

export function noteDenial(
  { recorder }: Services,
  { instructionId }: Errand,
  proposal: Proposal,
  { check, reason, remedy, checks }: Denial,
  moment: Moment,
): void {
  const entry = { proposalId: proposal.id, check, reason, remedy, checks, moment };
  recorder.note(instructionId, { type: "refusal", ...entry });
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
  const { situation, recorder, faults } = services;
  const moment = situation.moment();
  const verdict = authorise(proposal, approval, situation.snapshot(moment), faults.switchedOff);
  const claim: Entry[] = [...preceding, { type: "approval", approval }];
  if (!verdict.granted) {
    for (const entry of claim) recorder.note(errand.instructionId, entry);
    noteDenial(services, errand, proposal, verdict, moment);
    return verdict;
  }
  const { permit, checks } = verdict;
  const written = recorder.commit(errand.instructionId, [
    ...claim,
    { type: "permit", permit, checks, moment },
  ]);
  return written ? permit : { ...journalRefusal(recorder.problem), renewable: false };
}
