// What a tap or a drag on the map does in the editor.
import { computed, type ReadonlySignal } from "@preact/signals";
import { distanceM, encloses, type Point, pointAlong, segmentsOf } from "../../core/geometry/geometry.ts";
import { applyEdit } from "../../core/world/edits.ts";
import type { SemanticMap } from "../../core/world/map-schema.ts";
import { hasArea } from "../../core/world/outlines.ts";
import type { Tool } from "../plan/gestures.ts";
import { nearest } from "../plan/map-layer.tsx";
import { toMap, toScreen, type View } from "../plan/view.ts";
import { draft, draftGrid, session } from "./draft.ts";
import { type Item, isArea, itemsIn, withFields, withOutline } from "./items.ts";
import { erased } from "./picture.ts";
import { setCorners, sketch, toMillimetres, toolName } from "./sketch.ts";

const SNAP_PX = 8;
const ERASER_PX = 12;

export const items: ReadonlySignal<Item[]> = computed(() => itemsIn(draft.value.document));
export const selected: ReadonlySignal<Item | undefined> = computed(() => {
  const selection = session.selection.value;
  return items.value.find(({ among, id }) => among === selection?.among && id === selection.id);
});

export function select(item: Pick<Item, "among" | "id"> | undefined): void {
  [toolName.value, session.selection.value] = ["select", item];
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
    const grabbed = selected.value;
    const held = grabbed && nearest(grabbed.points, (point) => point, at, view);
    if (!held) return undefined;
    const corner = grabbed.points.indexOf(held);
    let item: Item | undefined = grabbed;
    let { document } = draft.value;
    let made: SemanticMap | undefined;
    return (to) => {
      // Someone else's save may have been merged in since the last move.
      if (draft.value.document !== (made ?? document)) [item, { document }] = [selected.value, draft.value];
      if (!item) return;
      const points = item.points.map((point, index) => (index === corner ? toMillimetres(to) : point));
      if (isArea(item) && !hasArea(points)) return;
      const amend = made !== undefined;
      made = reshaped(document, item, points);
      session.change({ document: made }, amend);
    };
  },
};

function erase(from: Point, to: Point, view: View, amend: boolean): void {
  const grid = draftGrid.value;
  if (grid) session.change({ floorPlan: { grid: erased(grid, from, to, ERASER_PX / view.pxPerM) } }, amend);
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
      setCorners([toMillimetres(at)]);
      return;
    }
    const corner = snapped(at, view);
    // A wall may close a ring. An area closes by itself.
    const repeats = sketch.value.slice(toolName.value === "wall" ? -1 : 0);
    if (!repeats.some((other) => distanceM(other, corner) === 0)) setCorners([...sketch.value, corner]);
  },
};

export function toolInHand(): Tool {
  return toolName.value === "select" ? SELECT : toolName.value === "erase" ? ERASE : DRAW;
}
