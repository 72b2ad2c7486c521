// A process that measures one floor plan's wall field and exits.
import { setPriority } from "node:os";
import { WallField } from "../core/localize/wall-field.ts";
import type { OccupancyGrid } from "../core/world/grid.ts";

const LOWEST_PRIORITY = 19;

setPriority(LOWEST_PRIORITY);
process.once("message", (floorPlan: OccupancyGrid) => {
  process.send?.(new WallField(floorPlan), () => process.exit());
});
