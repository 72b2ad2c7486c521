import { appendFileSync } from "node:fs";
import { type LidarModel, SimulatedLidar } from "../../drivers/simulator/lidar.ts";
import type { World } from "../../drivers/simulator/world.ts";
import type { LidarReading } from "../core/contract/inputs.ts";
import type { Pose } from "../core/geometry/geometry.ts";
import { PoseHistory } from "../core/geometry/pose-history.ts";
import type { OccupancyGrid } from "../core/world/grid.ts";
import type { Scan } from "../core/world/scan.ts";
import { ScanProcessor } from "../lidar/scan-processor.ts";

/** From the end of a turn until motion hears of it. */
const DELAY_S = 0.04;
const ROUNDING_S = 1e-6;

export interface VirtualLidarOptions extends Partial<LidarModel> {
  /** What the robot believes. What it sees is the world's. */
  floorPlan: OccupancyGrid | null;
  seed?: number;
}

/** The lidar's process on a virtual clock: the real `ScanProcessor`, with a simulated lidar. */
export class VirtualLidar {
  readonly scanProcessor: ScanProcessor;
  /** Stands between the lidar and the scan processor. Null is silence. */
  tamper: ((scan: Scan) => Scan | null) | undefined;

  private readonly lidar: SimulatedLidar;
  private readonly truePoses = new PoseHistory();
  private turnEndsAtS = 0;

  constructor(
    world: World,
    { floorPlan, ...model }: VirtualLidarOptions,
    tell: (reading: LidarReading) => void,
  ) {
    this.lidar = new SimulatedLidar(world, model);
    this.scanProcessor = new ScanProcessor({ floorPlan, tell, append: appendFileSync });
  }

  /** Call on every tick. The first gives a scan at once, so that the robot can be armed with no wait. */
  tick(truePose: Pose, nowS: number): void {
    this.truePoses.add(nowS, truePose);
    if (this.turnEndsAtS > 0 && nowS + ROUNDING_S < this.turnEndsAtS + DELAY_S) return;
    const scan = this.lidar.scan((atS) => this.truePoses.poseAt(atS), this.turnEndsAtS);
    this.turnEndsAtS += this.lidar.model.turnS;
    const heard = this.tamper ? this.tamper(scan) : scan;
    if (heard) this.scanProcessor.readScan(heard);
  }
}
