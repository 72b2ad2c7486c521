// This page's draft of the daemon's map. It outlives the editor's view.
import { computed, effect, type ReadonlySignal, signal } from "@preact/signals";
import type { MapView } from "../../api/operations/map.ts";
import { call, HttpFailure } from "../link/http.ts";
import { status } from "../link/live.ts";
import { siteMap, withGrid } from "../link/site-map.ts";
import { type Draft, DraftSession, type MapStore, type SavedMap } from "./draft-session.ts";
import { uploadOf } from "./uploads.ts";

const CONFLICT = 409;

/** Only the answer to a save has the warnings that the save itself gave rise to. */
const lastSaved = signal<MapView>();

async function shown(map: MapView): Promise<SavedMap> {
  siteMap.value = await withGrid(map);
  return siteMap.value;
}

async function save(
  { document, renamed, floorPlan }: Draft,
  baseMapId: string,
): ReturnType<MapStore["save"]> {
  try {
    const { map } = await call("PUT /map", {
      baseMapId,
      edits: [{ op: "replace", document, renamed }],
      floorPlan: floorPlan && (floorPlan.upload ?? (await uploadOf(floorPlan.grid))),
    });
    lastSaved.value = map;
    return await shown(map);
  } catch (error) {
    if (error instanceof HttpFailure && error.status === CONFLICT) return { conflict: error.message };
    throw error;
  }
}

async function load(staleId: string): Promise<SavedMap> {
  const map = await call("GET /map", {});
  if (map.id !== staleId) return shown(map);
  // The file may have been edited by hand, and the daemon not told.
  await call("POST /reload", {});
  return shown(await call("GET /map", {}));
}

export const session: DraftSession = new DraftSession({ save, load });
export const draft: DraftSession["draft"] = session.draft;
export const draftGrid: DraftSession["grid"] = session.grid;
export const warnings: ReadonlySignal<string[]> = computed(() => {
  if (session.isChanged.value) return draft.value.floorPlan?.warnings ?? [];
  // The status has them as they are now, since the places are checked some time after a map is read.
  const isOwnSave = lastSaved.value?.id === siteMap.value?.id;
  return (isOwnSave ? lastSaved.value?.warnings : status.value?.mapWarnings) ?? [];
});

effect(() => {
  if (siteMap.value) session.moveOnto(siteMap.value);
});
