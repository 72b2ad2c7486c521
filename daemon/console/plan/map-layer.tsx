// What stands still on the map: rooms, zones, walls, places and their names.
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { distanceM, type Point } from "../../core/geometry/geometry.ts";
import { knownCorners, type OccupancyGrid } from "../../core/world/grid.ts";
import type { SemanticMap } from "../../core/world/map-schema.ts";
import { type Place, placesOf } from "../../core/world/places.ts";
import { pointsOn } from "../../core/world/walls.ts";
import { siteMap } from "../link/site-map.ts";
import { canvasOf } from "../parts/helpers.ts";
import { isCrowded, type Label, layOutLabels } from "./labels.ts";
import { dotsPath, isOnScreen, linePath, outlinePath, toScreen, type View } from "./view.ts";

/** How far from a thing a finger may land, and still mean it. */
export const REACH_PX: number = 20;

type Spot = Place & { position: Point };

const ruler = canvasOf(1, 1);
const widthsPx = new Map<string, number>();

function widthPx({ text, rank }: Label): number {
  const key = `${rank} ${text}`;
  if (!widthsPx.has(key)) {
    ruler.font = `${rank === "place" ? 400 : 700} 12px ${getComputedStyle(document.body).fontFamily}`;
    widthsPx.set(key, ruler.measureText(text).width);
  }
  return widthsPx.get(key) as number;
}

function spotsOf(document: SemanticMap): Spot[] {
  return [...placesOf(document).values()].filter((place): place is Spot => place.position !== undefined);
}

export function nearest<Item>(
  items: readonly Item[],
  pointOf: (item: Item) => Point,
  at: Point,
  view: View,
  reachPx: number = REACH_PX,
): Item | undefined {
  let best: { item?: Item; gapM: number } = { gapM: reachPx / view.pxPerM };
  for (const item of items) {
    const gapM = distanceM(pointOf(item), at);
    if (gapM < best.gapM) best = { item, gapM };
  }
  return best.item;
}

export function useExtent(document: SemanticMap, grid: OccupancyGrid | undefined): Point[] {
  const corners = useMemo(() => (grid ? knownCorners(grid) : []), [grid]);
  return useMemo(() => [...corners, ...pointsOn(document)], [document, corners]);
}

interface LayerProps {
  document: SemanticMap;
  view: View;
}

function Zones({ document, view }: LayerProps): VNode {
  const { policyZones = [], maskZones = [] } = siteMap.value ?? {};
  const masked = maskZones.map(({ outline, limit }) => ({ outline, kind: limit ? "speed" : "keepout" }));
  const zones = [...(document.zones ?? []), ...policyZones, ...masked];
  return (
    <>
      <pattern
        id="hatching"
        width="10"
        height="10"
        patternUnits="userSpaceOnUse"
        patternTransform="rotate(45)"
      >
        <path class="hatching" d="M5 0v10" />
      </pattern>
      {zones.map((zone, index) => (
        <path key={index} class={zone.kind} d={outlinePath(view, zone.outline)} />
      ))}
    </>
  );
}

export function MapLayer({ document, view }: LayerProps): VNode {
  return (
    <>
      {document.rooms.map(
        ({ id, outline }, index) =>
          outline && (
            <path key={id} class="room" style={{ "--tint": index }} d={outlinePath(view, outline)} />
          ),
      )}
      <Zones document={document} view={view} />
      {document.walls?.map(({ id, points, thickness_m, glass }) => (
        <path
          key={id}
          class={glass ? "wall glass" : "wall"}
          stroke-width={Math.max(1.5, thickness_m * view.pxPerM)}
          d={linePath(view, points)}
        />
      ))}
    </>
  );
}

interface PlacesProps extends LayerProps {
  /** Ids whose names go first where room is short. */
  stressed?: string[];
  closed?: string[];
}

export function PlacesLayer({ document, view, stressed = [], closed = [] }: PlacesProps): VNode {
  const spots = useMemo(() => spotsOf(document), [document]);
  return useMemo(() => {
    const seen = spots.filter((spot) => isOnScreen(view, toScreen(view, spot.position)));
    const outlines = new Map(document.rooms.map(({ id, outline }) => [id, outline]));
    const wanted = seen.map(
      ({ id, type, isRoom, position }): Label => ({
        id,
        rank: stressed.includes(id) ? "stressed" : isRoom ? "room" : "place",
        text: closed.includes(id) ? `${type} (closed)` : type,
        at: toScreen(view, position),
        within: outlines.get(id)?.map((corner) => toScreen(view, corner)),
      }),
    );
    const dots = (isClosed: boolean): string =>
      dotsPath(
        view,
        seen
          .filter((spot) => !spot.isRoom && closed.includes(spot.id) === isClosed)
          .map((spot) => spot.position),
      );
    return (
      <g class={isCrowded(seen.length, view) ? "crowded" : undefined}>
        <path class="places" d={dots(false)} />
        <path class="places closed" d={dots(true)} />
        {layOutLabels(wanted, view, widthPx).map(({ id, text, rank, at }) => (
          <text key={id} data-place={id} data-rank={rank} x={at.x} y={at.y}>
            {text}
          </text>
        ))}
      </g>
    );
  }, [spots, view, stressed.join("\n"), closed.join("\n")]);
}
