import { existsSync, realpathSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { z } from "zod";
import {
  type MapEdit,
  type MapEditInput,
  mapEditSchema,
  type Renaming,
} from "../../core/world/edit-schema.ts";
import { applyEdit, EditError } from "../../core/world/edits.ts";
import { type MapLayers, mapSchema } from "../../core/world/map-schema.ts";
import { InputError, messageOf, validate } from "../../platform/input-error.ts";
import { parseJson } from "../../platform/json-text.ts";
import { asOwnerOf, backupOf, replaceFile, writeWhole } from "../../platform/replace-file.ts";
import { readTextFile } from "../../platform/text-file.ts";
import { type LoadedMap, prepareMap } from "../map-file.ts";
import { readDocument } from "./map-document.ts";
import { withDocument, withKeys, withNestedAtTop } from "./map-text.ts";
import { filesOf, pruneUploads, type Upload, uploadSchema } from "./upload.ts";

const MOST_EDITS = 100;
const ATTEMPTS = 20;
const PAUSE_MS = 10;
const NO_MASKS: MapLayers = { keepout_mask: undefined, speed_mask: undefined, speed_mask_scale: undefined };

/** The file no longer holds the map that an edit was made on. */
export class StaleMapError extends InputError {}

/** What a client may ask for. It names no path. */
export const mapChangeSchema = z.strictObject({
  edits: z.array(mapEditSchema).max(MOST_EDITS).default([]),
  /** Refuses the change if the file no longer holds this map. */
  baseMapId: z.string().optional(),
  /** Null removes the floor plan, and its masks. */
  floorPlan: uploadSchema.nullable().optional(),
});

export interface MapChange {
  edits?: MapEditInput[];
  baseMapId?: string;
  floorPlan?: Upload | null;
}

export interface EditOptions {
  /** Paths to set, relative to the map. */
  layers?: MapLayers;
  /** The places that are marked unavailable. The mark goes by id, so a new id would open one. */
  closedIds?: string[];
  /** Sees the edited map before anything is written, and throws to refuse it. */
  accept?(map: LoadedMap): void;
}

export interface EditResult {
  map: LoadedMap;
  /** For each edit, the id that the edited thing now has. */
  ids: (string | undefined)[];
  /** The old file's copy. There is none if nothing changed. */
  backup: string | undefined;
}

function renamingsOf(edit: MapEdit, newId: string | undefined): Renaming[] {
  if (edit.op === "rename") return [{ among: edit.among, from: edit.id, to: newId ?? edit.id }];
  return edit.op === "replace" ? (edit.renamed ?? []) : [];
}

function checkStaysClosed(renamed: Renaming[], closedIds: string[] = []): void {
  const opened = renamed.find(
    ({ among, from, to }) => among === "places" && from !== to && closedIds.includes(from),
  );
  if (!opened) return;
  throw new InputError(
    `"${opened.from}" is marked unavailable, and a new id would lose that. Keep its id (--keep-id).`,
  );
}

/** Masks are painted for one floor plan. */
function maskWarnings(before: MapLayers, changes: MapLayers = {}): string[] {
  if (!("floor_plan" in changes) || changes.floor_plan === before.floor_plan) return [];
  return (["keepout_mask", "speed_mask"] as const).flatMap((key) => {
    if (before[key] === undefined || changes[key] !== undefined) return [];
    return key in changes
      ? `the ${key} went with the floor plan, so its zones no longer hold`
      : `the ${key} was made for the old floor plan: check that it lines up with the new one`;
  });
}

function withEdit(text: string, edit: MapEdit, source: string): { text: string; id: string | undefined } {
  const { layers: _paths, ...before } = validate(mapSchema, parseJson(text, source), source);
  try {
    const { map, id } = applyEdit(before, edit);
    // Text is matched to items by id, so a repeated one must be caught while it can still be seen.
    validate(mapSchema, map, "The edited map");
    return {
      id,
      text: withDocument(text, before, map, renamingsOf(edit, id)),
    };
  } catch (error) {
    throw error instanceof EditError ? new InputError(error.message) : error;
  }
}

function writing<Result>(file: string, write: () => Result): Result {
  try {
    return asOwnerOf(dirname(file), write);
  } catch (error) {
    throw new Error(`Cannot save ${file}, so the map is unchanged: ${messageOf(error)}.`);
  }
}

/** Undefined if another writer came first. */
function attempt(
  file: string,
  edits: MapEdit[],
  baseMapId: string | undefined,
  options: EditOptions,
): EditResult | undefined {
  const original = readTextFile(file);
  const load = (text: string, source: string): LoadedMap =>
    prepareMap(parseJson(text, source), source, dirname(file));
  if (baseMapId !== undefined && load(original, file).id !== baseMapId) {
    throw new StaleMapError("The map has changed since this edit began. Load it again, and redo the edit.");
  }
  const { paths: layers, nested } = readDocument(parseJson(original, file), file);
  let text = edits.length > 0 ? withNestedAtTop(original, nested) : original;
  const ids = edits.map((edit) => {
    const edited = withEdit(text, edit, file);
    checkStaysClosed(renamingsOf(edit, edited.id), options.closedIds);
    text = edited.text;
    return edited.id;
  });
  if (options.layers) text = withKeys(text, { ...options.layers });
  const loaded = load(text, "The edited map");
  const map = { ...loaded, warnings: [...loaded.warnings, ...maskWarnings(layers, options.layers)] };
  options.accept?.(map);
  if (text === original) return { map, ids, backup: undefined };
  const target = realpathSync(file);
  const isSaved = writing(file, () => replaceFile(target, text, () => readTextFile(file) === original));
  if (!isSaved) return undefined;
  asOwnerOf(dirname(file), () => pruneUploads(file, target));
  return { map, ids, backup: backupOf(target) };
}

/** Makes the whole change or none of it. Edits that race with another writer are made again on its result. */
export function editMap(file: string, change: MapChange, options: EditOptions = {}): EditResult {
  const { edits, baseMapId, floorPlan } = validate(mapChangeSchema, change, "The edit");
  const uploaded = floorPlan ? filesOf(floorPlan, file) : [];
  const layers =
    floorPlan === undefined
      ? options.layers
      : { ...options.layers, ...(floorPlan === null && NO_MASKS), floor_plan: uploaded.at(-1)?.[0] };
  const fresh = uploaded
    .map(([name, content]) => ({ path: join(dirname(file), name), content }))
    .filter(({ path }) => !existsSync(path));
  try {
    for (const { path, content } of fresh) writing(path, () => writeWhole(path, content, file));
    for (let count = 0; count < ATTEMPTS; count++) {
      const result = attempt(file, edits, baseMapId, { ...options, layers });
      if (result) return result;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, PAUSE_MS);
    }
    throw new Error(`Something else is writing ${file}. Try again in ten seconds.`);
  } catch (error) {
    for (const { path } of fresh) asOwnerOf(dirname(file), () => rmSync(path, { force: true }));
    throw error;
  }
}
