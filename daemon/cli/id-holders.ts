// What knows a place by its id, outside the map. It is read from files, so no daemon need be running.
import { existsSync } from "node:fs";
import { pairedCallers } from "../api/tokens.ts";
import type { Config } from "../config/config.ts";
import { stateFolderAt } from "../config/state-folder.ts";
import { readJournal } from "../journal/reader.ts";
import { messageOf } from "../platform/input-error.ts";
import { correctionsFile, readCorrections } from "../supervisor/records/corrections/store.ts";

export function closedIdsOf(config: Config): string[] {
  const file = stateFolderAt(config.state_dir).journal;
  if (!existsSync(file)) return [];
  const journal = readJournal(file);
  try {
    return journal.unavailablePlaces();
  } finally {
    journal.close();
  }
}

function orDoubt(what: string, read: () => string[]): string[] {
  try {
    return read();
  } catch (error) {
    return [`perhaps ${what}, which cannot be read (${messageOf(error).split("\n")[0]})`];
  }
}

/** Each in words for a person. */
export function holdersOf(id: string, { policy, state_dir }: Config, closedIds: string[]): string[] {
  const { places, home } = policy;
  const lists = { "places.allow": places.allow, "places.deny": places.deny, "home.place": [home?.place] };
  return [
    ...Object.entries(lists).flatMap(([key, ids]) => (ids?.includes(id) ? `policy.${key}` : [])),
    ...(closedIds.includes(id) ? ["the list of closed places"] : []),
    ...orDoubt("a token", () =>
      pairedCallers(stateFolderAt(state_dir).tokens).flatMap(({ name, place }) =>
        place === id ? `the token of "${name}"` : [],
      ),
    ),
    ...orDoubt("a correction", () =>
      readCorrections(correctionsFile(state_dir)).flatMap(({ query, ground_truth }) =>
        ground_truth.includes(id) ? `the correction of "${query}"` : [],
      ),
    ),
  ];
}
