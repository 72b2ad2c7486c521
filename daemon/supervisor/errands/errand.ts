import { distanceM, type Point } from "../../core/geometry/geometry.ts";
import type { Assessment } from "../../core/risk/assessment.ts";
import type { Intent } from "../../planning/drafting.ts";
import type { AssessRequest } from "../../reader/assessor.ts";
import type { Site } from "../../site/site.ts";

/** A text, and all that its meaning depends on apart from the site. */
export type Utterance = Pick<AssessRequest, "text" | "start" | "here" | "question" | "chosen">;

/** An instruction that has been decided, on its way to its last stop. */
export interface Errand {
  instructionId: string;
  text: string;
  requester: string;
  intent: Intent;
  /** Where each stop was when the errand was last put to a person. */
  stopPositions?: (Point | null)[] | undefined;
  /** It waits at each stop for "Done". */
  carrying: boolean;
  /** How many proposals it has had. Each has its own id, so no approval fits another. */
  proposals: number;
  /** The instruction whose trip this one finishes. */
  resumes?: string | undefined;
  /** Absent for a trip that was resumed, or that the policy started. */
  reading?: { utterance: Utterance; assessment: Assessment };
}

/** A room's position follows its outline or its objects, so it shifts a little with any edit. */
const SAME_PLACE_M = { object: 0.25, room: 1 };

export function assessRequestOf(utterance: Utterance, { map, config }: Site): AssessRequest {
  const { text, start, here, question, chosen } = utterance;
  return {
    text,
    start,
    here,
    question,
    chosen,
    places: map.places,
    distances: map.distances,
    settings: config.decision,
    tray: config.robot.tray,
    order: config.planner.order,
    home: config.policy.home?.place,
  };
}

export function nextProposalId(errand: Errand): string {
  errand.proposals += 1;
  return errand.proposals === 1 ? errand.instructionId : `${errand.instructionId}.${errand.proposals}`;
}

export function positionsOf(placeIds: string[], { map }: Site): (Point | null)[] {
  return placeIds.map((id) => map.places.get(id)?.position ?? null);
}

/** The first stop left that the map has moved since it was proposed. One that has gone is the planner's to refuse. */
export function movedStop(
  { intent, stopPositions }: Errand,
  stopsDone: number,
  { map }: Site,
): string | undefined {
  return intent.stops.find((id, index) => {
    const [then, place] = [stopPositions?.[index], map.places.get(id)];
    if (index < stopsDone || !then || !place?.position) return false;
    return distanceM(then, place.position) > SAME_PLACE_M[place.isRoom ? "room" : "object"];
  });
}
