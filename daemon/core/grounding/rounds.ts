// A round is a name for a list of stops. It is spotted as one place, and laid out as its stops.
import type { MarkedWord } from "../language/evidence.ts";
import { literalKey } from "../language/names.ts";
import type { Stop } from "../language/readings.ts";
import { splitWords } from "../language/words.ts";
import type { MapIndex } from "./map-index.ts";
import { spotNames } from "./spotting.ts";
import type { Round, World } from "./world.ts";

export interface Origin {
  stop: number;
  waitS?: number | undefined;
}

/** A place's name always finds its place. */
function usable(rounds: Round[], index: MapIndex): Round[] {
  return rounds.filter(({ name }) => !index.byLiteral.has(literalKey(name)));
}

/** Rounds come before the map's names, since "ward round" holds one. */
export function spotRoundsAndNames(words: string[], index: MapIndex, rounds: Round[] = []): MarkedWord[] {
  const names = usable(rounds, index)
    .map(({ name }) => splitWords(name))
    .sort((a, b) => b.length - a.length);
  for (const start of words.keys()) {
    const name = names.find((parts) => parts.every((part, at) => words[start + at] === part));
    if (!name) continue;
    const rest = spotRoundsAndNames(words.slice(start + name.length), index, rounds);
    return [...spotNames(words.slice(0, start), index), { word: name.join(" "), named: "room" }, ...rest];
  }
  return spotNames(words, index);
}

/** A round's stops keep their order, and come after any other stop of its group. */
export function withRounds(stops: Stop[], { rounds = [], finder }: World): { stop: Stop; origin: Origin }[] {
  const known = usable(rounds, finder.index);
  return stops.flatMap((stop, at) => {
    const round =
      !stop.chosenIds && known.find(({ name }) => literalKey(name) === literalKey(stop.name ?? ""));
    if (!round) return { stop, origin: { stop: at } };
    return round.stops.map((id, index) => ({
      stop: {
        ...stop,
        chosenIds: [id],
        rank: stop.rank + (at + (index + 1) / round.stops.length) / (stops.length + 1),
      },
      origin: { stop: at, waitS: round.wait_s },
    }));
  });
}
