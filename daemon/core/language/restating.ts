// A place that is named again only to explain the order is one stop. The model tags each mention as a stop of its own.
import type { Link } from "./evidence.ts";
import type { Stop } from "./readings.ts";

export const SECOND_VISIT = /\b(again|back|return\w*|revisit|once more|second time)\b/;
const EXPLAINS_ORDER = /\b(after|before|once|until|when|from|prior|follows|precedes)\b(?! that)/;
/** The links of a place that is only ruled out for now say nothing of its turn. */
export const RULES_OUT = /\b(avoid\w*|without|away|clear)\b/;

export const descriptionOf = ({ name, in: rooms, near, prop, pointers }: Stop): string =>
  JSON.stringify([name, rooms, near, prop, pointers]);

/**
 * Each place once, where the links between the mentions allow just one order. Otherwise the stops as they are.
 * `links` says how each mention lies to the one before it.
 */
export function withoutRestated(stops: Stop[], links: Link[], text: string): Stop[] {
  const keys = stops.map(descriptionOf);
  const firsts = keys.map((key) => keys.indexOf(key));
  const places = [...new Set(firsts)];
  const isPlain = stops.every(({ name, pointers }) => name !== undefined && pointers.length === 0);
  const onlyExplains = EXPLAINS_ORDER.test(text) && !SECOND_VISIT.test(text) && !RULES_OUT.test(text);
  if (places.length === stops.length || !isPlain || !onlyExplains) return stops;

  const pairs = firsts.flatMap((place, at) => {
    const previous = firsts[at - 1] ?? place;
    if (place === previous) return [];
    if (links[at] === "before" || links[at] === "front") return { earlier: place, later: previous };
    // A place that is named again to open a clause only seems to follow the one before it.
    const follows = place === at && (links[at] === "after" || links[at] === "end");
    return follows ? { earlier: previous, later: place } : [];
  });
  const route: number[] = [];
  while (route.length < places.length) {
    const [next, ...others] = places.filter(
      (place) =>
        !route.includes(place) &&
        pairs.every(({ earlier, later }) => later !== place || route.includes(earlier)),
    );
    if (next === undefined || others.length > 0) return stops;
    route.push(next);
  }
  return places.map((place) => ({ ...(stops[place] as Stop), rank: route.indexOf(place) }));
}
