// When a queued errand's turn comes, its sentence is laid on the map again, from where the robot now is.

import type { Assessment } from "../../core/decision/assessment.ts";
import { consentOf, type Errand, type Order, orderOf } from "../../core/errands/errand.ts";
import { goalsOf, type HandOver, type Step, stopIdsOf } from "../../core/errands/steps.ts";
import type { Consent } from "../../core/gate/proposal.ts";
import { distanceM, type Point } from "../../core/geometry/geometry.ts";
import { evidenceSchema } from "../../core/language/evidence.ts";
import { reassess } from "../../reader/reassess.ts";
import type { Site } from "../../site/site.ts";
import { assessRequestOf } from "../dialogue/readings.ts";

export type Turn =
  | { next: "drive" }
  | { next: "approve"; order: Order }
  /** The sentence now needs a question, or must be rejected. */
  | { next: "drop"; assessment: Assessment };

/** The policy waived one route, and not another from somewhere else. */
const SAME_START_M = 0.25;
/** A room's position follows its outline or its objects, so it shifts a little with any edit. */
const SAME_PLACE_M = { object: 0.25, room: 1 };

/** The first stop that the map has moved since it was proposed. One that has gone is the planner's to refuse. */
export function movedStop(steps: Step[], { map }: Site): string | undefined {
  return goalsOf(steps).find(({ id, position }) => {
    const place = map.places.get(id);
    if (!position || !place?.position) return false;
    return distanceM(position, place.position) > SAME_PLACE_M[place.isRoom ? "room" : "object"];
  })?.id;
}

/** The order that was approved stands, since only places that were named in no order can swap. */
function keyOf({ steps, terms }: Order): string {
  return JSON.stringify([stopIdsOf(steps).toSorted(), terms.constraints.avoid.toSorted()]);
}

export function reconsider(errand: Errand, site: Site, { x, y }: Point, handOver?: HandOver): Turn {
  if (errand.authority?.by === "rule") return { next: "drive" };
  const again: Turn = { next: "approve", order: { steps: errand.steps, terms: errand.terms } };
  if (errand.assessment) {
    const { evidence } = errand.assessment;
    // It may have been queued by another release.
    if (!evidenceSchema.safeParse(evidence).success) return again;
    const assessment = reassess(assessRequestOf({ ...errand.utterance, start: { x, y } }, site), evidence);
    if (assessment.decision !== "execute") return { next: "drop", assessment };
    const order = orderOf(assessment, handOver);
    if (keyOf(order) !== keyOf(errand)) return { next: "approve", order };
  }
  const { proposal, approval } = consentOf(errand) as Consent;
  const isAsWaived =
    proposal.basis.mapId === site.map.id && distanceM(proposal.basis.pose, { x, y }) <= SAME_START_M;
  const needsPerson = (approval.by === "policy" && !isAsWaived) || movedStop(errand.steps, site);
  return needsPerson ? again : { next: "drive" };
}
