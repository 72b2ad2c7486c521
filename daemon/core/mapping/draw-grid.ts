import { distanceM, type Point, segmentsOf } from "../geometry/geometry.ts";
import { bearingRad } from "../geometry/plane.ts";
import { placed } from "../localize/outline.ts";
import { CELL, type OccupancyGrid } from "../world/grid.ts";
import { MAP_LIMITS } from "../world/map-schema.ts";
import type { PosedView } from "./view.ts";

interface Bounds {
  west: number;
  south: number;
  east: number;
  north: number;
}

/** A cell is a wall if one scan in four that reached it ended there. Beams graze walls and slip past thin legs. */
const HIT = 3;
/** A beam clears nothing this near its end, where its noise would eat the wall. */
const SHORT_M = 0.07;
/** A beam that ends within this many cells of the last one would clear the same cells. */
const SAME_BEAM_CELLS = 0.7;
/** No beam comes back from the far end of a long corridor, so none clears its middle. The robot was there, though. */
const TRACK = { halfWidthM: 0.1, longestStepM: 1.5 };
const MOST_EVIDENCE = 30_000;
const MARGIN_M = 1;

/** In the map's frame: the lidar's x and y, then those of each return within range. */
type Fan = Float32Array;

function fanOf({ pose, view: { sensor, ends } }: PosedView, rangeM: number): Fan {
  const cos = Math.cos(pose.heading);
  const sin = Math.sin(pose.heading);
  const eye = placed(pose, sensor);
  const fan = new Float32Array(2 + ends.length);
  fan[0] = eye.x;
  fan[1] = eye.y;
  let length = 2;
  for (let at = 0; at < ends.length; at += 2) {
    const x = ends[at] as number;
    const y = ends[at + 1] as number;
    if (x * x + y * y > rangeM * rangeM) continue;
    fan[length] = pose.x + cos * x - sin * y;
    fan[length + 1] = pose.y + sin * x + cos * y;
    length += 2;
  }
  return fan.subarray(0, length);
}

function boundsOf(fans: readonly Fan[]): Bounds {
  let [west, south, east, north] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const fan of fans) {
    for (let at = 0; at < fan.length; at += 2) {
      const x = fan[at] as number;
      const y = fan[at + 1] as number;
      if (x < west) west = x;
      if (x > east) east = x;
      if (y < south) south = y;
      if (y > north) north = y;
    }
  }
  return { west: west - MARGIN_M, south: south - MARGIN_M, east: east + MARGIN_M, north: north + MARGIN_M };
}

/** The cells double in size until a floor plan can hold them. */
function frameRound(bounds: Bounds, cellM: number): Omit<OccupancyGrid, "cells"> {
  const x = Math.floor(bounds.west / cellM) * cellM;
  const y = Math.floor(bounds.south / cellM) * cellM;
  const columns = Math.ceil((bounds.east - x) / cellM);
  const rows = Math.ceil((bounds.north - y) / cellM);
  if (columns * rows > MAP_LIMITS.cells) return frameRound(bounds, 2 * cellM);
  return { columns, rows, cellM, origin: { x, y, heading: 0 } };
}

/** Each scan has one vote in each cell, so those that see through where a person stood erase them. */
class Votes {
  private readonly evidence: Int16Array;
  private readonly lastVoter: Uint16Array;
  private voter = 0;

  constructor(private readonly frame: Omit<OccupancyGrid, "cells">) {
    this.evidence = new Int16Array(frame.columns * frame.rows);
    this.lastVoter = new Uint16Array(frame.columns * frame.rows);
  }

  add(fan: Fan): void {
    const { origin, cellM } = this.frame;
    this.voter = 1 + (this.voter % 0xffff);
    for (let at = 2; at < fan.length; at += 2) {
      this.vote(((fan[at] as number) - origin.x) / cellM, ((fan[at + 1] as number) - origin.y) / cellM, HIT);
    }
    const fromX = ((fan[0] as number) - origin.x) / cellM;
    const fromY = ((fan[1] as number) - origin.y) / cellM;
    let lastX = 0;
    let lastY = 0;
    for (let at = 2; at < fan.length; at += 2) {
      const x = ((fan[at] as number) - origin.x) / cellM - fromX;
      const y = ((fan[at + 1] as number) - origin.y) / cellM - fromY;
      if (Math.abs(x - lastX) < SAME_BEAM_CELLS && Math.abs(y - lastY) < SAME_BEAM_CELLS) continue;
      lastX = x;
      lastY = y;
      const longer = Math.max(Math.abs(x), Math.abs(y));
      const steps = longer * (1 - SHORT_M / cellM / Math.sqrt(x * x + y * y));
      const byX = x / longer;
      const byY = y / longer;
      for (let step = 0; step < steps; step += 1) this.vote(fromX + step * byX, fromY + step * byY, -1);
    }
  }

  /** A track has one vote, as a scan has, so it opens no wall where it cuts a corner. */
  addTrack(from: Point, to: Point): void {
    const { origin, cellM } = this.frame;
    const along = { ...from, heading: bearingRad(from, to) };
    this.voter = 1 + (this.voter % 0xffff);
    for (let aheadM = 0; aheadM < distanceM(from, to); aheadM += cellM / 2) {
      for (let leftM = -TRACK.halfWidthM; leftM <= TRACK.halfWidthM; leftM += cellM / 2) {
        const { x, y } = placed(along, { x: aheadM, y: leftM });
        this.vote((x - origin.x) / cellM, (y - origin.y) / cellM, -1);
      }
    }
  }

  counted(): OccupancyGrid {
    const { evidence, lastVoter } = this;
    const cells = new Uint8Array(evidence.length).fill(CELL.unknown);
    for (let cell = 0; cell < cells.length; cell += 1) {
      if (lastVoter[cell] !== 0) cells[cell] = (evidence[cell] as number) >= 0 ? CELL.occupied : CELL.free;
    }
    return { ...this.frame, cells };
  }

  private vote(across: number, up: number, weight: number): void {
    const cell = (up | 0) * this.frame.columns + (across | 0);
    if (this.lastVoter[cell] === this.voter) return;
    this.lastVoter[cell] = this.voter;
    const total = (this.evidence[cell] as number) + weight;
    if (total < MOST_EVIDENCE && total > -MOST_EVIDENCE) this.evidence[cell] = total;
  }
}

/** Of the returns within `rangeM`, and of the robot's `track`, which joins the views. There must be a view. */
export function drawGrid(
  views: readonly PosedView[],
  rangeM: number,
  cellM: number,
  track: readonly Point[] = [],
): OccupancyGrid {
  const fans = views.map((posed) => fanOf(posed, rangeM));
  const votes = new Votes(frameRound(boundsOf(fans), cellM));
  for (const fan of fans) votes.add(fan);
  for (const [from, to] of segmentsOf(track)) {
    if (distanceM(from, to) < TRACK.longestStepM) votes.addTrack(from, to);
  }
  return votes.counted();
}
