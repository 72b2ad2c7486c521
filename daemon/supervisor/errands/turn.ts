// When a queued errand's turn comes, its sentence is laid on the map again, from where the robot now is.

import { distanceM, type Point } from "../../core/geometry/geometry.ts";
import type { Assessment } from "../../core/risk/assessment.ts";
import { evidenceSchema } from "../../core/risk/evidence.ts";
import { intentOfAssessment } from "../../planning/drafting.ts";
import { reassess } from "../../reader/reassess.ts";
import type { Site } from "../../site/site.ts";
import { assessRequestOf, type Errand, movedStop } from "./errand.ts";
import type { ApprovedErrand } from "./history.ts";

export type Turn =
  | { next: "drive" }
  | { next: "approve"; errand: Errand }
  /** The sentence now needs a question, or must be rejected. */
  | { next: "drop"; assessment: Assessment };

/** The policy waived one route, and not another from somewhere else. */
const SAME_START_M = 0.25;

/** The order that was approved stands, since only places that were named in no order can swap. */
function hasSameStops({ intent }: Errand, { plan, constraints }: Assessment): boolean {
  const key = (stops: string[], avoid: string[]): string =>
    JSON.stringify([stops.toSorted(), avoid.toSorted()]);
  return key(intent.stops, intent.constraints.avoid) === key(plan, constraints.avoid);
}

export function reconsider({ errand, consent }: ApprovedErrand, site: Site, { x, y }: Point): Turn {
  if (errand.reading) {
    // It may have been queued by another release.
    if (!evidenceSchema.safeParse(errand.reading.assessment.evidence).success)
      return { next: "approve", errand };
    const utterance = { ...errand.reading.utterance, start: { x, y } };
    const assessment = reassess(assessRequestOf(utterance, site), errand.reading.assessment.evidence);
    if (assessment.decision !== "execute") return { next: "drop", assessment };
    if (!hasSameStops(errand, assessment)) {
      const changed = {
        ...errand,
        intent: intentOfAssessment(assessment),
        reading: { utterance, assessment },
      };
      return { next: "approve", errand: changed };
    }
  }
  const { proposal, approval } = consent;
  const isAsWaived =
    proposal.basis.mapId === site.map.id && distanceM(proposal.basis.pose, { x, y }) <= SAME_START_M;
  const needsPerson = (approval.by === "policy" && !isAsWaived) || movedStop(errand, 0, site);
  return needsPerson ? { next: "approve", errand } : { next: "drive" };
}
