import type { VNode } from "preact";
import type { ErrandView, Status, TripView } from "../../core/messages/status.ts";
import { call } from "../link/http.ts";
import { status, you } from "../link/live.ts";
import { pauseRobot } from "../link/stop.ts";
import { Problem, useAction } from "../parts/action.tsx";
import { Card } from "../parts/fields.tsx";
import { SteadyButton } from "../parts/steady-button.tsx";
import { durationText, noticeText, timeText } from "../parts/wording.ts";
import { converse } from "./conversation.ts";
import { stopsText } from "./proposal.tsx";

const NOTICES_SHOWN = 4;

const REQUEST_BY_PURPOSE: Record<string, string> = {
  load: "Put the load on its tray, and press Done.",
  unload: "Take the load from its tray, and press Done.",
  call: "Load it and say where to go. Your errand goes first.",
};

export function mayActFor(requester: string): boolean {
  return you.value?.role === "operator" || (you.value?.role === "user" && you.value.name === requester);
}

export function forWhom(requester: string): string {
  return requester === you.value?.name ? "For you" : `For ${requester}`;
}

export function TripCard({ trip, mayPause }: { trip: TripView; mayPause: boolean }): VNode {
  const { id, requester, stops, waiting, holding, homing, detours } = trip;
  const { busy, problem, run } = useAction();
  const hasErrand = status.value?.queue.some((entry) => entry.requester === requester);
  const letsItGo = waiting?.purpose === "time" || (waiting?.purpose === "call" && !hasErrand);
  const going = homing
    ? status.value?.dock
      ? "Going to its charger"
      : "Going home"
    : `Going to ${stopsText(stops)}`;
  return (
    <Card title={waiting ? `Waiting at ${waiting.stop.label}` : going}>
      <p class="quiet">
        {!homing && `${forWhom(requester)}. `}
        {waiting && `It waits ${durationText(waiting.leftS)} more.`}
        {!waiting && detours > 0 && "It is taking another way."}
      </p>
      {waiting?.message && <p class="note">“{waiting.message}”</p>}
      {waiting?.mayEnd && waiting.purpose && <p>{REQUEST_BY_PURPOSE[waiting.purpose]}</p>}
      {holding && <p class="note caution">Something is in its way. It goes on when the way is clear.</p>}
      <div class="actions next apart">
        {waiting?.mayEnd && (
          <SteadyButton
            class={letsItGo ? undefined : "primary"}
            disabled={busy}
            onClick={() => run(() => converse(call("POST /done", { id })))}
          >
            {letsItGo ? "Let it go" : "Done"}
          </SteadyButton>
        )}
        {mayPause && !waiting && <SteadyButton onClick={pauseRobot}>Pause</SteadyButton>}
        {mayActFor(requester) && (
          <SteadyButton disabled={busy} onClick={() => run(() => call("POST /cancel", { id }))}>
            Cancel trip
          </SteadyButton>
        )}
      </div>
      <Problem text={problem} />
    </Card>
  );
}

export function PausedCard({ by }: { by: string }): VNode {
  const { busy, problem, run } = useAction();
  return (
    <Card title={`Paused by ${by === you.value?.name ? "you" : by}`}>
      <p class="quiet">It waits until someone lets it go on.</p>
      {you.value?.role !== "agent" && (
        <div class="actions next">
          <SteadyButton
            class="primary"
            disabled={busy}
            onClick={() => run(() => converse(call("POST /continue", {})))}
          >
            Carry on
          </SteadyButton>
        </div>
      )}
      <Problem text={problem} />
    </Card>
  );
}

export function DockButton(): VNode {
  return (
    <div class="actions">
      <SteadyButton onClick={() => converse(call("POST /dock", {}))}>Send it to charge</SteadyButton>
    </div>
  );
}

export function CutShortCard({ trip, isArmed }: { trip: ErrandView; isArmed: boolean }): VNode {
  const { id, requester, stops } = trip;
  const { busy, problem, run } = useAction();
  return (
    <Card title={`${requester === you.value?.name ? "Your" : `${requester}'s`} trip was cut short`}>
      <p>Not reached: {stopsText(stops)}.</p>
      <div class="actions">
        {isArmed && (
          <SteadyButton disabled={busy} onClick={() => run(() => converse(call("POST /resume", {})))}>
            Go on with it
          </SteadyButton>
        )}
        <SteadyButton disabled={busy} onClick={() => run(() => call("POST /dismiss", { id }))}>
          Dismiss trip
        </SteadyButton>
      </div>
      <Problem text={problem} />
    </Card>
  );
}

export function QueueCard({ queue, isArmed }: Pick<Status, "queue"> & { isArmed: boolean }): VNode {
  const { busy, problem, run } = useAction();
  return (
    <Card title="Next in line">
      <ol class="bare stack divided">
        {queue.map(({ id, requester, stops, state }, index) => (
          <li key={id} class="row wrap">
            <div class="grow wide">
              <p>
                {index + 1}. {stopsText(stops)}
              </p>
              <p class="quiet">
                {forWhom(requester)}
                {state === "unconfirmed" && ". On hold until it is confirmed"}
              </p>
            </div>
            {mayActFor(requester) && (
              <div class="actions">
                {state === "unconfirmed" && isArmed && (
                  <SteadyButton
                    class="primary"
                    disabled={busy}
                    onClick={() => run(() => converse(call("POST /confirm", { id })))}
                  >
                    Confirm
                  </SteadyButton>
                )}
                <SteadyButton disabled={busy} onClick={() => run(() => call("POST /cancel", { id }))}>
                  Cancel
                </SteadyButton>
              </div>
            )}
          </li>
        ))}
      </ol>
      <Problem text={problem} />
    </Card>
  );
}

export function NoticesCard({ notices }: Pick<Status, "notices">): VNode {
  return (
    <Card title="Your updates">
      <ul class="bare stack">
        {notices
          .slice(-NOTICES_SHOWN)
          .reverse()
          .map((notice) => (
            <li key={notice.seq} class="notice">
              <time class="quiet" dateTime={notice.at}>
                {timeText(notice.at)}
              </time>
              {noticeText(notice)}
            </li>
          ))}
      </ul>
    </Card>
  );
}
