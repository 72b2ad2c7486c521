import type { VNode } from "preact";
import type { Place } from "../../core/world/places.ts";
import { call } from "../link/http.ts";
import { isOperator } from "../link/live.ts";
import { labelOf, places } from "../link/site-map.ts";
import { Problem, useAction } from "../parts/action.tsx";
import { Card } from "../parts/fields.tsx";
import { capitalised } from "../parts/wording.ts";
import { ask, pickedId } from "./conversation.ts";

export function PlaceCard({ place, isClosed }: { place: Place; isClosed: boolean }): VNode {
  const { problem, run } = useAction();
  const room = place.isRoom ? undefined : places.value.get(place.roomId ?? "");
  const go = (): Promise<void> => ask(`Go to the ${place.type}${room ? ` in the ${room.type}` : ""}`);
  const putAway = (): void => {
    pickedId.value = undefined;
  };
  return (
    <Card title={capitalised(labelOf(place.id))}>
      {place.aliases.length > 0 && <p class="quiet">Also called: {place.aliases.join(", ")}</p>}
      {isClosed && <p class="note caution">It is closed, so the robot will not go there.</p>}
      <div class="actions">
        {!isClosed && (
          <button type="button" class="primary" onClick={go}>
            Go there
          </button>
        )}
        {isOperator.value && (
          <button
            key="close"
            type="button"
            onClick={() => run(() => call("POST /place", { id: place.id, available: isClosed }))}
          >
            {isClosed ? "Open it again" : "Mark as closed"}
          </button>
        )}
        <button type="button" onClick={putAway}>
          Back
        </button>
      </div>
      <Problem text={problem} />
    </Card>
  );
}
