// Who may let a trip start: a person, the policy's waiver, an earlier approval, or a standing rule.
import { stagingPoseOf } from "../contract/dock.ts";
import { bodyTouches } from "./clearance.ts";
import { type Approval, digestOf, type Proposal, poseOf, type Rule } from "./proposal.ts";
import { type Case, isWaived, keepOutOf, type Problem, same, startsIn, unless } from "./rules.ts";

function isFor(approval: Approval, proposal: Proposal): boolean {
  return approval.proposalId === proposal.id && approval.digest === digestOf(proposal);
}

/** An earlier approval covers a new route to the stops that it has left, on the same terms. */
function beyondConsent(trial: Case, earlier: Approval["earlier"]): Problem {
  if (!earlier) return "there is no earlier approval";
  const { proposal, snapshot } = trial;
  const stopsOf = (trip: Proposal): unknown[] =>
    trip.legs.map(({ stopId }) => [stopId, poseOf(trip, stopId)]);
  const left = stopsOf(earlier.proposal).slice(earlier.stopsDone, earlier.stopsDone + proposal.legs.length);
  const isNewWayOut = keepOutOf(trial).some(
    (zone) =>
      startsIn(zone, snapshot) &&
      !bodyTouches(earlier.proposal.basis.pose, snapshot.robot.radius_m, zone.outline),
  );
  return (
    unless(
      ["operator", "policy"].includes(earlier.approval.by) && isFor(earlier.approval, earlier.proposal),
      "the earlier approval was given for another proposal",
    ) ??
    unless(
      earlier.armId === snapshot.motion.armId,
      "the robot has been stopped since the earlier approval",
    ) ??
    unless(
      same(stopsOf(proposal), left) && same(proposal.constraints, earlier.proposal.constraints),
      "the earlier approval was for other stops, or on other terms",
    ) ??
    unless(!isNewWayOut, "the way out of a keep-out zone needs a person's approval")
  );
}

export function wrongApproval(trial: Case): Problem {
  const { proposal, approval } = trial;
  if (!approval) return "nobody has approved it";
  if (!isFor(approval, proposal)) return "the approval was given for another proposal";
  return approval.by === "earlier" ? beyondConsent(trial, approval.earlier) : undefined;
}

function isOnRecord({ proposal, snapshot: { standing } }: Case, rule: Rule): boolean {
  const stops = proposal.legs.map((leg) => leg.stopId);
  return (
    standing?.rule === rule &&
    proposal.poses === undefined &&
    same(stops, standing.stops.slice(0, stops.length)) &&
    same(proposal.constraints, standing.constraints)
  );
}

/** Whether each rule covers the proposal's stops. */
const RULES: Record<Rule, (trial: Case) => boolean> = {
  home: ({ proposal: { legs }, snapshot }) =>
    same(
      [snapshot.policy.home?.place],
      legs.map((leg) => leg.stopId),
    ),
  dock: ({ proposal, snapshot: { dock } }) =>
    dock !== undefined &&
    same(
      [stagingPoseOf(dock)],
      proposal.legs.map((leg) => poseOf(proposal, leg.stopId)),
    ),
  schedule: (trial) => isOnRecord(trial, "schedule"),
  return: (trial) => trial.snapshot.policy.carrying.hand_over && isOnRecord(trial, "return"),
};

function isRule(by: Approval["by"] | undefined): by is Rule {
  return Object.hasOwn(RULES, String(by));
}

export function falseWaiver(trial: Case): Problem {
  const { proposal, snapshot, approval } = trial;
  const first = approval?.by === "earlier" && approval.earlier ? approval.earlier : { proposal, approval };
  const by = first.approval?.by;
  const holds = isRule(by)
    ? RULES[by](trial) && !keepOutOf(trial).some((zone) => startsIn(zone, snapshot))
    : by !== "policy" || isWaived(first.proposal, snapshot);
  return unless(holds, "the policy does not waive the approval of this trip");
}
