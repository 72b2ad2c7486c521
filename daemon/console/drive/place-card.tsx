import type { VNode } from "preact";
import type { Place } from "../../core/world/places.ts";
import { call } from "../link/http.ts";
import { isOperator, you } from "../link/live.ts";
import { labelOf } from "../link/site-map.ts";
import { Problem, useAction } from "../parts/action.tsx";
import { Card } from "../parts/fields.tsx";
import { SteadyButton } from "../parts/steady-button.tsx";
import { capitalised } from "../parts/wording.ts";
import { goTo, pickedId } from "./conversation.ts";

export function PlaceCard({ place, isClosed }: { place: Place; isClosed: boolean }): VNode {
  const { problem, run } = useAction();
  const putAway = (): void => {
    pickedId.value = undefined;
  };
  return (
    <Card title={capitalised(labelOf(place.id))}>
      {place.aliases.length > 0 && <p class="quiet">Also called: {place.aliases.join(", ")}</p>}
      {isClosed && <p class="note caution">It is closed, so the robot will not go there.</p>}
      <div class="actions next">
        {!isClosed && you.value?.role !== "agent" && (
          <SteadyButton class="primary" onClick={() => goTo(place.id)}>
            Go there
          </SteadyButton>
        )}
        {isOperator.value && (
          <SteadyButton
            key={isClosed ? "open" : "close"}
            onClick={() => run(() => call("POST /place", { id: place.id, available: isClosed }))}
          >
            {isClosed ? "Open it again" : "Mark as closed"}
          </SteadyButton>
        )}
        <button type="button" onClick={putAway}>
          Back
        </button>
      </div>
      <Problem text={problem} />
    </Card>
  );
}
