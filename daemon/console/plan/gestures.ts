import type { Signal } from "@preact/signals";
import { distanceM as distance, type Point, pointAlong } from "../../core/geometry/geometry.ts";
import { middleOf, moved, toMap, type View } from "./view.ts";

type Drag = (to: Point) => void;

/** What the person's taps mean at present. Points are on the map. */
export interface Tool {
  /** `labelledId` is the place whose name was tapped, if one was. */
  tap?(at: Point, view: View, labelledId?: string): void;
  /** Takes over a drag that starts here, which would otherwise pan. */
  grab?(at: Point, view: View): Drag | undefined;
}

const TAP_SLOP_PX = 8;
const KEY_STEP_PX = { coarse: 32, fine: 4 };
export const ZOOM_STEP: number = 1.5;

const ARROWS: Record<string, Point> = {
  ArrowLeft: { x: 1, y: 0 },
  ArrowRight: { x: -1, y: 0 },
  ArrowUp: { x: 0, y: 1 },
  ArrowDown: { x: 0, y: -1 },
};

/** Turns pointers, the wheel and keys into pans, zooms, taps and drags. */
export class Gestures {
  tool: Tool = {};
  /** Once the person has moved the map, it no longer fits itself to the window. */
  movedByHand = false;
  private readonly pointers = new Map<number, Point>();
  private press: { at: Point; isTap: boolean; drag?: Drag } | undefined;

  constructor(private readonly view: Signal<View>) {}

  zoom(factor: number): void {
    const middle = middleOf(this.view.value);
    this.move(middle, middle, factor);
  }

  down = (event: PointerEvent): void => {
    if (event.button !== 0) return;
    // A finger moves the focus only after its tap, too late for a field that is being typed in to be kept.
    if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
    (event.currentTarget as Element).setPointerCapture(event.pointerId);
    const at = pointOf(event);
    this.pointers.set(event.pointerId, at);
    this.press = { at, isTap: this.pointers.size === 1 };
  };

  moveTo = (event: PointerEvent): void => {
    const [from, to, { press }] = [this.pointers.get(event.pointerId), pointOf(event), this];
    if (!from || !press) return;
    const view = this.view.value;
    if (press.isTap) {
      if (distance(press.at, to) < TAP_SLOP_PX) return;
      press.isTap = false;
      press.drag = this.tool.grab?.(toMap(view, press.at), view);
    }
    this.pointers.set(event.pointerId, to);
    const other = [...this.pointers].find(([id]) => id !== event.pointerId)?.[1];
    if (press.drag) press.drag(toMap(view, to));
    else if (!other) this.move(from, to);
    else {
      const factor = Math.max(distance(to, other), 1) / Math.max(distance(from, other), 1);
      this.move(pointAlong(from, other, 0.5), pointAlong(to, other, 0.5), factor);
    }
  };

  up = (event: PointerEvent): void => {
    if (!this.pointers.delete(event.pointerId) || this.pointers.size > 0) return;
    const { press } = this;
    this.press = undefined;
    if (press?.isTap && event.type === "pointerup") this.tap(press.at, event);
  };

  wheel = (event: WheelEvent): void => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 32);
    // A pinch on a trackpad arrives as small wheel steps with the control key.
    this.move(pointOf(event), pointOf(event), Math.exp(-pixels * (event.ctrlKey ? 0.01 : 0.002)));
  };

  key = (event: KeyboardEvent): void => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const [arrow, middle] = [ARROWS[event.key], middleOf(this.view.value)];
    const stepPx = event.shiftKey ? KEY_STEP_PX.fine : KEY_STEP_PX.coarse;
    if (arrow) this.move(middle, { x: middle.x + arrow.x * stepPx, y: middle.y + arrow.y * stepPx });
    else if (event.key === "+" || event.key === "=") this.zoom(ZOOM_STEP);
    else if (event.key === "-") this.zoom(1 / ZOOM_STEP);
    else if (event.key === "Enter" || event.key === " ") this.tap(middle, event);
    else return;
    event.preventDefault();
  };

  private tap(at: Point, { currentTarget }: Event): void {
    this.tool.tap?.(toMap(this.view.value, at), this.view.value, labelAt(currentTarget as Element, at));
  }

  private move(from: Point, to: Point, factor = 1): void {
    this.movedByHand = true;
    this.view.value = moved(this.view.value, from, to, factor);
  }
}

function labelAt(surface: Element, at: Point): string | undefined {
  const { left, top } = surface.getBoundingClientRect();
  return document
    .elementsFromPoint(left + at.x, top + at.y)
    .map((element) => element.getAttribute("data-place"))
    .find((id) => id !== null);
}

function pointOf(event: MouseEvent): Point {
  const { left, top } = (event.currentTarget as Element).getBoundingClientRect();
  return { x: event.clientX - left, y: event.clientY - top };
}
