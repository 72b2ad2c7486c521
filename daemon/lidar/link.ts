import type { Refusal } from "../core/control/guard/latch.ts";
import type { Pose } from "../core/geometry/geometry.ts";
import type { LidarView } from "../core/messages/status.ts";
import type { OccupancyGrid } from "../core/world/grid.ts";

/** One reading of the encoders. Motion need send none while the wheels stand still. */
export interface WheelSample {
  atS: number;
  /** By the wheels alone, so it never jumps. */
  pose: Pose;
  /** Where a simulated robot really is, for its simulated lidar. */
  truePose?: Pose | undefined;
}

export interface LocateRequest {
  /** The operator's rough word. The scan refines it or refuses it, and nothing else is tried. */
  at?: Pose | undefined;
  /** Tried before the whole map is searched. */
  last?: Pose | undefined;
  home?: Pose | undefined;
}

export type FoundBy = "tracking" | "given" | "last" | "home" | "search";

export type Located =
  | { found: true; pose: Pose; by: FoundBy }
  /** With `candidates`, best first, it is a question: the answer is one of them as `at`. */
  | ({ found: false; candidates: Pose[] } & Refusal);

/** One moment's pose, as the lidar followed it and as the mapper now has it. */
export interface Correction {
  tracked: Pose;
  mapped: Pose;
}

/** The supervisor's view of the lidar: a real process, or the same logic on a virtual clock. */
export interface LidarLink {
  view(): LidarView;
  /** Finds a standing robot, and tracks it from there. Never rejects. */
  locate(request: LocateRequest): Located | Promise<Located>;
  useFloorPlan(floorPlan: OccupancyGrid | null): void;
  /** Follows a standing robot from `pose` on by its scans alone, and records them in `file`. */
  startMapping(file: string, pose: Pose): void;
  /** Only between two permits. In a trip, a large one would stop the robot. */
  correctMapping(correction: Correction): void;
  /** Follows it on the floor plan again. */
  endMapping(): void;
}
