// A large plan's wall field takes longer to measure than motion will wait for the next scan.
import { WallField } from "../core/localize/wall-field.ts";
import type { OccupancyGrid } from "../core/world/grid.ts";
import { programBeside } from "../platform/child.ts";
import { Worker } from "../platform/worker.ts";
import type { FieldJobs } from "./field-main.ts";

const PROCESS = {
  name: "the wall field's process",
  program: programBeside(import.meta.url, "field-main"),
  niceness: 19,
};
/** A smaller plan is measured between two scans. */
const MOST_CELLS_IN_PLACE = 100_000;

/** Hands each plan's field to `take`. Meanwhile the robot is followed on the plan before. */
export class FieldBuilder {
  private worker: Worker<FieldJobs> | undefined;
  private isFirst = true;
  private waiting: (() => void)[] = [];

  constructor(private readonly take: (field: WallField | null) => void) {}

  get isBusy(): boolean {
    return this.worker !== undefined;
  }

  whenDone(then: () => void): void {
    if (this.isBusy) this.waiting.push(then);
    else then();
  }

  build(floorPlan: OccupancyGrid | null): void {
    void this.worker?.close();
    this.worker = undefined;
    const isInPlace = !floorPlan || this.isFirst || floorPlan.cells.length <= MOST_CELLS_IN_PLACE;
    this.isFirst = false;
    if (isInPlace) {
      this.use(floorPlan && new WallField(floorPlan));
      return;
    }
    const worker = new Worker<FieldJobs>(PROCESS);
    this.worker = worker;
    const finish = (fields?: WallField): void => {
      if (this.worker !== worker) return;
      this.worker = undefined;
      // A message keeps an object's fields, but not its class. If the process died, a stop for a
      // late scan is better than a robot that stays on the old plan.
      this.use(fields ? Object.setPrototypeOf(fields, WallField.prototype) : new WallField(floorPlan));
    };
    worker.run("measure", () => floorPlan).then(finish, () => finish());
  }

  private use(field: WallField | null): void {
    this.take(field);
    for (const then of this.waiting.splice(0)) then();
  }
}
