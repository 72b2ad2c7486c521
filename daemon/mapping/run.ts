import type { Point, Pose } from "../core/geometry/geometry.ts";
import { WallField } from "../core/localize/wall-field.ts";
import { Explorer, type Territory } from "../core/mapping/explorer.ts";
import { changesBetween, floorAreaM2, overlaid } from "../core/mapping/overlay.ts";
import { Survey } from "../core/mapping/survey.ts";
import type { LeftOut, Mark, PlanChanges } from "../core/messages/mapping.ts";
import { sameName } from "../core/world/edits.ts";
import type { OccupancyGrid } from "../core/world/grid.ts";
import type { Wall } from "../core/world/map-schema.ts";
import { withWalls } from "../core/world/walls.ts";
import type { Correction } from "../lidar/link.ts";
import { sightingOf } from "../lidar/recording.ts";
import { InputError } from "../platform/input-error.ts";
import { rosMapFiles } from "../site/maps/ros-map-files.ts";
import { type GridView, gridView, type Upload } from "../site/maps/upload.ts";
import { RunFolder } from "./run-folder.ts";

/** What a run needs of the site. */
export interface SavedSite {
  radiusM: number;
  walls: Wall[];
  floorPlan: OccupancyGrid | undefined;
  lidarGrid: OccupancyGrid | undefined;
}

/** The map so far. */
export interface Drawing {
  /** With the saved map's drawn walls, since a lidar does not see glass. */
  grid: OccupancyGrid;
  picture: GridView;
  floorM2: number;
  marks: Mark[];
  /** The file of the newest scan, and the robot's pose then. */
  recording: string;
  correction: Correction;
}

export interface Search {
  territory: Omit<Territory, "radiusM">;
  visited: Point[];
  lastGoal: Point | undefined;
  /** It wants the way back, and no new goal. */
  isReturning: boolean;
}

export type Found = { goal: Point; leg: Point[] } | { leftOut: LeftOut[] };

/** The floor plan as it would be saved. */
export interface Review {
  drawing: Drawing;
  lidarGrid: OccupancyGrid;
  upload: Upload;
  /** Null if there is no saved plan. */
  changes: PlanChanges | null;
}

/** Something may stand where it began. */
const HOME_WITHIN_M = 0.7;

/** One map in the making. All that it knows is in its folder, so another process can take it up. */
export class MappingRun {
  private readonly folder: RunFolder;
  private readonly survey = new Survey();
  private site: SavedSite & { field?: WallField | undefined };
  private newest: { file: string; tracked: Pose } | undefined;

  constructor(path: string, site: SavedSite) {
    this.folder = new RunFolder(path);
    this.site = site;
    this.useSite(site);
  }

  useSite(site: SavedSite): void {
    this.site = { ...site, field: site.lidarGrid && new WallField(site.lidarGrid) };
  }

  beginRecording(): string {
    return this.folder.beginRecording();
  }

  /** Undefined until a scan has been recorded. */
  draw(): Drawing | undefined {
    const seen = this.seen();
    return seen && this.drawingOf(seen);
  }

  search({ territory, visited, lastGoal, isReturning }: Search): { drawing: Drawing; found: Found } {
    const drawing = this.drawingOf(this.seenOrRefused());
    const zones = drawing.marks.filter(({ kind }) => kind === "keepout").map(({ points }) => points);
    const terms = { ...territory, radiusM: this.site.radiusM, keepOut: [...territory.keepOut, ...zones] };
    const explorer = new Explorer(drawing.grid, terms, drawing.correction.mapped);
    const goal = isReturning
      ? explorer.spotNear(terms.centre, HOME_WITHIN_M)
      : explorer.nextGoal(visited, lastGoal);
    const leg = goal && explorer.legTo(goal);
    return { drawing, found: goal && leg ? { goal, leg } : { leftOut: explorer.leftOut() } };
  }

  /** `points` are on the last drawing. Without them, it marks where the robot is. */
  mark({ name, kind, points }: Omit<Mark, "points"> & { points?: Point[] | undefined }): Drawing {
    if (!points || this.survey.isEmpty) this.seenOrRefused();
    const marks = this.folder.readMarks();
    if (marks.some((mark) => sameName(mark.name, name))) throw new InputError(`"${name}" is marked already.`);
    this.folder.writeMarks([...marks, { name, kind, ...this.survey.pin(points) }]);
    return this.drawingOf(this.seenOrRefused());
  }

  unmark(name: string): Drawing {
    const seen = this.seenOrRefused();
    const marks = this.folder.readMarks();
    if (!marks.some((mark) => mark.name === name)) throw new InputError(`Nothing is marked "${name}".`);
    this.folder.writeMarks(marks.filter((mark) => mark.name !== name));
    return this.drawingOf(seen);
  }

  review(): Review | undefined {
    const seen = this.seen();
    if (!seen) return undefined;
    const { floorPlan, walls } = this.site;
    const plan = floorPlan ? overlaid(floorPlan, seen) : seen;
    const files = rosMapFiles(plan);
    return {
      drawing: { ...this.drawingOf(seen), picture: gridView(plan) },
      lidarGrid: withWalls(
        plan,
        walls.filter((wall) => !wall.glass),
      ),
      upload: { yaml: String(files["map.yaml"]), image: (files["map.pgm"] as Buffer).toString("base64") },
      changes: floorPlan ? changesBetween(new WallField(floorPlan), seen) : null,
    };
  }

  close(): void {
    this.folder.close();
  }

  private seen(): OccupancyGrid | undefined {
    const { survey, site } = this;
    for (const { line, file, isFirst } of this.folder.newLines()) {
      // A recording begins at a pose on the settled map.
      if (isFirst && !survey.isEmpty) survey.settle(site.field);
      survey.add(sightingOf(line), isFirst ? line.tracked : undefined);
      this.newest = { file, tracked: line.tracked };
    }
    if (survey.isEmpty) return undefined;
    survey.settle(site.field);
    return survey.draw(site.radiusM);
  }

  private seenOrRefused(): OccupancyGrid {
    const seen = this.seen();
    if (!seen) throw new InputError("The lidar has recorded nothing yet.");
    return seen;
  }

  private drawingOf(seen: OccupancyGrid): Drawing {
    const marks = this.folder.readMarks().map(({ name, kind, ...pinned }) => {
      const points = this.survey.pointsOf(pinned);
      if (!points) throw new InputError(`The recording has lost the scan on which "${name}" was marked.`);
      return { name, kind, points };
    });
    const { file, tracked } = this.newest as NonNullable<typeof this.newest>;
    return {
      grid: withWalls(seen, this.site.walls),
      picture: gridView(seen),
      floorM2: floorAreaM2(seen),
      marks,
      recording: file,
      correction: { tracked, mapped: this.survey.pose },
    };
  }
}
