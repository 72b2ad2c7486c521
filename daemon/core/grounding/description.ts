import { isLabel, keyOf, literalKey, termsOf, withoutLabels } from "../language/names.ts";
import type { Stop } from "../language/readings.ts";
import type { Place } from "../world/places.ts";
import type { Finder } from "./candidates.ts";
import { confirmedPlace, confirmedText, phraseOf } from "./confirmed.ts";
import { emptyNotes, type Notes } from "./findings.ts";
import { conceptsOf } from "./kinds.ts";
import { kindAsTyped } from "./labels.ts";
import { lookUp } from "./phrases.ts";

/** A stop as far as its own words settle it. */
export interface Description {
  stop: Stop;
  /** Its place among the reading's stops. */
  at: number;
  /** Undefined for a bare "it" or "there". Empty where a finding says why nothing fits. */
  candidates: Place[] | undefined;
  /** The candidates for each landmark that it should be near. */
  landmarks: Place[][];
  /** Likewise, for those that it should not be the one by. */
  awayFrom: Place[][];
  /** The candidate that an operator has confirmed for this name. Context comes before it. */
  confirmed?: Place;
}

export function describeStops(stops: Stop[], finder: Finder, notes: Notes): Description[] {
  return stops.map((stop, at) => {
    const description: Description = { stop, at, candidates: undefined, landmarks: [], awayFrom: [] };
    const confirmed = confirmedPlace(phraseOf(stop), finder.index);
    if (confirmed) return { ...description, ...asConfirmed(stop, confirmed, finder, notes) };
    let places = ofItsKind(stops, at, finder, notes);
    for (const name of stop.in) {
      const inside = finder.within(orNarrowerKind(places ?? [], stop.name, name, finder), name, notes);
      if (!inside) description.landmarks.push(finder.find(name, emptyNotes()));
      else if (places) places = inside;
    }
    for (const landmark of stop.near.filter(({ name }) => !finder.isBuildingPart(name))) {
      const found = finder.isVague(landmark.name) ? undefined : finder.find(landmark.name, notes);
      if (found)
        description.landmarks.push(
          landmark.in.reduce((left, name) => finder.within(left, name, notes) ?? left, found),
        );
    }
    // "By the wall in the kitchen" still says which room.
    for (const name of stop.near
      .filter((near) => finder.isBuildingPart(near.name))
      .flatMap((near) => near.in)) {
      places &&= finder.within(places, name, notes) ?? places;
    }
    for (const property of stop.prop) places &&= finder.narrow(places, finder.terms(property, notes), notes);
    for (const name of stop.not) {
      if (!places?.length) break;
      const out = finder.ruledOut(places, name, notes);
      if (out.length === 0)
        description.awayFrom.push(finder.find(name, emptyNotes()).filter((place) => !place.isRoom));
      places = places.filter((place) => !out.includes(place));
      if (places.length === 0)
        notes.findings.push({ risk: "conflict", text: `Leaving out "${name}" leaves nowhere to go.` });
    }
    return { ...description, candidates: places };
  });
}

/** "The fridge in the pharmacy" is the vaccine fridge, where the plain fridges are all elsewhere. */
function orNarrowerKind(places: Place[], kind: string | undefined, room: string, finder: Finder): Place[] {
  const isThere = (among: Place[]): boolean => finder.within(among, room, emptyNotes())?.length !== 0;
  const narrower = finder.index.byHead.get(keyOf(termsOf(kind ?? ""))) ?? [];
  const ofTheKind = conceptsOf(termsOf(kind ?? ""), finder.index)
    .flatMap((concept) => finder.index.byWiderConcept.get(concept) ?? [])
    .filter((place) => narrower.includes(place));
  return ofTheKind.length > 0 && !isThere(places) && isThere(ofTheKind) ? ofTheKind : places;
}

function asConfirmed(stop: Stop, confirmed: Place, finder: Finder, notes: Notes): Partial<Description> {
  const phrase = phraseOf(stop) as string;
  const alike = phrase === stop.name ? finder.find(phrase, emptyNotes()) : [];
  if (alike.includes(confirmed)) return { candidates: alike, confirmed };
  notes.choices.push(confirmedText(phrase, finder.label(confirmed)));
  return { candidates: [confirmed] };
}

/** In "beds 1 and 2", the second is a bed too, unless a place is called just that. */
function withKindBefore(name: string, earlier: Stop[], { index }: Finder): string {
  const isBare = (text: string): boolean => termsOf(text).every(isLabel);
  if (!isBare(name) || index.byLiteral.has(literalKey(name))) return name;
  const terms = termsOf(earlier.findLast((stop) => !isBare(stop.name ?? ""))?.name ?? "");
  const kind = withoutLabels(terms);
  return kind.length < terms.length ? `${kind.join(" ")} ${name}` : name;
}

function ofItsKind(stops: Stop[], at: number, finder: Finder, notes: Notes): Place[] | undefined {
  const stop = stops[at] as Stop;
  if (stop.guessedFor)
    notes.choices.push(
      `I took "${stop.guessedFor}" to mean "${kindAsTyped(stop.name ?? "", finder.index)}".`,
    );
  if (stop.chosenIds) return stop.chosenIds.flatMap((id) => finder.index.places.get(id) ?? []);
  if (stop.name !== undefined) {
    if (stop.person) return finder.findPerson(stop.name, notes);
    const name = withKindBefore(stop.name, stops.slice(0, at), finder);
    return finder.isVague(name) ? undefined : finder.find(name, notes);
  }

  // "The one in the gym" is of the kind last named.
  const described = [stop.in, stop.near, stop.prop, stop.not].some((parts) => parts.length > 0);
  const picked = stop.pointers.some(
    (pointer) => pointer !== "it" && pointer !== "here" && pointer !== "back" && pointer !== "inthere",
  );
  const earlier = stops.slice(0, at).findLast((other) => other.name !== undefined)?.name;
  if (earlier === undefined || !(described || picked)) return undefined;
  const { places } = lookUp(finder.terms(earlier), finder.index);
  const kinds = new Set(places.map((place) => termsOf(place.type).join(" ").replace(/ \d+$/, "")));
  return [...kinds].flatMap((kind) => lookUp(kind.split(" "), finder.index).places);
}
