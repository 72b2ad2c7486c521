// The process that measures a floor plan's wall field.
import { WallField } from "../core/localize/wall-field.ts";
import type { OccupancyGrid } from "../core/world/grid.ts";
import { serveJobs } from "../platform/worker.ts";

const JOBS = { measure: (floorPlan: OccupancyGrid): WallField => new WallField(floorPlan) };

export type FieldJobs = typeof JOBS;

serveJobs(JOBS);
