import type { VNode } from "preact";
import type { Point } from "../../core/geometry/geometry.ts";
import { linePath, outlinePath, toScreen, type View } from "../plan/view.ts";

/** A line or an area that is being drawn or changed, with a handle at each corner. */
export function Corners({ view, points, closed }: { view: View; points: Point[]; closed?: boolean }): VNode {
  return (
    <>
      <path class={closed ? "chosen" : "chosen open"} d={(closed ? outlinePath : linePath)(view, points)} />
      {points.map((point, index) => {
        const { x, y } = toScreen(view, point);
        return <circle key={index} class="handle" cx={x} cy={y} r="7" />;
      })}
    </>
  );
}
