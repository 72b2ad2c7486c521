// Rooms that were cut from the floor plan, for the operator to name, merge or split.
import { type Signal, signal } from "@preact/signals";
import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { encloses, type Point } from "../../core/geometry/geometry.ts";
import {
  merged,
  type RoomPlan,
  roomPlanOf,
  roomsOf,
  type SuggestedRoom,
  split,
} from "../../core/mapping/rooms.ts";
import { roomsAround } from "../../core/world/edits.ts";
import { knownCorners, type OccupancyGrid } from "../../core/world/grid.ts";
import { Problem, useAction } from "../parts/action.tsx";
import { Card, Field, Sheet } from "../parts/fields.tsx";
import { FloorPlan } from "../plan/floor-plan.tsx";
import { outlinePath, toScreen, type View } from "../plan/view.ts";
import { Corners } from "./corners.tsx";
import { draft, session } from "./draft.ts";
import { toMillimetres } from "./sketch.ts";

export const isSuggesting: Signal<boolean> = signal(false);

interface Change {
  is: "merge" | "split";
  label: number;
  from?: Point;
}

function hintFor(change: Change | undefined): string | undefined {
  if (change?.is === "merge") return "Tap the room to join to it";
  return (
    change && (change.from ? "Tap the line's other end" : "Tap one end of the line between the two rooms")
  );
}

function Suggested({ view, rooms, chosen }: { view: View; rooms: SuggestedRoom[]; chosen?: number }): VNode {
  return (
    <>
      {rooms.map(({ label, outline, position }, index) => {
        const at = toScreen(view, position);
        return (
          <g key={label}>
            <path
              class={label === chosen ? "chosen" : "room suggested"}
              style={{ "--tint": index }}
              d={outlinePath(view, outline)}
            />
            <g class="stop-mark" transform={`translate(${at.x} ${at.y})`}>
              <circle r="9" />
              <text>{index + 1}</text>
            </g>
          </g>
        );
      })}
    </>
  );
}

export function RoomsView({ grid }: { grid: OccupancyGrid }): VNode {
  const [plan, setPlan] = useState<RoomPlan>(() => roomPlanOf(grid));
  const [names, setNames] = useState<Record<number, string>>({});
  const [change, setChange] = useState<Change>();
  const { problem, run } = useAction();
  const rooms = useMemo(
    () => roomsOf(plan).filter(({ position }) => roomsAround(draft.value.document, position).length === 0),
    [plan],
  );
  const named = rooms.filter(({ label }) => names[label]?.trim());
  const tap = (at: Point): Promise<void> =>
    run(async () => {
      if (!change) return;
      if (change.is === "split" && !change.from) return setChange({ ...change, from: at });
      const other = rooms.find(({ outline, label }) => label !== change.label && encloses(outline, at));
      const next = change.from
        ? split(plan, change.label, [change.from, at])
        : other && merged(plan, change.label, other.label);
      setChange(undefined);
      if (!next) throw new Error("Tap another room, which it opens into.");
      setPlan(next);
    });
  const close = (): void => {
    isSuggesting.value = false;
  };
  const add = (): Promise<void> =>
    run(async () => {
      for (const { label, outline, position } of named) {
        const name = String(names[label]).trim();
        session.edit({
          op: "add-room",
          name,
          outline: outline.map(toMillimetres),
          position: toMillimetres(position),
        });
      }
      close();
    });
  return (
    <div class="split">
      <FloorPlan
        grid={grid}
        extent={useMemo(() => knownCorners(grid), [grid])}
        tool={{ tap }}
        hint={hintFor(change)}
        draw={(view) => (
          <>
            <Suggested view={view} rooms={rooms} chosen={change?.label} />
            <Corners view={view} points={change?.from ? [change.from] : []} />
          </>
        )}
      />
      <div class="side">
        <Sheet label="Suggested rooms">
          <Card title="Name the rooms">
            <p class="quiet">
              {rooms.length > 0
                ? "They were cut at the doors. One with no name is left out."
                : "It found no room that the map lacks."}
            </p>
            {rooms.map(({ label, areaM2 }, index) => (
              <div key={label} class="row suggestion">
                <Field label={`Room ${index + 1}, ${Math.round(areaM2)} m²`}>
                  <input
                    maxLength={200}
                    value={names[label] ?? ""}
                    onInput={(event) => setNames({ ...names, [label]: event.currentTarget.value })}
                  />
                </Field>
                <button
                  type="button"
                  aria-label={`Merge room ${index + 1}`}
                  onClick={() => setChange({ is: "merge", label })}
                >
                  Merge
                </button>
                <button
                  type="button"
                  aria-label={`Split room ${index + 1}`}
                  onClick={() => setChange({ is: "split", label })}
                >
                  Split
                </button>
              </div>
            ))}
          </Card>
        </Sheet>
        <div class="foot stack">
          <Problem text={problem} />
          <div class="actions">
            <button type="button" class="primary" disabled={named.length === 0} onClick={add}>
              Add the named rooms
            </button>
            <button type="button" onClick={close}>
              Cancel
            </button>
          </div>
        </div>
      </div>
    </div>
  );
}
