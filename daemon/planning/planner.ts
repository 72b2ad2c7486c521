import type { Refusal } from "../core/contract/refusal.ts";
import type { Proposal } from "../core/gate/proposal.ts";
import type { Moment } from "../core/gate/snapshot.ts";
import { type Point, pathLengthM } from "../core/geometry/geometry.ts";
import type { Site } from "../site/site.ts";
import { draft, type Intent, intentToReach } from "./drafting.ts";

export interface RouteRequest {
  /** The proposal's. */
  id: string;
  intent: Intent;
  site: Site;
  /** The route starts at its pose, and the proposal is bound to it. */
  moment: Moment;
  /** What a sensor sees, in the map's frame, for a detour. */
  obstacles?: Point[] | undefined;
  /** Also measure the way from the route's end to this place. */
  homeId?: string | undefined;
  /** The robot stands and waits for this route, so it goes before those that are only proposed. */
  isUrgent?: boolean;
}

export interface Planned {
  route: Proposal | Refusal;
  /** Absent where it was not asked for, or there is no way. */
  homeM?: number | undefined;
}

/** Finds routes. The gate trusts none of them. */
export interface Planner {
  /**
   * Answers exactly once, at once or later, and with a refusal if planning failed. It takes a
   * callback so that a virtual clock can run a whole trip with no turn of the event loop.
   */
  plan(request: RouteRequest, answer: (planned: Planned) => void): void;
}

export function planHere({ id, intent, site, moment, obstacles, homeId }: RouteRequest): Planned {
  const route = draft(id, intent, site, moment, { obstacles });
  if (!("legs" in route) || homeId === undefined) return { route };
  const pose = { ...(route.legs.at(-1)?.points.at(-1) as Point), heading: 0 };
  const onward = draft(id, intentToReach(homeId), site, { ...moment, motion: { ...moment.motion, pose } });
  return {
    route,
    homeM: "legs" in onward ? pathLengthM(onward.legs.flatMap((leg) => leg.points)) : undefined,
  };
}

/** Plans in the caller's own process. */
export const LOCAL_PLANNER: Planner = { plan: (request, answer) => answer(planHere(request)) };
