import type { Mounting } from "../../drivers/lidar/config.ts";
import type { Lidar, LidarReport } from "../../drivers/lidar/lidar.ts";
import { SimulatedLidar } from "../../drivers/simulator/lidar.ts";
import { World } from "../../drivers/simulator/world.ts";
import type { Pose } from "../core/geometry/geometry.ts";
import { PoseHistory } from "../core/geometry/pose-history.ts";
import type { OccupancyGrid } from "../core/world/grid.ts";

/** The lidar of a simulated robot that lives in the motion process. Its world is the floor plan. */
export class RemoteSimulatedLidar implements Lidar {
  private readonly mounting: Mounting;
  private readonly truePoses = new PoseHistory();
  private lidar: SimulatedLidar | undefined;
  private isPlaced = false;
  private turnedAtS = Number.NEGATIVE_INFINITY;

  constructor(mounting: Mounting) {
    this.mounting = mounting;
  }

  useFloorPlan(floorPlan: OccupancyGrid | null): void {
    const sensor = { x: this.mounting.x_m, y: this.mounting.y_m };
    this.lidar = new SimulatedLidar(new World(floorPlan ?? undefined), { sensor });
  }

  follow(atS: number, truePose: Pose): void {
    this.truePoses.add(atS, truePose);
    this.isPlaced = true;
  }

  poll(nowS: number): LidarReport {
    const { lidar } = this;
    if (!lidar || !this.isPlaced) return { scan: null, problem: "The simulated lidar is starting." };
    if (nowS - this.turnedAtS < lidar.model.turnS) return { scan: null, problem: null };
    this.turnedAtS = nowS;
    return { scan: lidar.scan((atS) => this.truePoses.poseAt(atS), nowS), problem: null };
  }

  async close(): Promise<void> {}
}
