import { computed, effect, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import type { MapView } from "../../api/operations/map.ts";
import { CELL, type OccupancyGrid } from "../../core/world/grid.ts";
import { type Places, placeLabel, placesOf } from "../../core/world/places.ts";
import type { GridView } from "../../site/maps/upload.ts";
import { canvasOf, messageOf } from "../parts/helpers.ts";
import { call, send } from "./http.ts";
import { isLive, mapId } from "./live.ts";

const RETRY_MS = 2000;
/** Between the greys of a wall, of the unknown and of the floor. */
const GREY = { wallBelow: 100, floorAbove: 230 };

export type SiteMap = MapView & { grid: OccupancyGrid | undefined };

export const siteMap: Signal<SiteMap | undefined> = signal();
export const mapProblem: Signal<string | undefined> = signal();
export const places: ReadonlySignal<Places> = computed(() =>
  placesOf(siteMap.value?.document ?? { rooms: [], objects: [] }),
);

export function labelOf(placeId: string): string {
  return placeLabel(places.value, placeId);
}

export async function decodeGrid(frame: Omit<OccupancyGrid, "cells">, png: Blob): Promise<OccupancyGrid> {
  const { columns, rows, cellM, origin } = frame;
  const picture = await createImageBitmap(png);
  const cells = new Uint8Array(columns * rows);
  // In bands, since a phone refuses a canvas as large as a warehouse.
  const bandRows = Math.min(rows, 512);
  const context = canvasOf(columns, bandRows);
  for (let top = 0; top < rows; top += bandRows) {
    context.drawImage(picture, 0, -top);
    const { data } = context.getImageData(0, 0, columns, Math.min(bandRows, rows - top));
    for (let pixel = 0; pixel < data.length / 4; pixel++) {
      const [grey, row] = [data[4 * pixel] as number, rows - 1 - top - Math.floor(pixel / columns)];
      cells[row * columns + (pixel % columns)] =
        grey < GREY.wallBelow ? CELL.occupied : grey > GREY.floorAbove ? CELL.free : CELL.unknown;
    }
  }
  picture.close();
  return { columns, rows, cellM, origin, cells };
}

export function decodeGridView(view: GridView): Promise<OccupancyGrid> {
  return decodeGrid(
    view,
    new Blob([Uint8Array.from(atob(view.png), (character) => character.charCodeAt(0))]),
  );
}

export async function withGrid(map: MapView): Promise<SiteMap> {
  const png = map.floorPlan && (await (await send("GET", "map/floor-plan")).blob());
  return { ...map, grid: map.floorPlan && png ? await decodeGrid(map.floorPlan, png) : undefined };
}

export function keepMapFresh(): void {
  let loadedFor: string | undefined;
  effect(() => {
    const wanted = mapId.value;
    if (!isLive.value || wanted === loadedFor) return;
    let isWanted = true;
    const load = async (): Promise<void> => {
      try {
        const map = await withGrid(await call("GET /map", {}));
        if (isWanted) [loadedFor, siteMap.value, mapProblem.value] = [wanted, map, undefined];
      } catch (error) {
        if (!isWanted) return;
        mapProblem.value = messageOf(error);
        setTimeout(() => isWanted && load(), RETRY_MS);
      }
    };
    void load();
    return () => {
      isWanted = false;
    };
  });
}
