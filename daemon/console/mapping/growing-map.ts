import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import type { Routes } from "../../api/operations/table.ts";
import type { Point } from "../../core/geometry/geometry.ts";
import type { Mark, PlanChanges } from "../../core/messages/mapping.ts";
import type { OccupancyGrid } from "../../core/world/grid.ts";
import { call } from "../link/http.ts";
import { decodeGridView } from "../link/site-map.ts";
import { messageOf } from "../parts/helpers.ts";

const POLL_MS = 1000;

export interface Shown {
  grid: OccupancyGrid;
  floorM2: number;
  marks: Mark[];
  route?: Point[];
  changes?: PlanChanges | null;
}

type Drawing = NonNullable<Routes["GET /mapping"]["reply"]["drawing"]>;

export async function shownOf<Given extends Drawing>({ floorPlan, ...rest }: Given): Promise<Shown> {
  return { ...rest, grid: await decodeGridView(floorPlan) };
}

/** The map so far, fetched again and again while one is being made. */
export function useGrowingMap(isOpen: boolean): { shown?: Shown; problem?: string } {
  const state = useSignal<{ shown?: Shown; problem?: string }>({});
  useEffect(() => {
    let isWanted = isOpen;
    const poll = async (): Promise<void> => {
      if (!isWanted) return;
      try {
        const { drawing, route, problem } = await call("GET /mapping", {});
        const shown = drawing ? { ...(await shownOf(drawing)), route } : state.value.shown;
        if (isWanted) state.value = { shown, problem: problem ?? undefined };
      } catch (error) {
        state.value = { ...state.value, problem: messageOf(error) };
      }
      setTimeout(poll, POLL_MS);
    };
    void poll();
    return () => {
      isWanted = false;
    };
  }, [isOpen]);
  return isOpen ? state.value : {};
}
