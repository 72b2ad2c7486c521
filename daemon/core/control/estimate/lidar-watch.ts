import { type LidarReport, OBSTACLE_DEFAULTS } from "../../contract/inputs.ts";
import { Freshness, type SourceHealth } from "./freshness.ts";

/** The lidar's state, for the guard to judge. Each problem is the lidar's own sentence. */
export interface LidarEvidence {
  /** Of its ranges. */
  health: SourceHealth;
  locates: boolean;
  blind: string | null;
  lost: string | null;
}

/** Keeps what the lidar says of itself. A problem outlasts its tick, so that a good scan cannot hide it. */
export class LidarWatch {
  readonly ranges: Freshness = new Freshness(OBSTACLE_DEFAULTS.max_age_s);
  locates = false;

  private newest: LidarReport["problem"] = null;
  private inThisTick: LidarReport["problem"] = null;

  read({ problem, locates }: LidarReport): void {
    this.locates = locates;
    this.newest = problem;
    this.inThisTick ??= problem;
  }

  /** The robot has been told where it stands. */
  placed(): void {
    if (this.newest?.kind === "lost") this.newest = null;
    this.inThisTick = this.newest;
  }

  evidence(nowS: number): LidarEvidence {
    const detailOf = (kind: "blind" | "lost"): string | null =>
      [this.newest, this.inThisTick].find((problem) => problem?.kind === kind)?.detail ?? null;
    return {
      health: this.ranges.health(nowS),
      locates: this.locates,
      blind: detailOf("blind"),
      lost: detailOf("lost"),
    };
  }

  endTick(): void {
    this.inThisTick = null;
  }
}
