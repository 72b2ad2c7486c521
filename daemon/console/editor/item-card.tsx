import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Point } from "../../core/geometry/geometry.ts";
import type { MapObject, MapRoom } from "../../core/world/map-schema.ts";
import { isPoseKnown, status } from "../link/live.ts";
import { Problem, useAction } from "../parts/action.tsx";
import { Card, Field, NumberField } from "../parts/fields.tsx";
import { SteadyButton } from "../parts/steady-button.tsx";
import { capitalised } from "../parts/wording.ts";
import { draft, session } from "./draft.ts";
import { type Item, KIND_NAMES, withFields } from "./items.ts";
import { isTyping } from "./sketch.ts";
import { select } from "./tools.ts";

function set<Part extends Item["part"]>(part: Part, fields: Partial<Part>): void {
  session.change({ document: withFields(draft.value.document, part, fields) });
}

interface TextFieldProps {
  label: string;
  value: string;
  onChange(value: string): void;
}

/** Changes the map when the person has finished typing, so that a word is one step to undo. */
function TextField({ label, value, onChange }: TextFieldProps): VNode {
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    if (input.current) input.current.value = value;
  }, [value]);
  return (
    <Field label={label}>
      <input
        ref={input}
        autocomplete="off"
        onChange={(event) => onChange(event.currentTarget.value.trim())}
      />
    </Field>
  );
}

function ObjectFields({ object: { id, position } }: { object: MapObject }): VNode {
  const { rooms } = draft.value.document;
  const move = (to: Point, roomId?: string): unknown =>
    session.edit({ op: "move", id, position: to, roomId });
  return (
    <>
      {rooms.length > 0 && (
        <Field label="Room">
          <select
            value={rooms.find((room) => room.objects.includes(id))?.id ?? ""}
            onChange={(event) => move(position, event.currentTarget.value)}
          >
            <option value="" disabled>
              None
            </option>
            {rooms.map((room) => (
              <option key={room.id} value={room.id}>
                {room.type}
              </option>
            ))}
          </select>
        </Field>
      )}
      <div class="row">
        <NumberField label="x in metres" value={position.x} onChange={(x) => move({ ...position, x })} />
        <NumberField label="y in metres" value={position.y} onChange={(y) => move({ ...position, y })} />
      </div>
    </>
  );
}

function StopPose({ place }: { place: MapObject | MapRoom }): VNode | null {
  if (place.stop_pose) {
    return (
      <button type="button" onClick={() => set(place, { stop_pose: undefined })}>
        Forget the exact pose to stop in
      </button>
    );
  }
  const stopHere = (): void => set(place, { stop_pose: status.peek()?.pose });
  return isPoseKnown.value ? (
    <button type="button" onClick={stopHere}>
      Stop exactly as the robot stands now
    </button>
  ) : null;
}

function KindFields({ item: { part } }: { item: Item }): VNode | null {
  if ("aliases" in part) {
    const setAliases = (text: string): void =>
      set(part, { aliases: text.split(",").flatMap((alias) => alias.trim() || []) });
    return (
      <>
        <TextField
          label="Other names, with commas between"
          value={part.aliases.join(", ")}
          onChange={setAliases}
        />
        {"properties" in part && <ObjectFields object={part} />}
        {"outline" in part && part.outline && (
          <label class="tick">
            <input
              type="checkbox"
              checked={part.private ?? false}
              onChange={(event) => set(part, { private: event.currentTarget.checked || undefined })}
            />
            Private: never crossed, and served at its door
          </label>
        )}
        <StopPose place={part} />
      </>
    );
  }
  if ("points" in part) {
    return (
      <>
        <NumberField
          label="Thickness in metres"
          value={part.thickness_m}
          min={0.01}
          max={2}
          onChange={(thickness_m) => set(part, { thickness_m })}
        />
        <label class="tick">
          <input
            type="checkbox"
            checked={part.glass ?? false}
            onChange={(event) => set(part, { glass: event.currentTarget.checked || undefined })}
          />
          Glass, which a lidar cannot see
        </label>
      </>
    );
  }
  return part.kind === "speed" ? (
    <NumberField
      label="Top speed in metres a second"
      value={part.max_speed_mps}
      min={0.02}
      onChange={(max_speed_mps) => set(part, { max_speed_mps })}
    />
  ) : null;
}

function watchTyping(): () => void {
  const note = (event?: Event): void => {
    isTyping.value = event?.type === "input";
  };
  const types = ["input", "change", "focusout"];
  for (const type of types) addEventListener(type, note);
  return () => {
    for (const type of types) removeEventListener(type, note);
    note();
  };
}

export function ItemCard({ item }: { item: Item }): VNode {
  const { among, id, kind, name, points } = item;
  const { problem, run } = useAction();
  useLayoutEffect(watchTyping, []);
  const rename = (newName: string): Promise<void> =>
    run(async () => {
      if (newName === "") throw new Error("It needs a name.");
      // Tokens, trips, closed places and the policy know a place by its id.
      select({ among, id: session.edit({ op: "rename", among, id, name: newName, keepId: true }) ?? id });
    });
  return (
    <Card title={capitalised(KIND_NAMES[kind])} tone="choice">
      <TextField label="Name" value={name} onChange={rename} />
      <Problem text={problem} />
      <KindFields item={item} />
      <p class="quiet">
        {points.length > 1 ? "Drag a corner to move it." : "Drag it on the map to move it."}
        {among === "places" && ` Its id is ${id}, whatever it is called.`}
      </p>
      <div class="actions">
        <button type="button" onClick={() => select(undefined)}>
          Close
        </button>
        <SteadyButton class="destructive" onClick={() => session.edit({ op: "remove", among, id })}>
          Remove
        </SteadyButton>
      </div>
    </Card>
  );
}
