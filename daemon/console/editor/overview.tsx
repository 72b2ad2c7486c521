// What the editor shows while nothing is selected.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { hasLidar } from "../link/live.ts";
import { Problem, useAction } from "../parts/action.tsx";
import { Card, Field } from "../parts/fields.tsx";
import { Icon } from "../parts/icon.tsx";
import { MappingLink } from "../parts/mapping-link.tsx";
import { SteadyButton } from "../parts/steady-button.tsx";
import { counted } from "../parts/wording.ts";
import { draft, draftGrid, session } from "./draft.ts";
import { KIND_NAMES } from "./items.ts";
import { picture } from "./picture-view.tsx";
import { isSuggesting } from "./rooms-view.tsx";
import { items, select } from "./tools.ts";
import { readPicture, readRosMap } from "./uploads.ts";

const MOST_LISTED = 60;

/** Empties the input, so that the same file can be chosen again after it is mended. */
function takeFiles(input: HTMLInputElement): File[] {
  const files = Array.from(input.files ?? []);
  input.value = "";
  return files;
}

function suggestRooms(): void {
  isSuggesting.value = true;
}

export function FloorPlanCard(): VNode {
  const { busy, problem, run } = useAction();
  const [grid, { rooms, objects, walls = [], zones = [] }] = [draftGrid.value, draft.value.document];
  const takeRosMap = async (files: File[]): Promise<void> => {
    if (files.length > 0)
      await run(async () => {
        const floorPlan = await readRosMap(files);
        session.change({ floorPlan });
      });
  };
  const takePicture = ([file]: File[]): Promise<void> =>
    run(async () => {
      picture.value = file && (await readPicture(file));
    });
  const size = grid && [grid.columns, grid.rows].map((cells) => (cells * grid.cellM).toFixed(1)).join(" by ");
  return (
    <Card title="Floor plan">
      <p class="quiet" role="status">
        {busy ? "Reading it…" : size ? `It covers ${size} m.` : "Upload one, or draw the walls yourself."}
      </p>
      <div class="actions">
        {hasLidar.value && (
          <MappingLink>{grid ? "Map it again with the lidar" : "Make one with the lidar"}</MappingLink>
        )}
        {grid && (
          <button type="button" onClick={suggestRooms}>
            Suggest rooms
          </button>
        )}
      </div>
      <Field label="A ROS map: choose its .yaml and its picture together">
        <input type="file" multiple onChange={(event) => takeRosMap(takeFiles(event.currentTarget))} />
      </Field>
      <Field label="Or any picture of a floor plan">
        <input
          type="file"
          accept="image/*"
          onChange={(event) => takePicture(takeFiles(event.currentTarget))}
        />
      </Field>
      <Problem text={problem} />
      <div class="actions">
        {grid && (
          <SteadyButton class="destructive" onClick={() => session.change({ floorPlan: null })}>
            Remove the floor plan
          </SteadyButton>
        )}
        {[rooms, objects, walls, zones].some((list) => list.length > 0) && (
          <SteadyButton
            class="destructive"
            onClick={() => session.change({ document: { rooms: [], objects: [] } })}
          >
            Clear all that is drawn
          </SteadyButton>
        )}
      </div>
    </Card>
  );
}

export function ItemList(): VNode | null {
  const [words, setWords] = useState("");
  const found = items.value.filter(({ name }) => name.toLowerCase().includes(words.trim().toLowerCase()));
  if (items.value.length === 0) return null;
  return (
    <Card title="On the map">
      <input
        type="search"
        aria-label="Find by name"
        placeholder="Find by name"
        onInput={(event) => setWords(event.currentTarget.value)}
      />
      <ul class="bare">
        {found.slice(0, MOST_LISTED).map((item) => (
          <li key={`${item.among} ${item.id}`}>
            <button type="button" class="item" onClick={() => select(item)}>
              <Icon name={item.kind} />
              <span class="grow">{item.name}</span> <span class="quiet">{KIND_NAMES[item.kind]}</span>
            </button>
          </li>
        ))}
      </ul>
      {found.length > MOST_LISTED && <p class="quiet">And {counted(found.length - MOST_LISTED, "other")}.</p>}
    </Card>
  );
}
