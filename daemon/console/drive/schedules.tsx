import { effect } from "@preact/signals";
import type { VNode } from "preact";
import type { Status } from "../../core/messages/status.ts";
import { call } from "../link/http.ts";
import { isLive, you } from "../link/live.ts";
import { Problem, useAction } from "../parts/action.tsx";
import { Card } from "../parts/fields.tsx";
import { SteadyButton } from "../parts/steady-button.tsx";
import { ask } from "./conversation.ts";
import { stopsText } from "./proposal.tsx";
import { forWhom, mayActFor } from "./trips.tsx";

// A robot with no clock battery learns the time from the first person who opens this page.
effect(() => {
  if (!isLive.value || you.peek()?.role === "agent") return;
  // If this fails, the card goes on saying that the time is in doubt.
  call("PUT /clock", { now: new Date().toISOString() }).catch(() => {});
});

export function SchedulesCard({ schedules, clock }: Pick<Status, "schedules" | "clock">): VNode {
  const { busy, problem, run } = useAction();
  return (
    <Card title="Scheduled">
      {!clock.trusted && <p class="note caution">These wait, because the robot is not sure of the time.</p>}
      <ul class="bare stack divided">
        {schedules.map(({ id, owner, stops, when, next, repeats }) => (
          <li key={id} class="row wrap">
            <div class="grow wide">
              <p>
                {stopsText(stops)}, {when}
              </p>
              <p class="quiet">
                {forWhom(owner)}
                {repeats && `. Next on ${next}`}
              </p>
            </div>
            {mayActFor(owner) && (
              <div class="actions">
                <SteadyButton disabled={busy} onClick={() => run(() => call("POST /unschedule", { id }))}>
                  Withdraw
                </SteadyButton>
              </div>
            )}
          </li>
        ))}
      </ul>
      <Problem text={problem} />
    </Card>
  );
}

export function RoundButtons({ rounds }: Pick<Status, "rounds">): VNode {
  return (
    <div class="actions">
      {rounds.map((name) => (
        <SteadyButton key={name} onClick={() => ask(`Go to ${name}`)}>
          Do the {name}
        </SteadyButton>
      ))}
    </div>
  );
}
