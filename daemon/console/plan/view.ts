import type { Point } from "../../core/geometry/geometry.ts";
import { boundsOf } from "../../core/world/walls.ts";

/** Which part of the map the screen shows. Screen points are CSS pixels from the top left, y down. */
export interface View {
  centre: Point;
  pxPerM: number;
  /** The map direction that points right on the screen, so that a plan with a turned origin stands upright. */
  turnRad: number;
  widthPx: number;
  heightPx: number;
}

const PX_PER_M = { least: 0.002, most: 2000 };
const FIT = { marginPx: 24, leastSpanM: 4 };

function turned({ x, y }: Point, byRad: number): Point {
  const [cos, sin] = [Math.cos(byRad), Math.sin(byRad)];
  return { x: cos * x - sin * y, y: sin * x + cos * y };
}

export function middleOf(view: View): Point {
  return { x: view.widthPx / 2, y: view.heightPx / 2 };
}

export function toScreen(view: View, point: Point): Point {
  const { x, y } = turned({ x: point.x - view.centre.x, y: point.y - view.centre.y }, -view.turnRad);
  return { x: view.widthPx / 2 + x * view.pxPerM, y: view.heightPx / 2 - y * view.pxPerM };
}

export function toMap(view: View, { x, y }: Point): Point {
  const upright = { x: (x - view.widthPx / 2) / view.pxPerM, y: (view.heightPx / 2 - y) / view.pxPerM };
  const offset = turned(upright, view.turnRad);
  return { x: view.centre.x + offset.x, y: view.centre.y + offset.y };
}

/** For SVG's `rotate`, which turns clockwise in degrees. */
export function screenDegrees(view: View, headingRad: number): number {
  return ((view.turnRad - headingRad) * 180) / Math.PI;
}

export function isOnScreen(view: View, { x, y }: Point, marginPx = 0): boolean {
  return x >= marginPx && y >= marginPx && x <= view.widthPx - marginPx && y <= view.heightPx - marginPx;
}

/** Scales the map, and carries what was under one screen point to another. */
export function moved(view: View, from: Point, to: Point, factor = 1): View {
  const pxPerM = Math.min(PX_PER_M.most, Math.max(PX_PER_M.least, view.pxPerM * factor));
  const [held, under] = [toMap(view, from), toMap({ ...view, pxPerM }, to)];
  const centre = { x: view.centre.x + held.x - under.x, y: view.centre.y + held.y - under.y };
  return { ...view, pxPerM, centre };
}

export function fitted(view: View, points: readonly Point[], marginPx: number = FIT.marginPx): View {
  const shown = points.length > 0 ? points : [{ x: 0, y: 0 }];
  const { least, most } = boundsOf(shown.map((point) => turned(point, -view.turnRad)));
  const scale = (sizePx: number, spanM: number): number =>
    Math.max(sizePx - 2 * marginPx, sizePx / 2, 1) / Math.max(spanM, FIT.leastSpanM);
  return {
    ...view,
    centre: turned({ x: (least.x + most.x) / 2, y: (least.y + most.y) / 2 }, view.turnRad),
    pxPerM: Math.min(scale(view.widthPx, most.x - least.x), scale(view.heightPx, most.y - least.y)),
  };
}

/** The longest of 1, 2 and 5 times a power of ten that fits. */
export function roundLengthM(view: View, withinPx: number): number {
  const mostM = withinPx / view.pxPerM;
  const power = 10 ** Math.floor(Math.log10(mostM));
  return power * ([5, 2].find((step) => step * power <= mostM) ?? 1);
}

function pair(view: View, point: Point): string {
  const { x, y } = toScreen(view, point);
  return `${x.toFixed(1)} ${y.toFixed(1)}`;
}

/** SVG path data. */
export function linePath(view: View, points: readonly Point[]): string {
  return points.map((point, index) => `${index === 0 ? "M" : "L"}${pair(view, point)}`).join("");
}

export function outlinePath(view: View, points: readonly Point[]): string {
  return points.length > 0 ? `${linePath(view, points)}Z` : "";
}

/** With round caps each point is a dot, and thousands of them are one element. */
export function dotsPath(view: View, points: readonly Point[]): string {
  return points.map((point) => `M${pair(view, point)}h0`).join("");
}
