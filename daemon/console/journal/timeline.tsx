import { useSignal } from "@preact/signals";
import { Fragment, type VNode } from "preact";
import type { ReplyOf } from "../../api/operations/table.ts";
import type { EntryType, Row } from "../../journal/entries.ts";
import type { ShownRow } from "../../journal/search.ts";
import { call } from "../link/http.ts";
import { journalSeq } from "../link/live.ts";
import { Problem, useAction, useLoaded } from "../parts/action.tsx";
import { Disclosure } from "../parts/fields.tsx";
import { dayText } from "../parts/wording.ts";
import { EntryLine, Explanation } from "./explanation.tsx";

const PAGE_ROWS = 100;

type Page = ReplyOf<"journal">;

export interface Filter {
  /** None means every type. */
  types: EntryType[];
  keeps?(row: Row): boolean;
}

export function fetchPage({ types }: Filter, words: string, before: number | null): Promise<Page> {
  return call("GET /journal", {
    limit: PAGE_ROWS,
    type: types.join(",") || undefined,
    text: words || undefined,
    before: before ?? undefined,
  });
}

/** The newest page, joined to the rows already held. After a gap too long for one page, it starts afresh. */
function joined(newest: Page, held: Page | undefined): Page {
  const oldest = newest.entries.at(-1)?.seq ?? 0;
  if (!held?.entries.some((row) => row.seq === oldest)) return newest;
  return { ...held, entries: [...newest.entries, ...held.entries.filter((row) => row.seq < oldest)] };
}

function Entry({ row }: { row: ShownRow }): VNode {
  return (
    <Disclosure summary={<EntryLine row={row} />}>
      <div class="opened">
        <Explanation seq={row.seq} />
      </div>
    </Disclosure>
  );
}

/** Give it a new key with each filter and search. */
export function Timeline({ filter, words }: { filter: Filter; words: string }): VNode {
  const held = useSignal<Page>();
  const older = useAction();
  // A search may read the whole journal, so it is not repeated for each new entry.
  const newestSeq = words === "" && journalSeq.value;
  const { problem } = useLoaded(async () => {
    const newest = await fetchPage(filter, words, null);
    held.value = joined(newest, held.value);
  }, [newestSeq]);
  if (!held.value) return problem ? <Problem text={problem} /> : <p class="quiet">Loading…</p>;

  const { entries, next } = held.value;
  const showOlder = (): Promise<void> =>
    older.run(async () => {
      const page = await fetchPage(filter, words, next);
      if (held.value?.next === next)
        held.value = { ...page, entries: [...held.value.entries, ...page.entries] };
    });
  const rows = entries.filter((row) => filter.keeps?.(row) ?? true);
  const days = rows.map((row) => dayText(row.at));
  return (
    <>
      <Problem text={problem ?? older.problem} />
      <div class="card timeline">
        {rows.map((row, index) => (
          <Fragment key={row.seq}>
            {days[index] !== days[index - 1] && <h2 class="quiet">{days[index]}</h2>}
            <Entry row={row} />
          </Fragment>
        ))}
        {rows.length === 0 && (
          <p class="quiet">
            {next === null ? "Nothing matches." : "Nothing matches among the latest entries."}
          </p>
        )}
      </div>
      {next !== null && (
        <button type="button" disabled={older.busy} onClick={showOlder}>
          Show older entries
        </button>
      )}
    </>
  );
}
