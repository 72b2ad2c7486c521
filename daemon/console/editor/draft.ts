// The map as it is being edited. It outlives the editor's view, and changes nothing until it is saved.
import { computed, effect, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import type { MapView } from "../../api/operations/map.ts";
import type { MapEdit, Renaming } from "../../core/world/edit-schema.ts";
import { applyEdit } from "../../core/world/edits.ts";
import type { OccupancyGrid } from "../../core/world/grid.ts";
import type { SemanticMap } from "../../core/world/map-schema.ts";
import type { Upload } from "../../site/maps/upload.ts";
import { call } from "../link/http.ts";
import { siteMap, withGrid } from "../link/site-map.ts";
import { merge, notYetSaved, withRenaming } from "./merge.ts";
import { uploadOf } from "./uploads.ts";

const MOST_STEPS = 200;
/** Each step of the eraser keeps a floor plan of its own. */
const MOST_KEPT_CELLS = 200_000_000;

export interface Draft {
  document: SemanticMap;
  /** Saved with the document, so that a renamed item keeps its comments and unknown keys in the file. */
  renamed?: Renaming[];
  /** Absent keeps the saved floor plan, and null removes it. `upload` is the files, while they are unaltered. */
  floorPlan?: { grid: OccupancyGrid; upload?: Upload; warnings?: string[] } | null;
}

/** The first step is the saved map that the edits began from. */
const history = signal<{ steps: Draft[]; at: number; base: SemanticMap }>();

export const draft: ReadonlySignal<Draft> = computed(
  () =>
    history.value?.steps[history.value.at] ?? {
      document: siteMap.value?.document ?? { rooms: [], objects: [] },
    },
);
export const draftGrid: ReadonlySignal<OccupancyGrid | undefined> = computed(() =>
  draft.value.floorPlan === undefined ? siteMap.value?.grid : draft.value.floorPlan?.grid,
);
export const isChanged: ReadonlySignal<boolean> = computed(() => (history.value?.at ?? 0) > 0);
export const canRedo: ReadonlySignal<boolean> = computed(
  () => history.value !== undefined && history.value.at < history.value.steps.length - 1,
);
export const wasSaved: Signal<boolean> = signal(false);

/** Only the answer to a save says which places are out of the robot's reach. */
const lastSaved = signal<MapView>();
export const warnings: ReadonlySignal<string[]> = computed(() => {
  const saved = lastSaved.value?.id === siteMap.value?.id ? lastSaved.value : siteMap.value;
  return (isChanged.value ? draft.value.floorPlan : saved)?.warnings ?? [];
});

/** With `amend`, it takes the place of the last step, so that a whole drag is undone at once. */
export function change(changes: Partial<Draft>, amend = false): void {
  const { steps, at, base } = history.value ?? { steps: [draft.value], at: 0, base: draft.value.document };
  const next = [...steps.slice(0, amend && at > 0 ? at : at + 1), { ...draft.value, ...changes }];
  const cells = (): number =>
    [...new Set(next.map((step) => step.floorPlan?.grid))].reduce(
      (sum, grid) => sum + (grid?.cells.length ?? 0),
      0,
    );
  while (next.length > MOST_STEPS || cells() > MOST_KEPT_CELLS) next.splice(1, 1);
  history.value = { steps: next, at: next.length - 1, base };
  wasSaved.value = false;
}

/** Gives the id that the edited thing now has. */
export function edit(mapEdit: MapEdit): string | undefined {
  const { map, id } = applyEdit(draft.value.document, mapEdit);
  const { renamed = [] } = draft.value;
  const isRenamed = mapEdit.op === "rename" && id !== undefined && id !== mapEdit.id;
  change({
    document: map,
    renamed: isRenamed ? withRenaming(renamed, { among: mapEdit.among, from: mapEdit.id, to: id }) : renamed,
  });
  return id;
}

export function stepBy(count: 1 | -1): void {
  const now = history.value;
  if (now?.steps[now.at + count]) history.value = { ...now, at: now.at + count };
}

/** The steps are kept, so that "redo" brings them back. */
export function discard(): void {
  if (history.value) history.value = { ...history.value, at: 0 };
}

export async function save(): Promise<void> {
  const [{ document, renamed, floorPlan }, baseMapId] = [draft.value, siteMap.value?.id ?? ""];
  const { map } = await call("PUT /map", {
    baseMapId,
    edits: [{ op: "replace", document, renamed }],
    floorPlan: floorPlan && (floorPlan.upload ?? (await uploadOf(floorPlan.grid))),
  });
  lastSaved.value = map;
  siteMap.value = await withGrid(map);
  history.value = undefined;
  wasSaved.value = true;
}

// When someone else saves first, the edits move onto their map, so that neither's work is lost.
effect(() => {
  const [theirs, now] = [siteMap.value?.document, history.peek()];
  if (!theirs || !now || theirs === now.base) return;
  const steps = now.steps.map(({ document, renamed = [], floorPlan }) => ({
    document: merge(now.base, document, theirs, renamed),
    renamed: notYetSaved(renamed, now.base, theirs),
    floorPlan,
  }));
  history.value = { ...now, steps, base: theirs };
});

addEventListener("beforeunload", (event) => {
  if (isChanged.value) event.preventDefault();
});
