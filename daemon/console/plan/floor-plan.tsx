import { useSignal } from "@preact/signals";
import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Point } from "../../core/geometry/geometry.ts";
import type { OccupancyGrid } from "../../core/world/grid.ts";
import { IconButton } from "../parts/icon.tsx";
import { Gestures, type Tool, ZOOM_STEP } from "./gestures.ts";
import { GridPicture } from "./grid-picture.tsx";
import { fitted, isOnScreen, moved, roundLengthM, toScreen, type View } from "./view.ts";

interface FloorPlanProps {
  grid: OccupancyGrid | undefined;
  /** What "show the whole map" shows. */
  extent: Point[];
  /** A new value means another map, which is fitted afresh. */
  fitKey?: unknown;
  /** A view that was moved by hand is not fitted again. */
  keepsView?: boolean;
  /** Points to bring into view, once for each key. */
  reveal?: { key: string; points: Point[] };
  tool: Tool;
  hint?: string;
  /** A picture's pixels have no length yet. */
  unscaled?: boolean;
  draw(view: View): ComponentChildren;
  /** Buttons that stand on the map. */
  pins?(view: View): ComponentChildren;
}

const REVEAL_MARGIN_PX = 20;
/** What the zoom buttons take of the right side, beyond the margin. */
const BUTTONS_PX = 32;

function ScaleBar({ view }: { view: View }): VNode {
  const lengthM = roundLengthM(view, 90);
  return (
    <div class="scale" style={{ width: `${lengthM * view.pxPerM}px` }} aria-hidden="true">
      {Number(lengthM.toPrecision(1))} m
    </div>
  );
}

/** A map that pans and zooms by touch, mouse and keyboard. What is on it comes from `draw`. */
export function FloorPlan(props: FloorPlanProps): VNode {
  const { grid, fitKey, reveal, tool, hint, unscaled, draw, pins } = props;
  const view = useSignal<View>({ centre: { x: 0, y: 0 }, pxPerM: 50, turnRad: 0, widthPx: 0, heightPx: 0 });
  const surface = useRef<HTMLDivElement>(null);
  const latest = useRef(props);
  latest.current = props;
  const gestures = useMemo(() => new Gestures(view), []);
  gestures.tool = tool;

  const fit = (): void => {
    const { grid, extent } = latest.current;
    gestures.movedByHand = false;
    const { widthPx } = view.value;
    const turnRad = grid?.origin.heading ?? 0;
    const beside = fitted({ ...view.value, turnRad, widthPx: widthPx - BUTTONS_PX }, extent);
    view.value = moved({ ...beside, widthPx }, { x: BUTTONS_PX / 2, y: 0 }, { x: 0, y: 0 });
  };
  const resize = (): void => {
    const { clientWidth: widthPx = 0, clientHeight: heightPx = 0 } = surface.current ?? {};
    view.value = { ...view.value, widthPx, heightPx };
    if (!gestures.movedByHand) fit();
  };
  useLayoutEffect(() => {
    const observer = new ResizeObserver(resize);
    if (surface.current) observer.observe(surface.current);
    resize();
    return () => observer.disconnect();
  }, []);
  useLayoutEffect(() => {
    if (!props.keepsView || !gestures.movedByHand) fit();
  }, [fitKey]);
  useLayoutEffect(() => {
    const hidden = (point: Point): boolean =>
      !isOnScreen(view.value, toScreen(view.value, point), REVEAL_MARGIN_PX);
    if (!reveal?.points.some(hidden)) return;
    const { centre, pxPerM } = fitted(view.value, reveal.points, 2 * REVEAL_MARGIN_PX);
    view.value = { ...view.value, centre, pxPerM: Math.min(pxPerM, view.value.pxPerM) };
  }, [reveal?.key]);

  return (
    <section class="plan" aria-label="Map">
      <div
        ref={surface}
        class={grid ? "surface" : "surface open-floor"}
        role="application"
        aria-label="Arrow keys move the map, plus and minus zoom, and Enter taps its centre."
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the map takes keys of its own
        tabIndex={0}
        onPointerDown={gestures.down}
        onPointerMove={gestures.moveTo}
        onPointerUp={gestures.up}
        onPointerCancel={gestures.up}
        onWheel={gestures.wheel}
        onKeyDown={gestures.key}
      >
        {grid && <GridPicture grid={grid} view={view.value} />}
        <svg class="drawing" aria-hidden="true">
          {draw(view.value)}
        </svg>
        <div class="crosshair" />
      </div>
      {pins?.(view.value)}
      <p class="hint" role="status">
        {hint}
      </p>
      {!unscaled && <ScaleBar view={view.value} />}
      <div class="zoom">
        <IconButton icon="plus" label="Zoom in" onClick={() => gestures.zoom(ZOOM_STEP)} />
        <IconButton icon="minus" label="Zoom out" onClick={() => gestures.zoom(1 / ZOOM_STEP)} />
        <IconButton icon="fit" label="Show the whole map" onClick={fit} />
      </div>
    </section>
  );
}
