// A map that grows on the screen while the robot explores, or is driven round.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Point } from "../../core/geometry/geometry.ts";
import type { Mark } from "../../core/messages/mapping.ts";
import type { Status } from "../../core/messages/status.ts";
import type { SemanticMap } from "../../core/world/map-schema.ts";
import { arm, arming } from "../drive/arming.ts";
import { PausedCard } from "../drive/trips.tsx";
import { Corners } from "../editor/corners.tsx";
import { toMillimetres } from "../editor/sketch.ts";
import { call } from "../link/http.ts";
import { status } from "../link/live.ts";
import { siteMap } from "../link/site-map.ts";
import { Problem } from "../parts/action.tsx";
import { Card, Sheet } from "../parts/fields.tsx";
import { SteadyButton } from "../parts/steady-button.tsx";
import { sentence } from "../parts/wording.ts";
import { FloorPlan } from "../plan/floor-plan.tsx";
import { MapLayer, PlacesLayer, useExtent } from "../plan/map-layer.tsx";
import { LiveRobot } from "../plan/robot-layer.tsx";
import { dotsPath, linePath, type View } from "../plan/view.ts";
import { DrivePad } from "./drive-pad.tsx";
import { type Shown, shownOf, useGrowingMap } from "./growing-map.ts";
import { BeginCard, ExploreCard, FinishCard, MarksCard, ReviewCard, zoneThrough } from "./mapping-cards.tsx";

const NO_MAP: SemanticMap = { rooms: [], objects: [] };

function withMarks(map: SemanticMap, marks: Mark[]): SemanticMap {
  const objects = marks
    .filter(({ kind }) => kind === "place")
    .map(({ name, points }) => ({
      id: `mark ${name}`,
      type: name,
      position: points[0] as Point,
      properties: [],
      aliases: [],
    }));
  const zones = marks.flatMap(({ name, kind, points }) =>
    kind === "keepout" ? { id: name, kind, outline: points } : [],
  );
  return { ...map, objects: [...map.objects, ...objects], zones: [...(map.zones ?? []), ...zones] };
}

function ArmCard({ now: { stop, poseTrusted, lidar, mapping } }: { now: Status }): VNode {
  const { document } = siteMap.value ?? { document: NO_MAP };
  // With nothing on the map, any frame will do.
  const isBlank =
    lidar?.state === "watching" && !mapping && document.rooms.length + document.objects.length === 0;
  return (
    <Card title={stop ? "The robot has stopped" : "The robot is not armed"} tone={stop ? "alarm" : undefined}>
      {stop && <p>{sentence(stop.detail)}</p>}
      <div class="actions next">
        <SteadyButton
          class="primary"
          disabled={arming.value.busy}
          onClick={() => arm(isBlank && !poseTrusted ? { x: 0, y: 0, heading: 0 } : undefined)}
        >
          Arm the robot
        </SteadyButton>
      </div>
      <Problem text={arming.value.problem} />
      <p class="quiet">
        If it cannot tell where it is, place it on the <a href="#/">Robot page</a>.
      </p>
    </Card>
  );
}

export function MappingView(): VNode {
  const now = status.value;
  const { mapping = null } = now ?? {};
  const growing = useGrowingMap(mapping !== null);
  const [review, setReview] = useState<Shown>();
  const [taps, setTaps] = useState<Point[]>([]);
  const shown = (mapping && review) ?? growing.shown;
  const grid = mapping ? shown?.grid : siteMap.value?.grid;
  const saved = siteMap.value?.document ?? NO_MAP;
  const document = withMarks(saved, shown?.marks ?? []);
  const extent = useExtent(saved, grid);
  const isArmed = now !== undefined && now.state !== "disarmed";
  const isExploring = mapping?.exploration?.outcome === "under-way";
  const leftOut = isExploring ? [] : (mapping?.exploration?.leftOut ?? []).map(({ at }) => at);
  const draw = (view: View): VNode => (
    <>
      <MapLayer document={document} view={view} />
      <PlacesLayer document={document} view={view} />
      <path class="route" d={linePath(view, shown?.route ?? [])} />
      <path class="gone" d={dotsPath(view, shown?.changes?.gone ?? [])} />
      <path class="appeared" d={dotsPath(view, shown?.changes?.appeared ?? [])} />
      <path class="left-out" d={dotsPath(view, leftOut)} />
      <LiveRobot view={view} />
      <Corners view={view} points={zoneThrough(taps)} closed />
    </>
  );
  const isSeen = mapping?.exploration?.outcome === "completed";
  const finish = mapping && !isExploring && (
    <FinishCard review={async () => setReview(await shownOf(await call("GET /mapping/review", {})))} />
  );
  const cards = (live: Status): VNode => (
    <>
      <Problem text={growing.problem} />
      {!isArmed && <ArmCard now={live} />}
      {isArmed && live.pausedBy && <PausedCard by={live.pausedBy} />}
      {isSeen && finish}
      {isArmed && !mapping?.isRecording && <BeginCard isOpen={mapping !== null} />}
      {(mapping?.isRecording || mapping?.exploration) && (
        <ExploreCard last={mapping.exploration} mayStart={mapping.isRecording} />
      )}
      {!isSeen && finish}
      {shown && <MarksCard marks={shown.marks} taps={taps} clear={() => setTaps([])} />}
    </>
  );
  const isReviewing = mapping !== null && review !== undefined;
  return (
    <div class="split">
      <FloorPlan
        grid={grid}
        extent={now?.poseTrusted ? [...extent, now.pose] : extent}
        // It follows the growing map, but not from under a finger.
        fitKey={taps.length === 0 && `${grid?.columns} ${grid?.rows}`}
        keepsView
        tool={{ tap: (at) => shown && !isReviewing && setTaps([...taps, toMillimetres(at)]) }}
        hint={now ? undefined : "Not live"}
        draw={draw}
      />
      <div class="side">
        <Sheet label="Making a map" topKey={[isArmed, isReviewing, mapping?.isRecording, isExploring].join()}>
          {isReviewing ? <ReviewCard review={review} back={() => setReview(undefined)} /> : now && cards(now)}
        </Sheet>
        {mapping?.isRecording && isArmed && !isExploring && !isReviewing && <DrivePad />}
      </div>
    </div>
  );
}
