// What a tap or a drag on the map does in the editor.
import { computed, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import { distanceM, encloses, type Point, pointAlong, segmentsOf } from "../../core/geometry/geometry.ts";
import { applyEdit } from "../../core/world/edits.ts";
import type { SemanticMap } from "../../core/world/map-schema.ts";
import type { Tool } from "../plan/gestures.ts";
import { nearest } from "../plan/map-layer.tsx";
import { toMap, toScreen, type View } from "../plan/view.ts";
import { change, draft, draftGrid } from "./draft.ts";
import { type Item, isArea, itemsIn, withFields, withOutline } from "./items.ts";
import { erased } from "./picture.ts";

const SNAP_PX = 8;
const ERASER_PX = 12;

export type ToolName = "select" | "erase" | Item["kind"];

export const toolName: Signal<ToolName> = signal("select");
/** The corners of what is being drawn. */
export const sketch: Signal<Point[]> = signal([]);
const selection: Signal<Pick<Item, "among" | "id"> | undefined> = signal();

export const items: ReadonlySignal<Item[]> = computed(() => itemsIn(draft.value.document));
export const selected: ReadonlySignal<Item | undefined> = computed(() =>
  items.value.find(({ among, id }) => among === selection.value?.among && id === selection.value.id),
);

export function chooseTool(name: ToolName): void {
  [toolName.value, sketch.value, selection.value] = [name, [], undefined];
}

export function select(item: Pick<Item, "among" | "id"> | undefined): void {
  [toolName.value, sketch.value, selection.value] = ["select", [], item];
}

export function toMillimetres({ x, y }: Point): Point {
  return { x: Math.round(x * 1000) / 1000, y: Math.round(y * 1000) / 1000 };
}

function closestOn([from, to]: [Point, Point], at: Point): Point {
  const along =
    ((at.x - from.x) * (to.x - from.x) + (at.y - from.y) * (to.y - from.y)) / distanceM(from, to) ** 2;
  return pointAlong(from, to, Math.min(1, Math.max(0, along || 0)));
}

function itemAt(at: Point, view: View): Item | undefined {
  const spots = items.value.filter(({ points }) => points.length === 1);
  const stretches = items.value
    .filter(({ kind }) => kind === "wall")
    .flatMap((item) => segmentsOf(item.points).map((segment) => ({ item, point: closestOn(segment, at) })));
  return (
    nearest(spots, ({ points }) => points[0] as Point, at, view) ??
    nearest(stretches, ({ point }) => point, at, view)?.item ??
    items.value.find((item) => isArea(item) && encloses(item.points, at))
  );
}

/** Onto a corner that is close by, so that walls meet; or else square with the corner before. */
function snapped(at: Point, view: View): Point {
  const drawn = items.value.flatMap(({ points }) => (points.length > 1 ? points : []));
  const corner = nearest([...sketch.value, ...drawn], (point) => point, at, view, SNAP_PX);
  const last = sketch.value.at(-1);
  if (corner || !last) return corner ?? toMillimetres(at);
  const [point, before] = [toScreen(view, at), toScreen(view, last)];
  const square = (axis: "x" | "y"): number =>
    (Math.abs(point[axis] - before[axis]) < SNAP_PX ? before : point)[axis];
  return toMillimetres(toMap(view, { x: square("x"), y: square("y") }));
}

function reshaped(map: SemanticMap, item: Item, points: Point[]): SemanticMap {
  if (item.kind === "wall") return withFields(map, item.part, { points });
  if (!isArea(item)) return applyEdit(map, { op: "move", id: item.id, position: points[0] as Point }).map;
  return item.kind === "room"
    ? withOutline(map, item.part, points)
    : withFields(map, item.part, { outline: points });
}

const SELECT: Tool = {
  tap: (at, view) => select(itemAt(at, view)),
  grab(at, view) {
    const [item, { document }] = [selected.value, draft.value];
    const held = item && nearest(item.points, (point) => point, at, view);
    if (!held) return undefined;
    let moves = 0;
    return (to) => {
      const points = item.points.map((point) => (point === held ? toMillimetres(to) : point));
      change({ document: reshaped(document, item, points) }, moves++ > 0);
    };
  },
};

function erase(from: Point, to: Point, view: View, amend: boolean): void {
  const grid = draftGrid.value;
  if (grid) change({ floorPlan: { grid: erased(grid, from, to, ERASER_PX / view.pxPerM) } }, amend);
}

const ERASE: Tool = {
  tap: (at, view) => erase(at, at, view, false),
  grab(start, view) {
    let from = start;
    return (to) => {
      erase(from, to, view, from !== start);
      from = to;
    };
  },
};

const DRAW: Tool = {
  tap(at, view) {
    if (toolName.value === "place") {
      sketch.value = [toMillimetres(at)];
      return;
    }
    const corner = snapped(at, view);
    // A wall may close a ring. An area closes by itself.
    const repeats = sketch.value.slice(toolName.value === "wall" ? -1 : 0);
    if (!repeats.some((other) => distanceM(other, corner) === 0)) sketch.value = [...sketch.value, corner];
  },
};

export function toolInHand(): Tool {
  return toolName.value === "select" ? SELECT : toolName.value === "erase" ? ERASE : DRAW;
}

/** Two corners of an area mean a rectangle, square with the floor plan. */
export function sketchedPoints(): Point[] {
  const [from, to, third] = sketch.value;
  if (!from || !to || third || toolName.value === "wall") return sketch.value;
  const turnRad = draftGrid.value?.origin.heading ?? 0;
  const [cos, sin] = [Math.cos(turnRad), Math.sin(turnRad)];
  const widthM = (to.x - from.x) * cos + (to.y - from.y) * sin;
  const across = ({ x, y }: Point, byM: number): Point =>
    toMillimetres({ x: x + byM * cos, y: y + byM * sin });
  return [from, across(from, widthM), to, across(to, -widthM)];
}
