import { signal, useSignal } from "@preact/signals";
import type { VNode } from "preact";
import type { Correction } from "../../supervisor/records/corrections/store.ts";
import { call } from "../link/http.ts";
import { mapId } from "../link/live.ts";
import { labelOf } from "../link/site-map.ts";
import { Problem, useAction, useLoaded } from "../parts/action.tsx";
import { Card, Disclosure, Field, Form, PlaceOptions, textIn } from "../parts/fields.tsx";
import { SteadyButton } from "../parts/steady-button.tsx";

/** Counts this page's own changes to the list. */
const changes = signal(0);

function lessonText({ words, placeId, means = [placeId] }: Correction & { means?: string[] }): string {
  const places = means.map(labelOf).join(" or ");
  if (means.length === 0)
    return `“${words}” no longer leads anywhere: the words or their place have left the map.`;
  if (means.join() === placeId) return `“${words}” now means ${places}.`;
  return `The map has changed since “${words}” was taught. It leads to ${places}.`;
}

export function WrongPlace({ id, plan }: { id: string; plan: string[] }): VNode {
  const { busy, problem, run } = useAction();
  const saved = useSignal<Correction>();
  const save = (fields: FormData): Promise<void> =>
    run(async () => {
      const request = { id, placeId: textIn(fields, "right"), wrongId: textIn(fields, "wrong") || undefined };
      saved.value = await call("POST /corrections", request);
      changes.value += 1;
    });
  return (
    <Disclosure summary="Wrong place">
      <Form onSubmit={save}>
        {plan.length > 1 && (
          <Field label="The stop that was wrong">
            <select name="wrong">
              {[...new Set(plan)].map((stopId) => (
                <option key={stopId} value={stopId}>
                  {labelOf(stopId)}
                </option>
              ))}
            </select>
          </Field>
        )}
        <Field label="The place that was meant">
          <select name="right" required>
            <option value="">Choose a place</option>
            <PlaceOptions />
          </select>
        </Field>
        <button type="submit" class="primary" disabled={busy}>
          Save the correction
        </button>
        <Problem text={problem} />
        {saved.value && (
          <p class="note" role="status">
            Saved. {lessonText(saved.value)}
          </p>
        )}
      </Form>
    </Disclosure>
  );
}

export function CorrectionsCard(): VNode {
  const list = useLoaded(() => call("GET /corrections", {}), [changes.value, mapId.value]);
  const { busy, problem, run } = useAction();
  const remove = ({ id }: Correction): Promise<void> =>
    run(async () => {
      await call("DELETE /corrections/:id", { id });
      changes.value += 1;
    });
  return (
    <Card title="Corrections">
      {list.value?.length === 0 && (
        <p class="quiet">None yet. To make one, open a request in the journal and choose "Wrong place".</p>
      )}
      <ul class="bare stack divided">
        {list.value?.map((correction) => (
          <li key={correction.id} class="row">
            <p class="grow">
              {lessonText(correction)}
              <span class="quiet detail">From “{correction.text}”</span>
            </p>
            <SteadyButton class="destructive" disabled={busy} onClick={() => remove(correction)}>
              Remove
            </SteadyButton>
          </li>
        ))}
      </ul>
      <Problem text={problem ?? list.problem} />
    </Card>
  );
}
