import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Point } from "../../core/geometry/geometry.ts";
import type { MapEdit } from "../../core/world/edit-schema.ts";
import { unusedId } from "../../core/world/edits.ts";
import { isPoseKnown, status } from "../link/live.ts";
import { Problem, useAction } from "../parts/action.tsx";
import { Card, Field, Form, textIn } from "../parts/fields.tsx";
import { draft, edit } from "./draft.ts";
import { type Item, KIND_NAMES } from "./items.ts";
import { select, sketch, sketchedPoints, toMillimetres } from "./tools.ts";

const DEFAULTS = { thicknessM: 0.1, speedMps: 0.15 };
const AREA_ADVICE = "Tap two opposite corners, or every corner in turn.";
const ADVICE: Record<Item["kind"], string> = {
  place: "Tap the thing on the map, then name it as people would: sofa, desk, front door.",
  room: AREA_ADVICE,
  keepout: `The robot never enters it. ${AREA_ADVICE}`,
  speed: `The robot slows down in it. ${AREA_ADVICE}`,
  wall: "Tap each corner in turn. Leave a gap for each door.",
};

function additionOf(kind: Item["kind"], name: string, points: Point[]): MapEdit {
  const { walls = [], zones = [] } = draft.value.document;
  switch (kind) {
    case "place":
      return { op: "add-object", name, position: points[0] as Point, properties: [] };
    case "room":
      return { op: "add-room", name, outline: points };
    case "wall":
      return {
        op: "add-wall",
        wall: { id: unusedId("wall", walls), points, thickness_m: DEFAULTS.thicknessM },
      };
    case "keepout":
      return { op: "add-zone", zone: { id: name || unusedId("keep out", zones), kind, outline: points } };
    case "speed": {
      const id = name || unusedId("slow", zones);
      return { op: "add-zone", zone: { id, kind, outline: points, max_speed_mps: DEFAULTS.speedMps } };
    }
  }
}

function markRobot(): void {
  if (status.value) sketch.value = [toMillimetres(status.value.pose)];
}

export function SketchCard({ kind }: { kind: Item["kind"] }): VNode {
  const { problem, run } = useAction();
  const nameInput = useRef<HTMLInputElement>(null);
  const needsName = kind === "place" || kind === "room";
  useEffect(() => {
    if (kind === "place" && sketch.value.length > 0) nameInput.current?.focus();
  }, [sketch.value]);
  const add = (fields: FormData): Promise<void> =>
    run(async () => {
      const name = textIn(fields, "name");
      if (needsName && name === "") throw new Error("It needs a name.");
      const id = edit(additionOf(kind, name, sketchedPoints()));
      sketch.value = [];
      nameInput.current?.form?.reset();
      if (kind === "speed" && id) select({ among: "zones", id });
    });
  return (
    <Card title={`New ${KIND_NAMES[kind]}`}>
      <p class="quiet">{ADVICE[kind]}</p>
      <Form onSubmit={add}>
        {kind !== "wall" && (
          <Field label={needsName ? "Name" : "Name, if you like"}>
            <input ref={nameInput} name="name" maxLength={200} autocomplete="off" required={needsName} />
          </Field>
        )}
        <Problem text={problem} />
        <div class="actions">
          <button type="submit" class="primary" disabled={sketch.value.length < (kind === "place" ? 1 : 2)}>
            Add {KIND_NAMES[kind]}
          </button>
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
