// Why the robot may not move, and the way to go on.

import type { VNode } from "preact";
import type { Status } from "../../core/messages/status.ts";
import { Explanation } from "../journal/explanation.tsx";
import { fetchPage } from "../journal/timeline.tsx";
import { isOperator } from "../link/live.ts";
import { Problem, useLoaded } from "../parts/action.tsx";
import { Card, Disclosure, Field, Lines, NumberField } from "../parts/fields.tsx";
import { SteadyButton } from "../parts/steady-button.tsx";
import { besideButtons, sentence } from "../parts/wording.ts";
import { arm, arming, candidates, canFindItself, isPlacing, place } from "./arming.ts";
import { type Choice, ChoiceList } from "./choices.tsx";

export function choicesOfArming(): Choice[] {
  return candidates().map((pose) => ({
    label: pose.room ? `In the ${pose.room}` : `At ${pose.x.toFixed(1)}, ${pose.y.toFixed(1)}`,
    at: pose,
    choose: () => arm(pose),
  }));
}

function placeByHand(byHand: boolean): void {
  arming.value = { byHand };
}

function Placing({ hasOtherWay }: { hasOtherWay: boolean }): VNode {
  const { pose, busy } = arming.value;
  const degrees = Math.round(((((pose?.heading ?? 0) * 180) / Math.PI) % 360) + 360) % 360;
  return (
    <>
      <p>Tap the map where the robot stands, and turn it to face the same way.</p>
      {pose && (
        <Field label={`Facing ${degrees}°`}>
          <input
            type="range"
            max={359}
            value={degrees}
            onInput={(event) => place({ heading: (event.currentTarget.valueAsNumber * Math.PI) / 180 })}
          />
        </Field>
      )}
      <div class="actions next">
        <SteadyButton class="primary" disabled={!pose || busy} onClick={() => arm(pose)}>
          Arm it here
        </SteadyButton>
        {hasOtherWay && (
          <button type="button" onClick={() => placeByHand(false)}>
            Back
          </button>
        )}
      </div>
      <details>
        <summary>Type the position</summary>
        <div class="row">
          <NumberField label="x in metres" value={pose?.x} onChange={(x) => place({ x })} />
          <NumberField label="y in metres" value={pose?.y} onChange={(y) => place({ y })} />
        </div>
      </details>
    </>
  );
}

function ArmingControls({ poseTrusted }: { poseTrusted: boolean }): VNode {
  const { busy } = arming.value;
  if (candidates().length > 0) {
    return (
      <>
        <p>More than one spot looks the same to the lidar. Which one is the robot at?</p>
        <ChoiceList choices={choicesOfArming()} />
        <button type="button" onClick={() => placeByHand(true)}>
          Place it by hand
        </button>
      </>
    );
  }
  if (isPlacing.value) return <Placing hasOtherWay={poseTrusted || canFindItself.value} />;
  return (
    <>
      <p class="quiet">
        {canFindItself.value
          ? "Arming lets it drive. Its lidar will find where it stands."
          : "Arming lets it drive. Check that it stands where the map shows it."}
      </p>
      <div class="actions next">
        <SteadyButton class="primary" disabled={busy} onClick={() => arm()}>
          {busy && canFindItself.value ? "Finding it…" : "Arm the robot"}
        </SteadyButton>
        <button type="button" onClick={() => placeByHand(true)}>
          Place it by hand
        </button>
      </div>
    </>
  );
}

/** The first stop since the last arming is the cause. Later ones are people pressing STOP again. */
function WhyStopped(): VNode {
  const { value, problem } = useLoaded(() => fetchPage({ types: ["stop", "armed"] }, "", null), []);
  const rows = value?.entries ?? [];
  const armedSeq = rows.find((row) => row.type === "armed")?.seq ?? 0;
  const first = rows.findLast((row) => row.seq > armedSeq);
  return first ? <Explanation seq={first.seq} /> : <Problem text={problem} />;
}

export function DisarmedCard({ now }: { now: Status }): VNode {
  const { stop, poseTrusted, damage } = now;
  if (now.recovering) {
    return (
      <Card title="The robot is recovering from a fault" tone="alarm">
        {stop && <p>{sentence(stop.detail)}</p>}
        <p>It will arm itself and may move, once the fault has passed. Press STOP to keep it still.</p>
      </Card>
    );
  }
  const repairs = now.recoverySteps.map(besideButtons).filter((step) => step && step !== damage);
  return (
    <Card title={stop ? "The robot has stopped" : "The robot is not armed"} tone={stop ? "alarm" : undefined}>
      {stop && <p>{sentence(stop.detail)}</p>}
      {damage && (
        <div class="note danger">
          <h3>Its records were damaged</h3>
          <p>{damage}</p>
        </div>
      )}
      {repairs.length > 0 && (
        <div class="note caution">
          <h3>To go on</h3>
          <Lines items={repairs} />
        </div>
      )}
      {isOperator.value ? (
        <ArmingControls poseTrusted={poseTrusted} />
      ) : now.mayArm ? (
        <div class="actions next">
          <SteadyButton class="primary" disabled={arming.value.busy} onClick={() => arm()}>
            Arm the robot
          </SteadyButton>
        </div>
      ) : (
        <p class="quiet">It will not move until an operator arms it.</p>
      )}
      <Problem text={arming.value.problem} />
      {stop && isOperator.value && (
        <Disclosure summary="Why it stopped">
          <WhyStopped />
        </Disclosure>
      )}
    </Card>
  );
}
