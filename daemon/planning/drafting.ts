import type { Refusal } from "../core/contract/refusal.ts";
import { remedyWith } from "../core/contract/remedy.ts";
import type { Assessment } from "../core/decision/assessment.ts";
import { orderOf, PLAIN_TERMS, type Terms } from "../core/errands/errand.ts";
import { goalsOf, type Step, stopIdsOf } from "../core/errands/steps.ts";
import { basisOf, type Proposal } from "../core/gate/proposal.ts";
import { keepOutOf, speedLimitMps, startsIn } from "../core/gate/rules.ts";
import type { Moment } from "../core/gate/snapshot.ts";
import { encloses, type Point, pathLengthM } from "../core/geometry/geometry.ts";
import type { Offer } from "../core/messages/replies.ts";
import { estimateDurationS } from "../core/planner/duration.ts";
import { planLegs } from "../core/planner/legs.ts";
import { barredRoomsOf } from "../core/world/barred-rooms.ts";
import { placeLabel } from "../core/world/places.ts";
import { restrictionsOf } from "../core/world/zones.ts";
import type { Site } from "../site/site.ts";

/** Where to go and how, before there is a route. */
export type Intent = { stops: string[] } & Terms & Pick<Proposal, "poses">;

export function intentOf(steps: Step[], terms: Terms): Intent {
  const poses = goalsOf(steps).flatMap(({ id, pose }) => (pose ? { id, pose } : []));
  return { stops: stopIdsOf(steps), ...terms, ...(poses.length > 0 && { poses }) };
}

export function intentOfAssessment(assessment: Assessment): Intent {
  const { steps, terms } = orderOf(assessment);
  return intentOf(steps, terms);
}

export function intentToReach(placeId: string): Intent {
  return { stops: [placeId], ...PLAIN_TERMS };
}

export interface DraftOptions {
  /** What a sensor sees, in the map's frame, for a detour. Points on walls may be among them. */
  obstacles?: Point[];
}

/** Plans a trip and binds it to the state that it was planned from. */
export function draft(
  id: string,
  intent: Intent,
  site: Site,
  moment: Moment,
  { obstacles }: DraftOptions = {},
): Proposal | Refusal {
  if (moment.motion.state === "moving") {
    return {
      check: "idle",
      reason: "another trip is under way",
      ...remedyWith("cancel", "Wait for it to end.", (command) => `Wait for it, or run ${command}.`),
    };
  }
  const { stops, ...reasons } = intent;
  const snapshot = { ...site.domain, ...moment };
  const { places, tables } = site.map;
  const restrictions = restrictionsOf(snapshot.map, snapshot.policy.zones, intent.constraints.avoid);
  const routing = planLegs(stops, moment.motion.pose, {
    places,
    poses: intent.poses,
    restrictions,
    radiusM: snapshot.robot.radius_m,
    walled: tables && { space: tables.space, layout: site.map, tables },
    obstacles,
    barred: barredRoomsOf(snapshot.map, moment.unavailable),
    isAskedIn: (stopId, roomId) =>
      intent.constraints.enter?.includes(roomId) || stopId === snapshot.policy.home?.place,
  });
  if ("unreachable" in routing) {
    const reason = `there is no route to "${placeLabel(places, routing.unreachable)}": ${routing.reason}`;
    return { check: "route", reason, remedy: "Choose another place, or mend the map." };
  }
  return {
    id,
    skill: "go_to",
    madeAtS: moment.nowS,
    basis: basisOf(snapshot),
    legs: routing.legs,
    maxSpeedMps: speedLimitMps(snapshot, intent.constraints.slow),
    ...reasons,
  };
}

/** What a person needs in order to judge a proposal. Every figure is derived from the proposal itself. */
export type ProposalView = Omit<Offer, "requester" | "text" | "risk" | "waits" | "atStops" | "ahead">;

/** With less to spare than this, a route is worth a second look. */
const NARROW_M = 0.08;

function wallCaveats({ legs }: Proposal, site: Site): string[] {
  const { inputs, lidar } = site.config;
  const isBlind = !inputs.obstacles && !lidar;
  if (!site.map.grid) {
    const blind = isBlind ? ", and no sensor watches for obstacles" : "";
    return [`The map has no walls, so the route takes the floor to be open${blind}.`];
  }
  const leastM = Math.min(...legs.map((leg) => leg.clearanceM ?? Infinity));
  return [
    ...(isBlind ? ["No sensor watches for obstacles that are not on the map."] : []),
    ...(leastM < NARROW_M
      ? [`At its narrowest, the route has ${Math.floor(100 * leastM)} cm to spare.`]
      : []),
  ];
}

function driftCaveats({ legs }: Proposal, lengthM: number, site: Site, moment: Moment): string[] {
  const { inputs, lidar, robot, driver } = site.config;
  // The simulator gives itself position fixes.
  if (inputs.position || lidar || driver.kind === "simulator") return [];
  const { travelSinceFixM } = moment.motion;
  const leftM = Math.max(0, robot.max_travel_without_fix_m - travelSinceFixM);
  const driftM = robot.drift_m_per_m * (travelSinceFixM + Math.min(leftM, lengthM));
  if (legs.some((leg) => driftM > (leg.clearanceM ?? Infinity))) {
    return ["With no position fix, the robot may stop where the way is narrow and ask where it is."];
  }
  if (lengthM <= leftM) return [];
  return [`With no position fix, the robot will stop after ${leftM.toFixed(1)} m and ask where it is.`];
}

function caveats(proposal: Proposal, lengthM: number, site: Site, moment: Moment): string[] {
  const snapshot = { ...site.domain, ...moment };
  const waysOut = keepOutOf({ proposal, snapshot })
    .filter((zone) => startsIn(zone, snapshot))
    .map((zone) => `The robot starts in the keep-out zone "${zone.id}", and will crawl out of it first.`);
  return [...waysOut, ...wallCaveats(proposal, site), ...driftCaveats(proposal, lengthM, site, moment)];
}

function doorRemarks({ legs }: Proposal, { map }: Site): string[] {
  return barredRoomsOf(map.document, []).flatMap(({ id, name, outline }) => {
    const leg = legs.find(({ stopId }) => map.places.get(stopId)?.roomId === id);
    if (!leg) return [];
    const goesIn = encloses(outline, leg.points.at(-1) as Point);
    return goesIn
      ? `It goes into ${name}, which is private.`
      : `It stops at the door of ${name}, which is private.`;
  });
}

export function viewOf(proposal: Proposal, site: Site, moment: Moment): ProposalView {
  const { legs, maxSpeedMps, constraints } = proposal;
  const { map, policy, robot } = site.domain;
  const route = legs.flatMap((leg) => leg.points);
  const lengthM = pathLengthM(route);
  const { slowZones } = restrictionsOf(map, policy.zones, []);
  return {
    id: proposal.id,
    stops: legs.map(({ stopId }) => ({ id: stopId, label: placeLabel(site.map.places, stopId) })),
    route,
    lengthM,
    durationS: estimateDurationS({ legs, maxSpeedMps, start: proposal.basis.pose }, slowZones, robot),
    maxSpeedMps,
    avoiding: constraints.avoid.map((id) => placeLabel(site.map.places, id)),
    choices: [...proposal.choices, ...doorRemarks(proposal, site)],
    unchecked: [...proposal.unchecked, ...caveats(proposal, lengthM, site, moment)],
    expiresInS: Math.max(0, proposal.madeAtS + policy.approval.expires_s - moment.nowS),
  };
}
