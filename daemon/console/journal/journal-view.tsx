import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Form, Sheet, textIn } from "../parts/fields.tsx";
import { type Filter, Timeline } from "./timeline.tsx";

const FILTERS = {
  Overview: {
    types: [
      "instruction",
      "proposal",
      "refusal",
      "trip-ended",
      "stop",
      "stop-unconfirmed",
      "armed",
      "reloaded",
      "damage",
      "gap",
    ],
    keeps: (row) => row.type !== "proposal" || row.decision !== "execute",
  },
  Requests: { types: ["instruction"] },
  Trips: { types: ["permit", "arrival", "hold", "detour", "waiting", "trip-ended"] },
  Refusals: {
    types: ["proposal", "refusal"],
    keeps: (row) => row.type !== "proposal" || row.decision === "reject",
  },
  Stops: { types: ["stop", "stop-unconfirmed"] },
  Everything: { types: [] },
} satisfies Record<string, Filter>;

type FilterName = keyof typeof FILTERS;

export function JournalView(): VNode {
  const [name, setName] = useState<FilterName>("Overview");
  const [words, setWords] = useState("");
  return (
    <Sheet label="Timeline">
      <div class="row wrap">
        {(Object.keys(FILTERS) as FilterName[]).map((other) => (
          <button
            key={other}
            type="button"
            class="chip"
            aria-pressed={other === name}
            onClick={() => setName(other)}
          >
            {other}
          </button>
        ))}
      </div>
      <Form onSubmit={(fields) => setWords(textIn(fields, "words"))}>
        <div class="row">
          <input
            type="search"
            name="words"
            maxLength={200}
            aria-label="Words to look for"
            placeholder="A name, a place or a word"
            onInput={(event) => event.currentTarget.value === "" && setWords("")}
          />
          <button type="submit">Search</button>
        </div>
      </Form>
      <Timeline key={`${name} ${words}`} filter={FILTERS[name]} words={words} />
    </Sheet>
  );
}
