import type { KeepOut, Leg, Permit, SlowZone } from "../contract/permit.ts";
import type { Refusal } from "../contract/refusal.ts";
import { remedyOf, remedyWith } from "../contract/remedy.ts";
import { type Point, pathLengthM, segmentsOf } from "../geometry/geometry.ts";
import { type Area, restrictionsOf } from "../world/zones.ts";
import { type Check, GATE_CHECKS, type Stage } from "./checks.ts";
import { gapToSegmentM, isNear } from "./clearance.ts";
import { DOCKING_CHECKS, type DockingCase, type DockingRequest, dockingTerms } from "./docking.ts";
import {
  MANOEUVRE_CHECKS,
  type ManoeuvreCase,
  type ManoeuvreRequest,
  manoeuvreTerms,
  type Scene,
} from "./manoeuvres.ts";
import { MAPPING_CHECKS, type MappingRequest, mappingTerms, type SeenFloor } from "./mapping.ts";
import type { Approval, Proposal } from "./proposal.ts";
import { type Case, isAmong, type Problem, speedLimitMps, startsIn } from "./rules.ts";
import { type Snapshot, type Source, sourceProblems } from "./snapshot.ts";
import { clearancesOfM } from "./walls.ts";

export type CheckVerdicts = Partial<Record<string, "passed" | "failed" | "unknown">>;

export interface Denial extends Refusal {
  granted: false;
  /** The same stops may be proposed again from the present state. */
  renewable: boolean;
  checks: CheckVerdicts;
}

export type Verdict<Grant = unknown> = Denial | ({ granted: true; checks: CheckVerdicts } & Grant);

export interface TripLimits {
  maxSpeedMps: number;
  keepOut: KeepOut[];
  slowZones: SlowZone[];
}

export interface Gate {
  /** Whether a proposal is fit to show to a person. It grants nothing. */
  review(proposal: Proposal, snapshot: Snapshot): Verdict;
  /** These four are the only makers of permits. */
  authorise(
    proposal: Proposal,
    approval: Approval | undefined,
    snapshot: Snapshot,
  ): Verdict<{ permit: Permit }>;
  authoriseManoeuvre(request: ManoeuvreRequest, scene: Scene): Verdict<{ permit: Permit }>;
  authoriseDocking(request: DockingRequest, snapshot: Snapshot): Verdict<{ permit: Permit }>;
  authoriseMapping(request: MappingRequest, seen: SeenFloor, snapshot: Snapshot): Verdict<{ permit: Permit }>;
  /** Checks what is left of a trip against a changed map, policy or list of closed places. */
  revalidate(trip: TripUnderWay, snapshot: Snapshot): Verdict<{ added: TripLimits }>;
}

interface TripUnderWay {
  proposal: Proposal;
  permit: Permit;
  legsDone: number;
}

type Judge = (trial: Case, stage: Stage) => Verdict;

const START_WITHIN_S = 2;
/** Masks can make hundreds of zones, and the guard measures each in every tick. It keeps far nearer the route. */
const ZONES_WITHIN_M = 3;
const UNKNOWN_REMEDY = remedyWith(
  "status",
  "Mend what is missing, then try again.",
  (command) => `${command} shows what is missing. Mend that, then try again.`,
);

function runChecks<Trial>(
  table: readonly Check<Trial>[],
  trial: Trial,
  stage: Stage,
  failedSources: Partial<Record<Source, Problem>>,
): Verdict {
  const checks: CheckVerdicts = {};
  let denial: Denial | undefined;
  for (const check of table.filter(({ stages }) => stages.includes(stage))) {
    const unknown = check.sources.map((source) => failedSources[source]).find(Boolean);
    const reason = unknown ?? check.problem(trial);
    if (reason === undefined) {
      checks[check.name] = "passed";
      continue;
    }
    checks[check.name] = unknown ? "unknown" : "failed";
    const remedy = unknown ? UNKNOWN_REMEDY : remedyOf(check);
    const renewable = !unknown && check.renewable === true;
    denial ??= { granted: false, check: check.name, reason, ...remedy, renewable, checks };
    // The other checks rely on the proposal's shape.
    if (check.name === "well-formed") break;
  }
  return denial ?? { granted: true, checks };
}

/** Zones come from the snapshot, so a proposal cannot leave one out. */
function limitsOf(proposal: Proposal, snapshot: Snapshot): TripLimits {
  const { keepOut, slowZones } = restrictionsOf(
    snapshot.map,
    snapshot.policy.zones,
    proposal.constraints.avoid,
  );
  const route = proposal.legs.flatMap((leg) => leg.points);
  const matters = ({ outline }: Area): boolean =>
    !snapshot.grid || isNear(route, snapshot.robot.radius_m + ZONES_WITHIN_M, outline);
  return {
    maxSpeedMps: proposal.maxSpeedMps,
    keepOut: keepOut.filter(matters).map((zone) => ({ ...zone, leaving: startsIn(zone, snapshot) })),
    slowZones: slowZones.filter(matters).map(({ outline, maxSpeedMps }) => ({ outline, maxSpeedMps })),
  };
}

