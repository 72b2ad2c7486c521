import { sourceProblem } from "../core/control/estimate/freshness.ts";
import type { StateEstimator } from "../core/control/estimate/state-estimator.ts";
import type { PermitRun } from "../core/control/follow/permit-run.ts";
import { blindProblem, boardProblem, isZeroOverdue } from "../core/control/guard/guard-checks.ts";
import type { GuardFacts } from "../core/control/guard/guard-facts.ts";
import type { Latch } from "../core/control/guard/latch.ts";
import { distanceM } from "../core/geometry/geometry.ts";
import { wrapRad } from "../core/geometry/plane.ts";
import type { MotionStatus } from "./protocol.ts";

/** Above the noise of a position source, and well below what the gate takes for another pose. */
const NEWS = { m: 0.02, rad: 0.02 };

/** Whether a parked robot's status has changed in a way that cannot wait for the next heartbeat. */
export function isNews(status: MotionStatus, last: MotionStatus): boolean {
  return (
    status.board.ready !== last.board.ready ||
    status.board.pluggedIn !== last.board.pluggedIn ||
    status.poseTrusted !== last.poseTrusted ||
    status.switchPressed !== last.switchPressed ||
    (status.speedMps === 0) !== (last.speedMps === 0) ||
    status.bringUp?.standing !== last.bringUp?.standing ||
    distanceM(status.pose, last.pose) > NEWS.m ||
    Math.abs(wrapRad(status.pose.heading - last.pose.heading)) > NEWS.rad ||
    status.inputs.some(({ problem }, index) => (problem === null) !== (last.inputs[index]?.problem === null))
  );
}

export function statusOf(
  facts: GuardFacts,
  estimator: StateEstimator,
  latch: Latch,
  trip: PermitRun | null,
  tickedAtS: number,
): MotionStatus {
  const problem = boardProblem(facts);
  const inputs: MotionStatus["inputs"] = [];
  for (const [source, health] of Object.entries(facts.inputs)) {
    if (health) inputs.push({ source, ageS: health.ageS, problem: sourceProblem(source, health) });
  }
  if (facts.lidar) {
    const ranges = { ageS: facts.lidar.health.ageS, problem: blindProblem(facts.lidar) };
    // A policy that requires an obstacle sensor has one in the lidar.
    inputs.push({ source: facts.inputs.obstacles ? "lidar" : "obstacles", ...ranges });
  }
  const power = problem === null && estimator.power;
  const armedState = trip ? "moving" : "idle";
  return {
    atS: tickedAtS,
    state: latch.armId === null ? "disarmed" : armedState,
    armId: latch.armId,
    stop: latch.stop,
    stopUnconfirmed: isZeroOverdue(facts.wheels, facts.limits),
    switchPressed: latch.wasSwitchPressed,
    pose: facts.pose,
    poseTrusted: estimator.poseTrust === "trusted",
    travelSinceFixM: facts.travelSinceFixM,
    uncertaintyM: facts.driftM,
    speedMps: estimator.wheels.forwardSpeedMps,
    topSpeedMps: facts.limits.topSpeedMps,
    board: { ready: problem === null, detail: problem ?? "The motor board is answering.", ...power },
    inputs,
    trip: trip && {
      permitId: trip.permit.id,
      legIndex: trip.legIndex,
      holding: trip.holding,
      ...(trip.holding && {
        blockedBy: estimator.obstacleBuffer.onMap(estimator.odometry.wheelPose, facts.pose),
      }),
    },
  };
}
