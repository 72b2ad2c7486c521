import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { siteMap } from "../link/site-map.ts";
import { type Action, Problem, useAction } from "../parts/action.tsx";
import { Card, Sheet } from "../parts/fields.tsx";
import { Icon, IconButton } from "../parts/icon.tsx";
import { FloorPlan } from "../plan/floor-plan.tsx";
import { MapLayer, PlacesLayer, useExtent } from "../plan/map-layer.tsx";
import { LiveRobot } from "../plan/robot-layer.tsx";
import { Corners } from "./corners.tsx";
import { CorrectionsCard } from "./corrections-card.tsx";
import { draft, draftGrid, session } from "./draft.ts";
import { ItemCard } from "./item-card.tsx";
import { isArea } from "./items.ts";
import { ClashesNote, ContestedPlanCard, WarningsCard } from "./notes.tsx";
import { FloorPlanCard, ItemList } from "./overview.tsx";
import { PictureView, picture } from "./picture-view.tsx";
import { isSuggesting, RoomsView } from "./rooms-view.tsx";
import {
  addSketch,
  chooseTool,
  clearSketch,
  isSketching,
  isUnsaved,
  setCorners,
  sketch,
  sketchedPoints,
  sketchProblem,
  type ToolName,
  toolName,
} from "./sketch.ts";
import { SketchCard } from "./sketch-card.tsx";
import { selected, toolInHand } from "./tools.ts";

const { canRedo, isChanged, wasSaved } = session;

const TOOL_TITLES: Record<ToolName, string> = {
  select: "Select",
  place: "Place",
  room: "Room",
  wall: "Wall",
  keepout: "Keep out",
  speed: "Slow",
  erase: "Erase",
};

function undo(): void {
  if (sketch.value.length > 0) setCorners(sketch.value.slice(0, -1));
  else session.stepBy(-1);
}

function discard(): void {
  clearSketch();
  session.discard();
}

/** With all that is on the screen: a shape that was not added, and a field that is still being typed in. */
async function save(): Promise<void> {
  if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
  if (!isSketching.value || addSketch() !== undefined) await session.save();
}

function undoOnKey(event: KeyboardEvent): void {
  const isTyping = event.target instanceof HTMLInputElement && event.target.value !== "";
  if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z" || isTyping) return;
  event.preventDefault();
  if (event.shiftKey) session.stepBy(1);
  else undo();
}

function DraftPlan(): VNode {
  const [{ document }, grid, item] = [draft.value, draftGrid.value, selected.value];
  const points = item?.points ?? sketchedPoints();
  const closed = item ? isArea(item) : toolName.value !== "wall";
  return (
    <FloorPlan
      grid={grid}
      extent={useExtent(document, grid)}
      fitKey={JSON.stringify([grid?.columns, grid?.rows, grid?.cellM, grid?.origin])}
      reveal={{ key: `${item?.among} ${item?.id}`, points: item?.points ?? [] }}
      tool={toolInHand()}
      draw={(view) => (
        <>
          <MapLayer document={document} view={view} />
          <PlacesLayer document={document} view={view} />
          <LiveRobot view={view} />
          <Corners view={view} points={points} closed={closed} />
        </>
      )}
    />
  );
}

function Toolbar(): VNode {
  const names = (Object.keys(TOOL_TITLES) as ToolName[]).filter(
    (name) => name !== "erase" || draftGrid.value,
  );
  return (
    <div class="toolbar">
      {names.map((name) => (
        <button
          key={name}
          type="button"
          aria-pressed={name === toolName.value}
          onClick={() => chooseTool(name)}
        >
          <Icon name={name} />
          {TOOL_TITLES[name]}
        </button>
      ))}
    </div>
  );
}

function ToolCards(): VNode {
  const name = toolName.value;
  if (name === "erase") {
    return (
      <Card title="Erase">
        <p class="quiet">
          Drag over writing, door swings and anything else on the floor plan that is not really in the way.
          The robot will drive where you erase. Zoom in for a finer eraser.
        </p>
      </Card>
    );
  }
  if (name !== "select") return <SketchCard key={name} kind={name} />;
  if (selected.value) return <ItemCard item={selected.value} />;
  return (
    <>
      <CorrectionsCard />
      <FloorPlanCard />
      <ItemList />
    </>
  );
}

function SaveBar({ saving: { busy, run } }: { saving: Action }): VNode {
  const idle = !isUnsaved.value || busy;
  return (
    <div class="foot row save-bar">
      <IconButton icon="undo" label="Undo" disabled={idle} onClick={undo} />
      <IconButton
        icon="redo"
        label="Redo"
        disabled={!canRedo.value || busy}
        onClick={() => session.stepBy(1)}
      />
      <p class="grow quiet" role="status">
        {busy ? "Saving…" : isUnsaved.value ? "Not saved" : wasSaved.value && "Saved"}
      </p>
      <button type="button" disabled={idle} onClick={discard}>
        Discard
      </button>
      <button
        type="button"
        class="primary"
        disabled={idle || draft.value.isPlanContested}
        onClick={() => run(save)}
      >
        Save
      </button>
    </div>
  );
}

export function EditorView(): VNode {
  const saving = useAction();
  useEffect(() => {
    addEventListener("keydown", undoOnKey);
    return () => removeEventListener("keydown", undoOnKey);
  }, []);
  if (!siteMap.value) return <div class="plan" />;
  if (picture.value) return <PictureView chosen={picture.value} />;
  if (isSuggesting.value && draftGrid.value) return <RoomsView grid={draftGrid.value} />;
  const problem = isChanged.value ? saving.problem : undefined;
  const { isPlanContested, floorPlan } = draft.value;
  const notes = [problem, sketchProblem.value, isPlanContested, ...session.clashes.value];
  const topKey = [
    toolName.value,
    selected.value?.id,
    wasSaved.value,
    floorPlan?.offers?.length,
    ...notes,
  ].join("\n");
  // An edit made during a save would be cleared with the saved ones.
  return (
    <div class="split" inert={saving.busy}>
      <DraftPlan />
      <div class="side">
        <Toolbar />
        <Sheet label="Editing" topKey={topKey}>
          <Problem text={problem && `${problem}\nYour changes are still here.`} />
          <Problem text={sketchProblem.value} />
          <ContestedPlanCard />
          <ClashesNote />
          {(wasSaved.value || (toolName.value === "select" && !selected.value)) && <WarningsCard />}
          <ToolCards />
        </Sheet>
        <SaveBar saving={saving} />
      </div>
    </div>
  );
}
