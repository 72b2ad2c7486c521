import { sourceProblem } from "../core/control/freshness.ts";
import { boardProblem, isZeroOverdue } from "../core/control/guard-checks.ts";
import type { GuardFacts } from "../core/control/guard-facts.ts";
import type { Latch } from "../core/control/latch.ts";
import type { Senses } from "../core/control/senses.ts";
import type { Trip } from "../core/control/trip.ts";
import type { MotionStatus } from "./protocol.ts";

export function statusOf(
  facts: GuardFacts,
  senses: Senses,
  latch: Latch,
  trip: Trip | null,
  tickedAtS: number,
): MotionStatus {
  const problem = boardProblem(facts);
  const inputs: MotionStatus["inputs"] = [];
  for (const [source, health] of Object.entries(facts.inputs)) {
    if (health) inputs.push({ source, ageS: health.ageS, problem: sourceProblem(source, health) });
  }
  const battery = problem === null && senses.batteryV !== undefined && { batteryV: senses.batteryV };
  const armedState = trip ? "moving" : "idle";
  return {
    atS: tickedAtS,
    state: latch.armId === null ? "disarmed" : armedState,
    armId: latch.armId,
    stop: latch.stop,
    stopUnconfirmed: isZeroOverdue(facts.wheels, facts.limits),
    pose: facts.pose,
    poseTrusted: senses.poseTrust === "trusted",
    travelSinceFixM: facts.travelSinceFixM,
    speedMps: senses.wheels.forwardSpeedMps,
    topSpeedMps: facts.limits.topSpeedMps,
    board: { ready: problem === null, detail: problem ?? "The motor board is answering.", ...battery },
    inputs,
    trip: trip && { permitId: trip.permit.id, legIndex: trip.legIndex, holding: trip.holding },
  };
}
