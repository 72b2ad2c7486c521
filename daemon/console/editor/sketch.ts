// The tool in hand, and what has been drawn with it but is not yet in the draft.
import { computed, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import type { Point } from "../../core/geometry/geometry.ts";
import type { MapEdit } from "../../core/world/edit-schema.ts";
import { itemsOf, unusedId } from "../../core/world/edits.ts";
import { hasArea } from "../../core/world/outlines.ts";
import { siteMap } from "../link/site-map.ts";
import { messageOf } from "../parts/helpers.ts";
import { draft, draftGrid, session } from "./draft.ts";
import { type Item, KIND_NAMES } from "./items.ts";

const DEFAULTS = { thicknessM: 0.1, speedMps: 0.15 };

export type ToolName = "select" | "erase" | Item["kind"];

export const toolName: Signal<ToolName> = signal("select");
/** The corners of what is being drawn. */
export const sketch: Signal<Point[]> = signal([]);
export const sketchName: Signal<string> = signal("");
/** Why it could not be added. */
export const sketchProblem: Signal<string | undefined> = signal();
export const isSketching: ReadonlySignal<boolean> = computed(
  () => sketch.value.length > 0 || sketchName.value.trim() !== "",
);
/** A field of the selected item holds text that the draft gets only once the typing ends. */
export const isTyping: Signal<boolean> = signal(false);
export const isUnsaved: ReadonlySignal<boolean> = computed(
  () => session.isChanged.value || isSketching.value || isTyping.value,
);

export function setCorners(corners: Point[]): void {
  [sketch.value, sketchProblem.value] = [corners, undefined];
}

export function clearSketch(): void {
  setCorners([]);
  sketchName.value = "";
}

export function toMillimetres({ x, y }: Point): Point {
  return { x: Math.round(x * 1000) / 1000, y: Math.round(y * 1000) / 1000 };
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

export function hasEnoughCorners(): boolean {
  return sketch.value.length >= (toolName.value === "place" ? 1 : 2);
}

export function isFlat(): boolean {
  return sketch.value.length > 1 && toolName.value !== "wall" && !hasArea(sketchedPoints());
}

/** Not that of one just removed, or a merge would take the new one for the old one, moved. */
function plainName(stem: string, among: "zones" | "walls"): string {
  const maps = [draft.value, siteMap.value ?? draft.value];
  return unusedId(
    stem,
    maps.flatMap(({ document }) => itemsOf(document, among)),
  );
}

function additionOf(kind: Item["kind"], name: string, points: Point[]): MapEdit {
  switch (kind) {
    case "place":
      return { op: "add-object", name, position: points[0] as Point, properties: [] };
    case "room":
      return { op: "add-room", name, outline: points };
    case "wall":
      return {
        op: "add-wall",
        wall: { id: plainName("wall", "walls"), points, thickness_m: DEFAULTS.thicknessM },
      };
    case "keepout":
      return { op: "add-zone", zone: { id: name || plainName("keep out", "zones"), kind, outline: points } };
    case "speed": {
      const id = name || plainName("slow", "zones");
      return { op: "add-zone", zone: { id, kind, outline: points, max_speed_mps: DEFAULTS.speedMps } };
    }
  }
}

/** Gives the new item's id, or nothing with `sketchProblem` set. */
export function addSketch(): string | undefined {
  const [kind, name] = [toolName.value as Item["kind"], sketchName.value.trim()];
  try {
    if (!hasEnoughCorners()) throw new Error(`Tap ${kind === "place" ? "it" : "its corners"} on the map.`);
    if (isFlat()) throw new Error("It has no area, since its corners are nearly in line.");
    if (name === "" && (kind === "place" || kind === "room")) throw new Error("It needs a name.");
    const id = session.edit(additionOf(kind, name, sketchedPoints()));
    clearSketch();
    return id;
  } catch (error) {
    sketchProblem.value = `The ${KIND_NAMES[kind]} is not on the map yet. ${messageOf(error)}`;
    return undefined;
  }
}

/** What was drawn is added first. If it cannot be, the tool stays in hand, and the editor says why. */
export function chooseTool(name: ToolName): void {
  const isDrawn = sketch.value.length > 1 || (sketch.value.length > 0 && sketchName.value.trim() !== "");
  if (isDrawn && addSketch() === undefined) return;
  clearSketch();
  [toolName.value, session.selection.value] = [name, undefined];
}

addEventListener("beforeunload", (event) => {
  if (isUnsaved.value) event.preventDefault();
});
