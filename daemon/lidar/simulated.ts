import type { Mounting } from "../../drivers/lidar/config.ts";
import type { Lidar, LidarReport } from "../../drivers/lidar/lidar.ts";
import { SimulatedLidar } from "../../drivers/simulator/lidar.ts";
import { furnish } from "../../drivers/simulator/scene.ts";
import { World } from "../../drivers/simulator/world.ts";
import type { Pose } from "../core/geometry/geometry.ts";
import { PoseHistory } from "../core/geometry/pose-history.ts";
import type { OccupancyGrid } from "../core/world/grid.ts";
import type { LidarSettings } from "./protocol.ts";

/** The lidar of a simulated robot that lives in the motion process. Its world is the floor plan and the scene. */
export class RemoteSimulatedLidar implements Lidar {
  private readonly truePoses = new PoseHistory();
  private lidar: SimulatedLidar | undefined;
  private world: World | undefined;
  private isPlaced = false;
  private turnedAtS = Number.NEGATIVE_INFINITY;

  constructor(
    private readonly mounting: Mounting,
    private readonly rehearsal?: LidarSettings["rehearsal"],
  ) {}

  /** A world that `isFixed` is built once. */
  useFloorPlan(floorPlan: OccupancyGrid | null, isFixed = false): void {
    if (isFixed && this.world) return;
    const sensor = { x: this.mounting.x_m, y: this.mounting.y_m };
    this.world = new World(floorPlan ?? undefined);
    if (this.rehearsal) furnish(this.world, this.rehearsal.scene, this.rehearsal.bodyM);
    this.lidar = new SimulatedLidar(this.world, { sensor });
  }

  follow(atS: number, truePose: Pose): void {
    this.truePoses.add(atS, truePose);
    this.isPlaced = true;
  }

  poll(nowS: number): LidarReport {
    const { lidar } = this;
    if (!lidar || !this.isPlaced) return { scan: null, problem: "The simulated lidar is starting." };
    if (nowS - this.turnedAtS < lidar.model.turnS) return { scan: null, problem: null };
    const [before, pose] = [this.truePoses.poseAt(nowS - lidar.model.turnS), this.truePoses.poseAt(nowS)];
    if (this.rehearsal) this.world?.advance(before, pose, this.rehearsal.bodyM, nowS);
    this.turnedAtS = nowS;
    return { scan: lidar.scan((atS) => this.truePoses.poseAt(atS), nowS), problem: null };
  }

  async close(): Promise<void> {}
}
