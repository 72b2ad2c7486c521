// What the editor has to tell, above its cards.
import type { VNode } from "preact";
import { Card, Lines } from "../parts/fields.tsx";
import { SteadyButton } from "../parts/steady-button.tsx";
import { sentence } from "../parts/wording.ts";
import { draft, session, warnings } from "./draft.ts";

/** As many as the status holds, with its line that counts the rest. */
const MOST_WARNINGS = 11;

export function WarningsCard(): VNode | null {
  if (warnings.value.length === 0) return null;
  return (
    <div class="note caution" role="status">
      <h2>Worth a look</h2>
      <Lines items={warnings.value.slice(0, MOST_WARNINGS).map(sentence)} />
      {warnings.value.length > MOST_WARNINGS && <p>And {warnings.value.length - MOST_WARNINGS} more.</p>}
    </div>
  );
}

export function ClashesNote(): VNode | null {
  const dismiss = (): void => {
    session.clashes.value = [];
  };
  if (session.clashes.value.length === 0) return null;
  return (
    <div class="note caution stack" role="alert">
      <Lines items={session.clashes.value} />
      <button type="button" onClick={dismiss}>
        Dismiss
      </button>
    </div>
  );
}

export function ContestedPlanCard(): VNode | null {
  const choose = (isMine: boolean): void =>
    session.change({ isPlanContested: false, ...(!isMine && { floorPlan: undefined }) });
  if (!draft.value.isPlanContested) return null;
  return (
    <Card title="Choose a floor plan" tone="alarm">
      <p role="alert">Someone else changed it too, and the two cannot be merged. Yours is shown.</p>
      <div class="actions next">
        <button type="button" onClick={() => choose(false)}>
          Keep theirs
        </button>
        <SteadyButton class="destructive" onClick={() => choose(true)}>
          Use mine
        </SteadyButton>
      </div>
    </Card>
  );
}
