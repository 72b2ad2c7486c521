import { MANOEUVRE_REACH_M } from "../../core/contract/moves.ts";
import type { Refusal } from "../../core/contract/refusal.ts";
import { type HandMove, keepOutWhileMapping } from "../../core/gate/mapping.ts";
import { distanceToZoneM, pointOnBearing } from "../../core/geometry/plane.ts";
import type { Services } from "../services.ts";
import type { MappingMoves } from "./moves.ts";

/** A request names the robot's time in the reply before it. One that waited longer on the network is dropped. */
const FRESH_S = 0.5;
const REACH_STEP_M = 0.05;
/** It stops this far short of a zone, so that the guard need not stop it. */
const ZONE_GAP_M = 0.2;

const AT_A_ZONE: Refusal = {
  check: "keep-out",
  reason: "a keep-out zone is just ahead",
  remedy: "Turn away from it.",
};

/** Drives while an operator's requests keep coming. Motion itself cuts the power when they cease. */
export class HandDriving {
  constructor(
    private readonly services: Services,
    private readonly moves: MappingMoves,
  ) {}

  hold(move: HandMove | null, seenAtS: number | undefined): Refusal | undefined {
    const { moves } = this;
    const { situation } = this.services;
    const nowS = situation.nowS();
    const ageS = nowS - (seenAtS ?? -Infinity);
    const isHeld = move !== null && ageS >= 0 && ageS <= FRESH_S;
    if (isHeld && moves.permit?.manoeuvre?.move === move) {
      situation.motion.send({ type: "key-held", permitId: moves.permit.id });
      return undefined;
    }
    moves.halt();
    if (!isHeld || !moves.isReady) return undefined;
    const { armId, pose } = situation.motion.status();
    if (situation.stagingPose())
      return {
        check: "dock",
        reason: "the robot is at its dock",
        remedy: "Let it explore, or carry it a metre out.",
      };
    const reachM = move === "forward" ? this.reachM() : MANOEUVRE_REACH_M;
    if (reachM === 0) return AT_A_ZONE;
    return moves.drive({ armId, attendedAtS: nowS, centre: pose, move: { byHand: move, reachM } });
  }

  private reachM(): number {
    const snapshot = this.services.situation.snapshot();
    const { pose } = snapshot.motion;
    const zones = keepOutWhileMapping(this.moves.zones(), snapshot);
    const isOpen = (aheadM: number): boolean =>
      zones.every(
        ({ outline }) =>
          distanceToZoneM(pointOnBearing(pose, pose.heading, aheadM), outline) >=
          Math.min(snapshot.robot.radius_m + ZONE_GAP_M, distanceToZoneM(pose, outline)),
      );
    let steps = 0;
    while (steps < MANOEUVRE_REACH_M / REACH_STEP_M && isOpen((steps + 1) * REACH_STEP_M)) steps += 1;
    return Math.min(MANOEUVRE_REACH_M, steps * REACH_STEP_M);
  }
}
