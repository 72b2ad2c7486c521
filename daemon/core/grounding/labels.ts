import { addTo } from "../language/lexicon.ts";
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
  // A large map may have hundreds of candidates, so none is compared with every place.
  const [byLabel, byRoom] = [new Map<string, Place[]>(), new Map<string | undefined, Place[]>()];
  for (const [at, place] of candidates.entries()) addTo(byLabel, plain[at] as string, place);
  for (const place of places.values()) if (!place.isRoom) addTo(byRoom, place.roomId, place);
  return candidates.map((place, at) => {
    const twins = (byLabel.get(plain[at] as string) ?? []).filter((other) => other !== place);
    if (twins.length === 0) return `${plain[at]}`;
    return `${plain[at]} (${difference(place, twins, byRoom.get(place.roomId) ?? [])})`;
  });
}

/** `neighbours` are the objects in the place's room. */
function difference(place: Place, twins: Place[], neighbours: Place[]): string {
  const own = place.properties.find(({ name, value }) =>
    twins.every((twin) => !twin.properties.some((other) => other.name === name && other.value === value)),
  );
  if (own) return `${own.name}: ${own.value}`;
  // Only a landmark that would settle it if said back: at most half as far as from any twin.
  const landmark = neighbours.find(
    (other) =>
      other.type !== place.type && twins.every((twin) => 2 * apartM(place, other) <= apartM(twin, other)),
  );
  return place.aliases[0] ?? (landmark ? `by ${withArticle(landmark)}` : positionText(place));
}

function positionText({ position }: Place): string {
  return position ? `at ${position.x.toFixed(1)}, ${position.y.toFixed(1)}` : "with no position";
}
