import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { isPoseKnown, status } from "../link/live.ts";
import { Card, Field, Form } from "../parts/fields.tsx";
import { type Item, KIND_NAMES } from "./items.ts";
import {
  addSketch,
  clearSketch,
  hasEnoughCorners,
  isFlat,
  isSketching,
  setCorners,
  sketch,
  sketchName,
  toMillimetres,
} from "./sketch.ts";
import { select } from "./tools.ts";

const AREA_ADVICE = "Tap two opposite corners, or every corner in turn.";
const ADVICE: Record<Item["kind"], string> = {
  place: "Tap the thing on the map, then name it as people would: sofa, desk, front door.",
  room: AREA_ADVICE,
  keepout: `The robot never enters it. ${AREA_ADVICE}`,
  speed: `The robot slows down in it. ${AREA_ADVICE}`,
  wall: "Tap each corner in turn. Leave a gap for each door.",
};

function markRobot(): void {
  if (status.value) setCorners([toMillimetres(status.value.pose)]);
}

export function SketchCard({ kind }: { kind: Item["kind"] }): VNode {
  const nameInput = useRef<HTMLInputElement>(null);
  const needsName = kind === "place" || kind === "room";
  useEffect(() => {
    if (kind === "place" && sketch.value.length > 0) nameInput.current?.focus();
  }, [sketch.value]);
  const add = (): void => {
    const id = addSketch();
    if (kind === "speed" && id) select({ among: "zones", id });
  };
  return (
    <Card title={`New ${KIND_NAMES[kind]}`}>
      <p class="quiet" role="status">
        {isFlat()
          ? "These corners are in line, so it has no area yet. Tap another, or undo one."
          : ADVICE[kind]}
      </p>
      <Form onSubmit={add}>
        {kind !== "wall" && (
          <Field label={needsName ? "Name" : "Name, if you like"}>
            <input
              ref={nameInput}
              name="name"
              maxLength={200}
              autocomplete="off"
              required={needsName}
              value={sketchName.value}
              onInput={(event) => {
                sketchName.value = event.currentTarget.value;
              }}
            />
          </Field>
        )}
        <div class="actions">
          <button type="submit" class="primary" disabled={!hasEnoughCorners() || isFlat()}>
            Add {KIND_NAMES[kind]}
          </button>
          {isSketching.value && (
            <button type="button" onClick={clearSketch}>
              Start again
            </button>
          )}
          {kind === "place" && isPoseKnown.value && (
            <button type="button" onClick={markRobot}>
              Where the robot stands
            </button>
          )}
        </div>
      </Form>
    </Card>
  );
}
