import { distanceM, middleOf, type Point, type Pose } from "../geometry/geometry.ts";
import { seenFrom } from "../geometry/plane.ts";
import { placed } from "../localize/outline.ts";
import { refined } from "../localize/refine.ts";
import type { Sighting } from "../localize/tracker.ts";
import type { WallField } from "../localize/wall-field.ts";
import { CELL, type OccupancyGrid, toGrid } from "../world/grid.ts";
import { alongLine } from "../world/walls.ts";
import { type Placement, poseOf } from "./keyframe.ts";
import { Mapper } from "./mapper.ts";
import { type View, viewOf } from "./view.ts";

/** Points that keep their place among the walls when a loop closes: they are held as one scan saw them. */
export interface Pinned {
  scan: number;
  offsets: Point[];
}

/** The newest scan from each square of this side, and each quarter of the compass, is drawn too. */
const GLANCE_M = 0.5;
/** How far a new map may lie from the saved plan whose frame it began in. */
const FIT = { spreadM: 0.3, spreadRad: 0.1, returnsEach: 6 };
/** The robot's own track may be this far out, so a wall that near its body stays. */
const TRACK_ERROR_M = 0.06;

/** Far beams pass on both sides of a cell and not through it. Anything that stood there would have been hit. */
function fillPinholes({ cells, columns }: OccupancyGrid): void {
  const [seen, steps] = [cells.slice(), [1, columns, columns - 1, columns + 1]];
  for (let cell = 0; cell < cells.length; cell++) {
    if (seen[cell] !== CELL.unknown) continue;
    const isBetweenBeams = steps.some(
      (step) => seen[cell - step] === CELL.free && seen[cell + step] === CELL.free,
    );
    const isByWall = (step: number): boolean =>
      seen[cell - step] === CELL.occupied || seen[cell + step] === CELL.occupied;
    if (isBetweenBeams && !steps.some(isByWall)) cells[cell] = CELL.free;
  }
}

/** A map that grows as the robot drives. */
export class Survey {
  private readonly mapper = new Mapper();
  private readonly placements: Placement[] = [];
  /** The mapper keeps a place's first views. These let a later one erase a person, or open a door. */
  private readonly glances = new Map<string, { placement: Placement; view: View }>();

  get isEmpty(): boolean {
    return this.placements.length === 0;
  }

  /** At the newest scan. */
  get pose(): Pose {
    return poseOf(this.placements.at(-1) as Placement);
  }

  /** `start` is given with the first scan of each recording, and is the robot's pose on the map so far. */
  add(sighting: Sighting, start?: Pose): void {
    const placement = start ? this.mapper.startAt(start, sighting) : this.mapper.add(sighting);
    this.placements.push(placement ?? (this.placements.at(-1) as Placement));
    if (!placement) return;
    const { x, y, heading } = poseOf(placement);
    const key = [x / GLANCE_M, y / GLANCE_M, heading / (Math.PI / 2)].map(Math.floor).join();
    this.glances.set(key, { placement, view: viewOf(sighting.outline, []) });
  }

  /** Takes up the graph's strain, and slides the whole map onto the walls of the saved plan, if there is one. */
  settle(saved: WallField | undefined): void {
    this.mapper.optimise();
    if (!saved) return;
    const { keyframes } = this.mapper.graph;
    const middle = { ...middleOf(keyframes.map(({ pose }) => pose)), heading: 0 };
    const returns = keyframes.flatMap(({ pose, view: { surfels } }) =>
      Array.from({ length: surfels.length > 0 ? FIT.returnsEach : 0 }, (_, index) => {
        const at = 4 * Math.floor((surfels.length / 4) * (index / FIT.returnsEach));
        const end = placed(pose, { x: surfels[at] as number, y: surfels[at + 1] as number });
        return { ...seenFrom(middle, end), rangeM: distanceM(middle, end) };
      }),
    );
    this.mapper.moveAll(
      middle,
      refined(saved, { sensor: middle, returns }, middle, { ...FIT, pose: middle }),
    );
  }

  /** Where the robot's body has been, there is floor. */
  draw(radiusM: number): OccupancyGrid {
    const glances = [...this.glances.values()].map(({ placement, view }) => ({
      pose: poseOf(placement),
      view,
    }));
    const grid = this.mapper.draw(glances);
    const { cells, cellM } = grid;
    for (const placement of this.placements) {
      const centre = toGrid(grid, poseOf(placement));
      alongLine(grid, [centre, centre], radiusM / cellM, (cell) => {
        if (cells[cell] === CELL.unknown) cells[cell] = CELL.free;
      });
      alongLine(grid, [centre, centre], (radiusM - TRACK_ERROR_M) / cellM, (cell) => {
        cells[cell] = CELL.free;
      });
    }
    fillPinholes(grid);
    return grid;
  }

  /** To the scan that was taken nearest to them. With no points, it pins the robot's own place. */
  pin(points: Point[] | undefined): Pinned {
    if (!points) return { scan: this.placements.length - 1, offsets: [{ x: 0, y: 0 }] };
    const middle = middleOf(points);
    const awayM = this.placements.map((placement) => distanceM(poseOf(placement), middle));
    const scan = awayM.lastIndexOf(awayM.reduce((least, one) => Math.min(least, one)));
    const from = poseOf(this.placements[scan] as Placement);
    return { scan, offsets: points.map((point) => seenFrom(from, point)) };
  }

  /** Undefined if its scan has been lost. */
  pointsOf({ scan, offsets }: Pinned): Point[] | undefined {
    const placement = this.placements[scan];
    return placement && offsets.map((offset) => placed(poseOf(placement), offset));
  }
}
