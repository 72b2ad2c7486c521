// What the terminal and the console both say of a map in the making.
import type { LeftOut, PlanChanges } from "../messages/mapping.ts";

export const EXPLORING_WARNING: string =
  "A lidar sees neither stairs down nor glass, and both look like open floor to it. " +
  "Close them off or put a keep-out zone there, and stay within sight of the robot.";

const WHY: Record<LeftOut["why"], string> = {
  bound: "further from the start than policy.mapping.within_m",
  "keep-out": "in a keep-out zone, or a room that it may not enter",
  blocked: "the way there was too narrow or blocked",
  unseen: "no beam came back from there",
};

export function leftOutText({ at, why }: LeftOut): string {
  return `Beyond ${at.x.toFixed(1)}, ${at.y.toFixed(1)}: ${WHY[why]}.`;
}

/** Each point of a change stands for a tenth of a metre. */
export function changesText({ newFloorM2, appeared, gone }: PlanChanges): string {
  const [added, removed] = [appeared, gone].map((points) => (points.length / 10).toFixed(1));
  return `Against the saved plan, about ${added} m of walls and furniture are new, ${removed} m are gone, and ${Math.round(newFloorM2)} m² of floor are added.`;
}
