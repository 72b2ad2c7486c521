import type { BoardTraits, WheelSpeeds } from "../../daemon/core/control/board.ts";

/**
 * The left and right speeds in the board's whole steps, rounded towards zero so as never to exceed
 * a limit. If either cannot be sent, both are zero.
 */
export function speedSteps(
  wheels: WheelSpeeds,
  { speedStepMps, largestSpeedMps }: Pick<BoardTraits, "speedStepMps" | "largestSpeedMps">,
): [left: number, right: number] {
  // The nudge keeps an exact multiple of the step from falling to the one below.
  const stepsOf = (speedMps: number): number => Math.trunc((speedMps / speedStepMps) * (1 + 1e-12)) + 0;
  const [left, right] = [stepsOf(wheels.leftMps), stepsOf(wheels.rightMps)];
  const areNumbers = Number.isFinite(wheels.leftMps) && Number.isFinite(wheels.rightMps);
  const fits = Math.max(Math.abs(left), Math.abs(right)) <= stepsOf(largestSpeedMps);
  return areNumbers && fits ? [left, right] : [0, 0];
}