/** Clearances come from the snapshot too, so a proposal cannot overstate one. */
function withClearances({ stopId, points, facingRad, clearanceM }: Leg, { grid, robot }: Snapshot): Leg {
  if (!grid) return { stopId, points, facingRad, clearanceM };
  const clearancesM = clearancesOfM(grid, points, robot.radius_m);
  const leastM = clearancesM.reduce((least, gapM) => Math.min(least, gapM));
  return { stopId, points, facingRad, clearanceM: leastM, clearancesM };
}

/** Generous, since time spent holding for an obstacle counts. It ends a trip that will never finish. */
function allowanceS(legs: Leg[], limits: TripLimits): number {
  const slowestMps = Math.min(0.1, limits.maxSpeedMps, ...limits.slowZones.map((zone) => zone.maxSpeedMps));
  return 120 + 20 * legs.length + (2 * pathLengthM(legs.flatMap((leg) => leg.points))) / slowestMps;
}

function permitFor(judge: Judge, trial: Case): Verdict<{ permit: Permit }> {
  const { proposal, snapshot } = trial;
  const verdict = judge(trial, "dispatch");
  if (!verdict.granted) return verdict;
  const limits = limitsOf(proposal, snapshot);
  const permit: Permit = {
    id: proposal.id,
    armId: String(proposal.basis.armId),
    legs: proposal.legs.map((leg) => withClearances(leg, snapshot)),
    ...limits,
    startByS: snapshot.nowS + START_WITHIN_S,
    expiresAtS: snapshot.nowS + allowanceS(proposal.legs, limits),
  };
  return { ...verdict, permit };
}

/** The leg from the robot's place on it to its end. */
function restOf(leg: Leg, robot: Point): Leg {
  const gapsM = segmentsOf(leg.points).map(([from, to]) => gapToSegmentM(robot, from, to));
  const nearest = gapsM.indexOf(Math.min(...gapsM));
  return { ...leg, points: [robot, ...leg.points.slice(nearest + 1)] };
}

function limitsAdded(judge: Judge, trip: TripUnderWay, snapshot: Snapshot): Verdict<{ added: TripLimits }> {
  const { permit, legsDone } = trip;
  const legs = permit.legs
    .slice(legsDone)
    .map((leg, index) => (index === 0 ? restOf(leg, snapshot.motion.pose) : leg));
  const proposal = { ...trip.proposal, legs };
  const measured = proposal.basis.mapId === snapshot.mapId ? [] : permit.legs.slice(legsDone);
  const verdict = judge({ proposal, snapshot, cleared: permit.keepOut, measured }, "trip");
  if (!verdict.granted) return verdict;
  const limits = limitsOf(proposal, snapshot);
  const added = {
    maxSpeedMps: Math.min(permit.maxSpeedMps, speedLimitMps(snapshot, proposal.constraints.slow)),
    keepOut: limits.keepOut.filter((zone) => !isAmong(zone, permit.keepOut)),
    slowZones: limits.slowZones,
  };
  return { ...verdict, added };
}

export function gateOf(
  checks: readonly Check[],
  manoeuvreChecks: readonly Check<ManoeuvreCase>[],
  dockingChecks: readonly Check<DockingCase>[],
): Gate {
  const judge: Judge = (trial, stage) => runChecks(checks, trial, stage, sourceProblems(trial.snapshot));
  return {
    review: (proposal, snapshot) => judge({ proposal, snapshot }, "review"),
    authorise: (proposal, approval, snapshot) => permitFor(judge, { proposal, approval, snapshot }),
    revalidate: (trip, snapshot) => limitsAdded(judge, trip, snapshot),
    authoriseManoeuvre(request, scene) {
      const trial = { ...scene, request };
      const verdict = runChecks(manoeuvreChecks, trial, "dispatch", {});
      if (!verdict.granted) return verdict;
      return { ...verdict, permit: { ...manoeuvreTerms(trial), startByS: scene.nowS + START_WITHIN_S } };
    },
    authoriseDocking(request, snapshot) {
      const trial = { request, snapshot };
      const verdict = runChecks(dockingChecks, trial, "dispatch", sourceProblems(snapshot));
      if (!verdict.granted) return verdict;
      return { ...verdict, permit: { ...dockingTerms(trial), startByS: snapshot.nowS + START_WITHIN_S } };
    },
    authoriseMapping(request, seen, snapshot) {
      const trial = { request, seen, snapshot };
      const verdict = runChecks(MAPPING_CHECKS, trial, "dispatch", sourceProblems(snapshot));
      if (!verdict.granted) return verdict;
      return { ...verdict, permit: { ...mappingTerms(trial), startByS: snapshot.nowS + START_WITHIN_S } };
    },
  };
}

export const GATE: Gate = gateOf(GATE_CHECKS, MANOEUVRE_CHECKS, DOCKING_CHECKS);
