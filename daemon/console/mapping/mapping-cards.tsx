import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Point } from "../../core/geometry/geometry.ts";
import { changesText, EXPLORING_WARNING, leftOutText } from "../../core/mapping/wording.ts";
import type { ExplorationView, Mark } from "../../core/messages/mapping.ts";
import { isSuggesting } from "../editor/rooms-view.tsx";
import { call } from "../link/http.ts";
import { siteMap } from "../link/site-map.ts";
import { Problem, useAction } from "../parts/action.tsx";
import { Card, Field, Lines } from "../parts/fields.tsx";
import { IconButton } from "../parts/icon.tsx";
import { SteadyButton } from "../parts/steady-button.tsx";
import { explore, unlessRefused } from "./attending.ts";
import type { Shown } from "./growing-map.ts";

export function BeginCard({ isOpen }: { isOpen: boolean }): VNode {
  const { busy, problem, run } = useAction();
  const kept = siteMap.value?.grid ? " Your places, zones and dock stay where they are." : "";
  return (
    <Card title={isOpen ? "The map is not finished" : "Make a map with the lidar"}>
      <p>The robot can explore by itself, or you can drive it round. It takes no trips meanwhile.{kept}</p>
      <div class="actions next">
        <SteadyButton
          class="primary"
          disabled={busy}
          onClick={() => run(() => call("POST /mapping", {}).then(unlessRefused))}
        >
          {isOpen ? "Go on with the map" : "Begin a map"}
        </SteadyButton>
      </div>
      <Problem text={problem} />
    </Card>
  );
}

export function ExploreCard({ last, mayStart }: { last: ExplorationView | null; mayStart: boolean }): VNode {
  const { busy, problem, run } = useAction();
  const isUnderWay = last?.outcome === "under-way";
  return (
    <Card title="Exploring" tone={isUnderWay ? "choice" : undefined}>
      {last && <p role="status">{last.text}</p>}
      {last && !isUnderWay && last.leftOut.length > 0 && (
        <div class="note caution">
          <h3>It could not reach</h3>
          <Lines items={last.leftOut.map(leftOutText)} />
        </div>
      )}
      {(mayStart || isUnderWay) && (
        <p class="note caution">{EXPLORING_WARNING} Keep this page open and the screen on, or it stops.</p>
      )}
      <div class="actions next">
        {isUnderWay && (
          <button type="button" onClick={() => run(() => call("POST /cancel", {}))}>
            End the exploration
          </button>
        )}
        {mayStart && !isUnderWay && (
          <SteadyButton class="primary" disabled={busy} onClick={() => run(explore)}>
            I am watching: explore
          </SteadyButton>
        )}
      </div>
      <Problem text={problem} />
    </Card>
  );
}

/** Two corners mean a rectangle. */
export function zoneThrough(taps: Point[]): Point[] {
  const [from, to, third] = taps;
  return from && to && !third ? [from, { x: to.x, y: from.y }, to, { x: from.x, y: to.y }] : taps;
}

export function MarksCard({ marks, taps, clear }: { marks: Mark[]; taps: Point[]; clear(): void }): VNode {
  const [name, setName] = useState("");
  const { busy, problem, run } = useAction();
  const isZone = taps.length > 1;
  const add = (): Promise<void> =>
    run(async () => {
      const where = isZone ? { keepOut: zoneThrough(taps) } : { at: taps[0] };
      await call("POST /mapping/marks", { name, ...where });
      setName("");
      clear();
    });
  return (
    <Card title="Places and zones">
      <p class="quiet">Tap the map once for a place, or at the corners of a zone to keep out of.</p>
      <Field label="Name">
        <input maxLength={200} value={name} onInput={(event) => setName(event.currentTarget.value)} />
      </Field>
      <div class="actions">
        <button type="button" disabled={busy || name.trim() === ""} onClick={add}>
          {isZone ? "Keep out of this zone" : taps.length > 0 ? "Mark this place" : "Mark where the robot is"}
        </button>
        {taps.length > 0 && (
          <button type="button" onClick={clear}>
            Clear the taps
          </button>
        )}
      </div>
      <Problem text={problem} />
      <ul class="bare">
        {marks.map((mark) => (
          <li key={mark.name} class="row">
            <span class="grow">{mark.name}</span>
            <IconButton
              icon="close"
              label={`Remove ${mark.name}`}
              onClick={() => run(() => call("DELETE /mapping/marks", { name: mark.name }))}
            />
          </li>
        ))}
      </ul>
    </Card>
  );
}

export function ReviewCard({ review: { floorM2, changes }, back }: { review: Shown; back(): void }): VNode {
  const { busy, problem, run } = useAction();
  const save = async (): Promise<void> => {
    await call("POST /mapping/save", {});
    [isSuggesting.value, location.hash] = [!changes, "#/map"];
  };
  return (
    <Card title="Save this floor plan?" tone="choice">
      <p>The robot has seen {Math.round(floorM2)} m² of floor. Check that no wall is doubled or bent.</p>
      {changes && (
        <p>
          {changesText(changes)} What is new is red, and what is gone is pale green. The old plan is kept with
          the map's backup.
        </p>
      )}
      <div class="actions next">
        <SteadyButton class="primary" disabled={busy} onClick={() => run(save)}>
          Save the floor plan
        </SteadyButton>
        <button type="button" disabled={busy} onClick={back}>
          Back
        </button>
      </div>
      <Problem text={problem} />
    </Card>
  );
}

export function FinishCard({ review }: { review(): Promise<void> }): VNode {
  const { busy, problem, run } = useAction();
  const [isAsked, setAsked] = useState(false);
  return (
    <Card title="Finish">
      <div class="actions">
        <button type="button" disabled={busy} onClick={() => run(review)}>
          Look it over and save
        </button>
        <SteadyButton
          key={isAsked}
          class="destructive"
          disabled={busy}
          onClick={() => (isAsked ? run(() => call("DELETE /mapping", {})) : setAsked(true))}
        >
          {isAsked ? "Yes, discard it" : "Discard this map"}
        </SteadyButton>
      </div>
      <Problem text={problem} />
    </Card>
  );
}
