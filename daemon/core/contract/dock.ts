import { z } from "zod";
import type { Pose } from "../geometry/geometry.ts";
import { pointOnBearing, seenFrom, wrapRad } from "../geometry/plane.ts";
import { pointSchema, poseSchema } from "../geometry/schemas.ts";

export const DOCKING = {
  /** No wheel is asked for more, whatever the permit says. */
  speedMps: 0.05,
  /** From the docked pose to the staging pose. */
  laneM: 0.6,
  mostOutlinePoints: 500,
} as const;

/** The id of the staging pose, as a stop. It reads as a name, and no place's id has a space by default. */
export const DOCK_ID: string = "its charger";

/** How far off the lane's middle, and its direction, a robot may begin to follow it. */
const IN_LANE = { asideM: 0.15, rad: 0.5, beyondM: 0.15 };

export const dockSchema = z.object({
  /** The robot's, on the map, while it charges. */
  pose: poseSchema,
  contacts: z.enum(["front", "behind"]),
});

/** What the lidar saw from the docked pose, in the robot's frame. */
export const dockOutlineSchema = z.array(pointSchema).max(DOCKING.mostOutlinePoints);

export const dockingTermsSchema = dockSchema.extend({
  way: z.enum(["in", "out"]),
  outline: dockOutlineSchema,
});

export type Dock = z.infer<typeof dockSchema>;
export type DockingTerms = z.infer<typeof dockingTermsSchema>;
export type TaughtDock = Omit<DockingTerms, "way">;

function signOf({ contacts }: Dock): number {
  return contacts === "front" ? 1 : -1;
}

/** The robot has the same heading all along the lane, so it reverses one way or the other. */
export function stagingPoseOf(dock: Dock): Pose {
  const { pose } = dock;
  return { ...pointOnBearing(pose, pose.heading, -signOf(dock) * DOCKING.laneM), heading: pose.heading };
}

/** How far out from the dock a robot stands, if it is in the lane and lined up with it. */
export function placeInLaneM(dock: Dock, pose: Pose): number | undefined {
  const { x, y } = seenFrom(dock.pose, pose);
  const outM = -signOf(dock) * x;
  const isInLane =
    Math.abs(y) <= IN_LANE.asideM &&
    Math.abs(wrapRad(pose.heading - dock.pose.heading)) <= IN_LANE.rad &&
    outM >= -IN_LANE.beyondM &&
    outM <= DOCKING.laneM + IN_LANE.beyondM;
  return isInLane ? outM : undefined;
}
