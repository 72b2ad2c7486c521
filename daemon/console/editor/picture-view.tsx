import { type Signal, signal } from "@preact/signals";
import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { distanceM, type Point } from "../../core/geometry/geometry.ts";
import { knownCorners } from "../../core/world/grid.ts";
import { Problem, useAction } from "../parts/action.tsx";
import { Card, Field, Form, Sheet, textIn } from "../parts/fields.tsx";
import { FloorPlan } from "../plan/floor-plan.tsx";
import { Corners } from "./corners.tsx";
import { session } from "./draft.ts";
import { type Greys, gridOfPicture, inkThreshold, inverted } from "./picture.ts";
import { chooseTool } from "./sketch.ts";

/** Until it is measured, each pixel is shown as a cell of this size. */
const SHOWN_PIXEL_M = 0.05;
const LEAST_MEASURED_PX = 10;
const PIXEL_M = { least: 0.0005, most: 0.25 };

/** A picture that has no scale yet. */
export const picture: Signal<Greys | undefined> = signal();

function pixelSizeM([from, to]: Point[], lengthM: number): number {
  const lengthPx = from && to ? distanceM(from, to) / SHOWN_PIXEL_M : 0;
  if (lengthPx < LEAST_MEASURED_PX) throw new Error("Tap the two ends of something longer.");
  const pixelM = lengthM / lengthPx;
  if (pixelM >= PIXEL_M.least && pixelM <= PIXEL_M.most) return pixelM;
  throw new Error(
    `One pixel would be ${pixelM.toPrecision(2)} m. Check that the length is in metres, or use a sharper picture.`,
  );
}

export function PictureView({ chosen }: { chosen: Greys }): VNode {
  const [greys, setGreys] = useState(chosen);
  const [threshold, setThreshold] = useState(() => inkThreshold(greys));
  const invert = (isInverted: boolean): void => {
    const next = isInverted ? inverted(chosen) : chosen;
    setGreys(next);
    setThreshold(inkThreshold(next));
  };
  const [ends, setEnds] = useState<Point[]>([]);
  const { problem, run } = useAction();
  const grid = useMemo(() => gridOfPicture(greys, threshold, SHOWN_PIXEL_M), [greys, threshold]);
  const extent = useMemo(() => knownCorners(grid), [chosen]);
  const close = (): void => {
    picture.value = undefined;
  };
  const use = (fields: FormData): Promise<void> =>
    run(async () => {
      const pixelM = pixelSizeM(ends, Number(textIn(fields, "length")));
      session.change({ floorPlan: { grid: gridOfPicture(greys, threshold, pixelM) } });
      chooseTool("erase");
      close();
    });
  return (
    <div class="split">
      <FloorPlan
        grid={grid}
        extent={extent}
        unscaled
        tool={{ tap: (at) => setEnds([...(ends.length === 1 ? ends : []), at]) }}
        hint={["Tap one end of a length that you know", "Tap its other end"][ends.length]}
        draw={(view) => <Corners view={view} points={ends} />}
      />
      <div class="side">
        <Sheet label="The picture's scale">
          <Card title="How large is this picture?">
            <p>Measure one long wall. Tap its two ends on the picture, and give its length.</p>
            <Form onSubmit={use}>
              <Field label="Length in metres">
                <input name="length" type="number" step="any" min="0.1" required />
              </Field>
              <Field label="How much of the ink counts as wall">
                <input
                  type="range"
                  min={1}
                  max={255}
                  value={threshold}
                  onInput={(event) => setThreshold(event.currentTarget.valueAsNumber)}
                />
              </Field>
              <label class="tick">
                <input type="checkbox" onChange={(event) => invert(event.currentTarget.checked)} />
                Swap dark and light
              </label>
              <Problem text={problem} />
              <div class="actions">
                <button type="submit" class="primary" disabled={ends.length < 2}>
                  Use this picture
                </button>
                <button type="button" onClick={close}>
                  Cancel
                </button>
              </div>
            </Form>
          </Card>
        </Sheet>
      </div>
    </div>
  );
}
