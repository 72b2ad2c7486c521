import type { Point, Pose } from "../geometry/geometry.ts";
import { seenFrom } from "../geometry/plane.ts";
import type { Outline } from "../localize/outline.ts";
import { type Surfels, surfelsOf } from "./surfels.ts";

/** What a scan saw, in the robot's frame. */
export interface View {
  sensor: Point;
  /** The x and y of each return. */
  ends: Float32Array;
  /** Of what seemed to stand still. */
  surfels: Surfels;
  /** How far each sector round the sensor was clear, or zero where nothing is known. */
  clearM: Float32Array;
}

export interface PosedView {
  pose: Pose;
  view: View;
}

/** Further returns are too sparse, and too often the floor, to be of use. */
export const MOST_RANGE_M: number = 30;
const SECTORS = 120;
const WIDEST_GAP = SECTORS / 8;
/** Only someone near keeps pace with the robot. Further off, beams slip past thin things that do stand still. */
const COMPANION_M = 3;
const DEPTH_M = 0.25;

/** `earlier` views are posed in this one's frame. */
export function viewOf({ sensor, returns }: Outline, earlier: readonly PosedView[]): View {
  const ends = new Float32Array(2 * returns.length);
  const clearM = new Float32Array(SECTORS);
  for (const [index, end] of returns.entries()) {
    ends[2 * index] = end.x;
    ends[2 * index + 1] = end.y;
    const { sector, rangeM } = sightLine(sensor, end);
    clearM[sector] = Math.min(clearM[sector] || rangeM, rangeM);
  }
  bridgeGaps(clearM);
  const all = surfelsOf({ sensor, returns });
  const still: number[] = [];
  for (let at = 0; at < all.length; at += 4) {
    const point = { x: all[at] as number, y: all[at + 1] as number };
    if (!hasArrived(point, earlier))
      still.push(point.x, point.y, all[at + 2] as number, all[at + 3] as number);
  }
  return { sensor, ends, surfels: Float32Array.from(still), clearM };
}

/** A few sectors with no return, as down a long corridor, were as clear as those on either side. */
function bridgeGaps(clearM: Float32Array): void {
  let last = Number.NEGATIVE_INFINITY;
  for (let sector = 0; sector < SECTORS + WIDEST_GAP; sector += 1) {
    const rangeM = clearM[sector % SECTORS] as number;
    if (rangeM === 0) continue;
    for (let gap = last + 1; gap < sector && sector - last <= WIDEST_GAP; gap += 1) {
      clearM[gap % SECTORS] = Math.min(rangeM, clearM[last % SECTORS] as number);
    }
    last = sector;
  }
}

function sightLine(sensor: Point, end: Point): { sector: number; rangeM: number } {
  const x = end.x - sensor.x;
  const y = end.y - sensor.y;
  const sector = Math.floor(SECTORS * (1 + Math.atan2(y, x) / (2 * Math.PI))) % SECTORS;
  return { sector, rangeM: Math.sqrt(x * x + y * y) };
}

/** Someone who walks with the robot would make it seem to stand still. Earlier scans saw through where they are. */
function hasArrived(point: Point, earlier: readonly PosedView[]): boolean {
  if (point.x ** 2 + point.y ** 2 > COMPANION_M ** 2) return false;
  let votes = 0;
  for (const { pose, view } of earlier) {
    const { sector, rangeM } = sightLine(view.sensor, seenFrom(pose, point));
    const ownM = view.clearM[sector] as number;
    const clearM = Math.min(
      ownM,
      view.clearM[(sector + 1) % SECTORS] || ownM,
      view.clearM[(sector + SECTORS - 1) % SECTORS] || ownM,
    );
    if (clearM > rangeM + DEPTH_M) votes += 1;
    else if (Math.abs(ownM - rangeM) < DEPTH_M / 2) votes -= 1;
  }
  return votes > 0;
}
