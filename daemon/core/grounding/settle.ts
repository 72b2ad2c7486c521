import { literalKey } from "../language/names.ts";
import { isSpeaker, type Pointer } from "../language/readings.ts";
import type { DistanceTable } from "../planner/distance-table.ts";
import type { LateChoice } from "../planner/visiting-order.ts";
import type { Place } from "../world/places.ts";
import type { Finder } from "./candidates.ts";
import { confirmedText } from "./confirmed.ts";
import type { Description } from "./description.ts";
import type { Notes } from "./findings.ts";
import { byContext, extremeOf, nearLandmark } from "./landmarks.ts";

/** What the rest of the trip can tell about one stop. */
export interface Surroundings {
  finder: Finder;
  distances: DistanceTable;
  /** The speaker's place, where it is known. */
  here: Place | undefined;
  /** The stop that "it" and "that room" point at. */
  previous: Place | undefined;
  /** Sets of places whose rooms may settle it, the strongest first. */
  contexts: Place[][];
  /** Stops already planned, which "the other one" is not. */
  earlier: Place[];
}

/** Its places, or a choice that waits until it is known where the robot will stand. */
export type Settled = Place[] | LateChoice;

/** Where it returns nothing, the notes say why. */
export function settle(description: Description, around: Surroundings, notes: Notes): Settled | undefined {
  const { stop, at } = description;
  const { finder, distances, here, previous, contexts } = around;
  const has = (pointer: Pointer): boolean => stop.pointers.includes(pointer);
  const ask = (text: string, candidates: Place[] = []): undefined => {
    notes.findings.push({ risk: "ambiguity", text, stop: at, candidates });
  };

  if (!description.candidates) {
    if (isSpeaker(stop) && here) {
      notes.choices.push(`I took you to be at ${finder.label(here)}.`);
      return [here];
    }
    if (isSpeaker(stop)) {
      notes.findings.push({ risk: "unsupported", text: "I do not know where you are. Name the place." });
      return undefined;
    }
    const described =
      stop.name !== undefined || [stop.in, stop.near, stop.prop].some((parts) => parts.length > 0);
    const bare = stop.pointers.every((pointer) => pointer === "it" || pointer === "inthere");
    return previous && bare && !described ? [previous] : ask("I cannot tell which place you mean. Name it.");
  }
  let candidates: Place[] = description.candidates;
  if (candidates.length === 0 || description.landmarks.some((marks) => marks.length === 0)) return undefined;

  if (has("other")) {
    const others = candidates.filter((place) => !around.earlier.includes(place));
    if (others.length === 0)
      return ask("The map has no other one. Do you mean the same one again?", candidates);
    if (others.length === candidates.length && stop.not.length === 0 && stop.in.length === 0) {
      return ask("I do not know which one you are leaving out.", candidates);
    }
    candidates = others;
  }
  if (has("inthere") && previous) {
    const room = finder.index.places.get(previous.roomId ?? "");
    if (room) candidates = finder.inRooms(candidates, [room], notes);
    if (candidates.length === 0) return undefined;
  }
  for (const marks of description.awayFrom) {
    const near = nearLandmark(candidates, marks);
    if (near.length === candidates.length) return ask("I cannot tell which one to leave out.", candidates);
    candidates = candidates.filter((place) => !near.includes(place));
  }

  const landmarks = [...description.landmarks, ...(has("nearit") && previous ? [[previous]] : [])].map(
    (marks) => {
      const meant = marks.length > 1 ? byContext(marks, contexts) : undefined;
      if (meant) notes.choices.push(`I took the landmark to be ${finder.label(meant)}.`);
      return meant ? [meant] : marks;
    },
  );
  const extreme = has("nearest") || has("farthest");
  const measuredFrom = extreme ? landmarks.shift() : undefined;
  for (const marks of landmarks) {
    const near = nearLandmark(candidates, marks);
    if (near.length === 0)
      return ask(`That is not in the same room as ${finder.label(marks[0] as Place)}.`, candidates);
    const sharing = candidates.filter((place) => near.some(({ roomId }) => roomId === place.roomId));
    candidates = has("all") ? sharing : near;
  }

  if (extreme && candidates.length > 1) {
    const pool = candidates;
    if (!measuredFrom) return (from) => extremeOf(pool, from, has("farthest"), distances).id;
    const winners = measuredFrom.map((mark) =>
      extremeOf(
        pool.filter((place) => place !== mark),
        mark.id,
        has("farthest"),
        distances,
      ),
    );
    candidates = [...new Set(winners)];
  }
  if (candidates.length === 1 || (has("all") && !extreme)) return candidates;

  const mine = candidates.filter((place) => here && [place.id, place.roomId].includes(here.id));
  if (stop.mine && mine.length === 1) {
    notes.choices.push(`I took yours to be ${finder.label(mine[0] as Place)}.`);
    return mine;
  }
  const meant = byContext(candidates, contexts);
  const { confirmed } = description;
  if (!meant && confirmed && candidates.includes(confirmed)) {
    notes.choices.push(confirmedText(stop.name as string, finder.label(confirmed)));
    return [confirmed];
  }
  // "Office" is the one that is called so, and not Office 2.
  const typed = candidates.filter((place) =>
    finder.index.byLiteral.get(literalKey(stop.name ?? ""))?.includes(place),
  );
  if (!meant && typed.length === 1) return typed;
  if (!meant) return ask(`${candidates.length} places fit${stop.name ? ` "${stop.name}"` : ""}.`, candidates);
  notes.choices.push(`I chose ${finder.label(meant)}, since another stop is there.`);
  return [meant];
}
