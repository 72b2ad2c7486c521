import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { Point } from "../../core/geometry/geometry.ts";
import type { Offer } from "../../core/messages/replies.ts";
import type { Status } from "../../core/messages/status.ts";
import { roomsAround } from "../../core/world/edits.ts";
import { isOperator } from "../link/live.ts";
import { places, type SiteMap } from "../link/site-map.ts";
import { useGrowingMap } from "../mapping/growing-map.ts";
import { FloorPlan } from "../plan/floor-plan.tsx";
import type { Tool } from "../plan/gestures.ts";
import { MapLayer, nearest, PlacesLayer, REACH_PX, useExtent } from "../plan/map-layer.tsx";
import { ahead, LiveRobot, Robot, Scan, StopMarks } from "../plan/robot-layer.tsx";
import { linePath, toScreen, type View } from "../plan/view.ts";
import { arming, candidates, isPlacing, PLACING_TOOL } from "./arming.ts";
import { ChoicePins } from "./choices.tsx";
import { pickedId } from "./conversation.ts";
import { choicesOfArming } from "./disarmed.tsx";
import { choicesOfQuestion } from "./question.tsx";

const POINTER_PX = 36;
const DOT_PX = 5;

interface LivePlanProps {
  map: SiteMap;
  now: Status | undefined;
  offer: Offer | undefined;
}

function pickingTool({ document }: SiteMap): Tool {
  return {
    tap(at, view, labelledId) {
      const dotWithin = (reachPx: number): string | undefined =>
        nearest(document.objects, (object) => object.position, at, view, reachPx)?.id;
      const id = dotWithin(DOT_PX) ?? labelledId ?? dotWithin(REACH_PX) ?? roomsAround(document, at)[0]?.id;
      pickedId.value = id === pickedId.value ? undefined : id;
    },
  };
}

function Picked({ view }: { view: View }): VNode | null {
  const position = places.value.get(pickedId.value ?? "")?.position;
  const at = position && toScreen(view, position);
  return at ? <circle class="chosen" cx={at.x} cy={at.y} r="12" /> : null;
}

/** The robot as the operator is placing it, or the way that it would face at each of the lidar's candidates. */
function Placement({ view }: { view: View }): VNode {
  const { pose } = arming.value;
  const tip: Point = { x: POINTER_PX / view.pxPerM, y: 0 };
  return (
    <>
      {candidates().map((candidate, index) => (
        <path key={index} class="chosen" d={linePath(view, [candidate, ahead(candidate, tip)])} />
      ))}
      {pose && <Scan view={view} from={pose} />}
      {pose && <Robot view={view} pose={pose} placing />}
    </>
  );
}

function Still({ map, view }: { map: SiteMap; view: View }): VNode {
  return useMemo(() => <MapLayer document={map.document} view={view} />, [map, view]);
}

export function LivePlan({ map, now, offer }: LivePlanProps): VNode {
  const { document } = map;
  // The lidar finds the robot on the map so far, so that is what it is placed on.
  const grid = useGrowingMap(isOperator.value && Boolean(now?.mapping)).shown?.grid ?? map.grid;
  const extent = useExtent(document, grid);
  const choices = [...(now?.asking ? choicesOfQuestion(now.asking) : []), ...choicesOfArming()];
  const stressed = [...(now?.asking?.options ?? []), ...(offer?.stops ?? []), ...(now?.trip?.stops ?? [])];
  const points = [...choices.flatMap((choice) => choice.at ?? []), ...(offer?.route ?? [])];
  const placingHint = arming.value.pose ? "Drag the handle to turn it" : "Tap where the robot stands";
  const draw = (view: View): VNode => (
    <>
      <Still map={map} view={view} />
      <PlacesLayer
        document={document}
        view={view}
        stressed={[...stressed.map(({ id }) => id), pickedId.value ?? ""]}
        closed={now?.unavailable}
      />
      {now?.trip && <path class="route" d={linePath(view, now.trip.route)} />}
      {offer && <path class="route proposed" d={linePath(view, offer.route)} />}
      <StopMarks view={view} stops={(offer ?? now?.trip)?.stops ?? []} />
      <Picked view={view} />
      {!arming.value.pose && <LiveRobot view={view} />}
      <Placement view={view} />
    </>
  );
  return (
    <FloorPlan
      grid={grid}
      extent={now?.poseTrusted ? [...extent, now.pose] : extent}
      fitKey={`${map.id} ${grid?.columns}`}
      reveal={{ key: `${now?.asking?.id} ${offer?.id} ${choices.length}`, points }}
      tool={isPlacing.value ? PLACING_TOOL : pickingTool(map)}
      hint={now ? (isPlacing.value ? placingHint : undefined) : "Not live"}
      draw={draw}
      pins={(view) => <ChoicePins choices={choices} view={view} />}
    />
  );
}
