import type { Place, Places } from "../world/places.ts";
import { apartM } from "./landmarks.ts";
import type { MapIndex } from "./map-index.ts";

export function listed(items: string[], conjunction: "and" | "or"): string {
  return items.length < 2
    ? items.join("")
    : `${items.slice(0, -1).join(", ")} ${conjunction} ${items.at(-1)}`;
}

export function kindLabel(place: Place): string {
  return place.type.replaceAll("_", " ");
}

/** One of the index's kinds, as the map's owner wrote it. */
export function kindAsTyped(kind: string, index: MapIndex): string {
  const [place] = index.byKind.get(kind) ?? [];
  return place ? kindLabel(place) : kind;
}

function withArticle(place: Place): string {
  return /\d\p{L}?$|(^|\s)\p{Lu}$|['’]s\b|^([Tt]he|Dr|Mrs?|Ms)\b/u.test(place.type)
    ? kindLabel(place)
    : `the ${kindLabel(place)}`;
}

/** "the wardrobe in Bedroom 1" */
export function spokenLabel(place: Place, places: Places): string {
  const room = place.isRoom ? undefined : places.get(place.roomId ?? "");
  return room ? `${withArticle(place)} in ${withArticle(room)}` : withArticle(place);
}

/** A label for each candidate, with just enough added to tell it from the others. */
export function distinctLabels(candidates: Place[], places: Places): string[] {
  const plain = candidates.map((place) => spokenLabel(place, places));
  return candidates.map((place, at) => {
    const twins = candidates.filter((other, otherAt) => other !== place && plain[otherAt] === plain[at]);
    return twins.length === 0 ? `${plain[at]}` : `${plain[at]} (${difference(place, twins, places)})`;
  });
}

function difference(place: Place, twins: Place[], places: Places): string {
  const own = place.properties.find(({ name, value }) =>
    twins.every((twin) => !twin.properties.some((other) => other.name === name && other.value === value)),
  );
  if (own) return `${own.name}: ${own.value}`;
  // Only a landmark that would settle it if said back: at most half as far as from any twin.
  const landmark = [...places.values()].find(
    (other) =>
      !other.isRoom &&
      other.roomId === place.roomId &&
      other.type !== place.type &&
      twins.every((twin) => 2 * apartM(place, other) <= apartM(twin, other)),
  );
  return place.aliases[0] ?? (landmark ? `by ${withArticle(landmark)}` : positionText(place));
}

function positionText({ position }: Place): string {
  return position ? `at ${position.x.toFixed(1)}, ${position.y.toFixed(1)}` : "with no position";
}
