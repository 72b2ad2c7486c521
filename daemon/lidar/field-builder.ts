// A large plan's wall field takes longer to measure than motion will wait for the next scan.
import { type ChildProcess, fork } from "node:child_process";
import { extname } from "node:path";
import { fileURLToPath } from "node:url";
import { WallField } from "../core/localize/wall-field.ts";
import type { OccupancyGrid } from "../core/world/grid.ts";

const MAIN = fileURLToPath(new URL(`./field-main${extname(import.meta.url)}`, import.meta.url));
/** A smaller plan is measured between two scans. */
const MOST_CELLS_IN_PLACE = 100_000;

/** Hands each plan's field to `use`. Meanwhile the robot is followed on the plan before. */
export class FieldBuilder {
  private child: ChildProcess | undefined;
  private isFirst = true;

  constructor(private readonly use: (field: WallField | null) => void) {}

  get isBusy(): boolean {
    return this.child !== undefined;
  }

  build(floorPlan: OccupancyGrid | null): void {
    this.child?.removeAllListeners("message").removeAllListeners("close").kill();
    this.child = undefined;
    const isInPlace = !floorPlan || this.isFirst || floorPlan.cells.length <= MOST_CELLS_IN_PLACE;
    this.isFirst = false;
    if (isInPlace) {
      this.use(floorPlan && new WallField(floorPlan));
      return;
    }
    const child = fork(MAIN, { serialization: "advanced", stdio: ["ignore", "ignore", "inherit", "ipc"] });
    this.child = child;
    child.once("message", (fields) => {
      this.child = undefined;
      // A message keeps an object's fields, but not its class.
      this.use(Object.setPrototypeOf(fields, WallField.prototype));
    });
    // If it died, a stop for a late scan is better than a robot that stays on the old plan.
    child.once("close", () => {
      if (this.child !== child) return;
      this.child = undefined;
      this.use(new WallField(floorPlan));
    });
    child.send(floorPlan, () => {});
  }
}
