import type { VNode } from "preact";
import type { Risk } from "../../core/decision/decision-layer.ts";
import type { Offer } from "../../core/messages/replies.ts";
import { call } from "../link/http.ts";
import { you } from "../link/live.ts";
import { Problem, useAction } from "../parts/action.tsx";
import { Card, Lines } from "../parts/fields.tsx";
import { SteadyButton } from "../parts/steady-button.tsx";
import { counted, durationText, sentence } from "../parts/wording.ts";
import { converse, reviewedId } from "./conversation.ts";

const RISKS: [key: keyof Risk, name: string, meaning: string][] = [
  ["ambiguity", "Ambiguity", "the words could mean another trip"],
  ["hallucination", "Hallucination", "they name something that is not on the map"],
  ["conflict", "Conflict", "they contradict the map"],
];

export function Risks({ risk }: { risk: Risk }): VNode {
  return (
    <details>
      <summary>The three risks</summary>
      <div class="stack">
        {RISKS.map(([key, name, meaning]) => (
          <label key={key} class="quiet">
            <strong>
              {name} {Math.round(100 * risk[key])}%
            </strong>
            : {meaning}
            <meter value={risk[key]} low={0.1} high={0.7} optimum={0} />
          </label>
        ))}
      </div>
    </details>
  );
}

export function stopsText(stops: { label: string }[]): string {
  return stops.map((stop) => stop.label).join(", then ");
}

export function ProposalCard({ offer }: { offer: Offer }): VNode {
  const { id, requester, text, stops, lengthM, durationS, maxSpeedMps, unchecked, risk, ahead } = offer;
  const { busy, problem, run } = useAction();
  const remarks = [
    ...(ahead > 0 ? [`It starts after ${counted(ahead, "other trip")}.`] : []),
    ...(offer.waits ? ['It waits at each stop until you press "Done".'] : []),
    ...offer.atStops,
    ...offer.avoiding.map((place) => `It keeps away from ${place}.`),
    ...offer.choices.map(sentence),
  ];
  return (
    <Card title={`Go to ${stopsText(stops)}?`} tone="choice">
      <p class="quiet">
        {requester !== you.value?.name && `${requester} asked: “${text}”. `}
        {lengthM.toFixed(1)} m, about {durationText(durationS)}, at up to {maxSpeedMps.toFixed(2)} m/s
      </p>
      {remarks.length > 0 && <Lines items={remarks} />}
      {unchecked.length > 0 && (
        <div class="note caution">
          <h3>Not checked</h3>
          <Lines items={unchecked.map(sentence)} />
        </div>
      )}
      {you.value?.role === "agent" ? (
        <p class="note">An operator must approve this trip.</p>
      ) : (
        <div class="actions next">
          <SteadyButton
            class="primary"
            disabled={busy}
            onClick={() => run(() => converse(call("POST /approve", { id })))}
          >
            Approve and go
          </SteadyButton>
          <SteadyButton disabled={busy} onClick={() => run(() => call("POST /decline", { id }))}>
            Decline
          </SteadyButton>
        </div>
      )}
      <Problem text={problem} />
      {risk && <Risks risk={risk} />}
    </Card>
  );
}

/** Only the proposal whose route is on the map can be approved. The others wait here. */
export function OtherProposals({ offers }: { offers: Offer[] }): VNode | null {
  if (offers.length === 0) return null;
  const review = (id: string): void => {
    reviewedId.value = id;
  };
  return (
    <Card title="Waiting for approval">
      <ul class="bare stack">
        {offers.map(({ id, requester, stops }) => (
          <li key={id} class="row">
            <p class="grow">
              {stopsText(stops)} <span class="quiet">for {requester}</span>
            </p>
            <button type="button" onClick={() => review(id)}>
              Review
            </button>
          </li>
        ))}
      </ul>
    </Card>
  );
}
