import type { VNode } from "preact";
import { type Row, rowsOfType } from "../../journal/entries.ts";
import type { ShownRow } from "../../journal/search.ts";
import { Risks } from "../drive/proposal.tsx";
import { call } from "../link/http.ts";
import { journalSeq } from "../link/live.ts";
import { Problem, useLoaded } from "../parts/action.tsx";
import { sentence, timeText } from "../parts/wording.ts";
import { WrongPlace } from "./corrections.tsx";

const UNTOLD: Row["type"][] = ["progress", "reply", "notice"];

export function EntryLine({ row }: { row: ShownRow }): VNode {
  const { title, detail, tone } = row.shown;
  return (
    <span class="entry" data-tone={tone}>
      <time class="quiet" dateTime={row.at}>
        {timeText(row.at)}
      </time>
      <span class="grow">
        {title}
        {detail && <span class="quiet detail">{detail}</span>}
      </span>
    </span>
  );
}

/** The story that an entry belongs to. */
export function Explanation({ seq }: { seq: number }): VNode {
  const { value: story, problem } = useLoaded(() => call("GET /explain", { seq }), [seq, journalSeq.value]);
  if (!story) return problem ? <Problem text={problem} /> : <p class="quiet">Loading…</p>;
  const { id, verdict, entries, plainLines } = story;
  const record = <pre>{plainLines.join("\n")}</pre>;
  if (id === null && entries[0]?.type !== "stop") return record;
  const decision = rowsOfType(entries, "proposal").find((row) => row.assessment);
  return (
    <div class="stack">
      <p class="note">{sentence(verdict)}</p>
      <ol class="bare">
        {entries
          .filter((row) => !UNTOLD.includes(row.type))
          .map((row) => (
            <li key={row.seq}>
              <EntryLine row={row} />
            </li>
          ))}
      </ol>
      <div>
        {id !== null && decision && <WrongPlace id={id} plan={decision.plan} />}
        {decision?.assessment && <Risks risk={decision.assessment.risk} />}
        <details>
          <summary>Technical details</summary>
          {record}
        </details>
      </div>
    </div>
  );
}
