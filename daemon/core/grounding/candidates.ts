import type { Tags } from "../language/evidence.ts";
import { keyOf, literalKey, termsOf } from "../language/names.ts";
import type { Place } from "../world/places.ts";
import { emptyNotes, type Notes } from "./findings.ts";
import { placesOfPerson, respell } from "./kinds.ts";
import { listed, spokenLabel } from "./labels.ts";
import type { MapIndex } from "./map-index.ts";
import { lookUp, type Modifier, parseModifiers } from "./phrases.ts";
import { fitProperty } from "./properties.ts";

const keys = (names: string): Set<string> => new Set(names.split(",").map((name) => keyOf(termsOf(name))));

/** Any building has these, so they narrow nothing and their absence from the map is no fault. */
const BUILDING_PARTS = keys(
  "wall,corner,door,doorway,floor,ground,ceiling,room,middle,centre,center,side,end,edge,left,right,back," +
    "front,top,house,home,flat,apartment,building,area",
);
const VAGUE = keys("thing,object,item,place,spot,location,something,somewhere,stuff,one,destination,target");
const MOST_SHOWN = 4;

/** Finds what a name can mean on the map, with no regard to the rest of the trip. */
export class Finder {
  readonly index: MapIndex;
  readonly #commonTerms: Set<string>;
  readonly #ownerTerms: Set<string>;
  readonly #wordByTerm: Map<string, string>;
  readonly #spellings = new Map<string, string>();

  constructor(index: MapIndex, words: Tags["words"]) {
    this.index = index;
    const singles = words.flatMap(({ word }) => word.split(" "));
    this.#wordByTerm = new Map(singles.map((word) => [keyOf(termsOf(word)), word]));
    // Real words are never taken for typos: a "boat" is no coat.
    this.#commonTerms = new Set(words.flatMap(({ word, common }) => (common ? termsOf(word) : [])));
    this.#ownerTerms = new Set(singles.flatMap((word) => (word.endsWith("'s") ? termsOf(word) : [])));
  }

  terms(name: string, notes: Notes = emptyNotes()): string[] {
    const terms = termsOf(name);
    if (this.index.byName.has(keyOf(terms)) || this.index.byId.has(keyOf(terms))) return terms;
    return terms.map((term) => {
      if (this.#commonTerms.has(term) || this.#ownerTerms.has(term)) return term;
      const spelling = this.#spellings.get(term) ?? respell(term, this.index);
      this.#spellings.set(term, spelling);
      if (spelling !== term) notes.choices.push(`I read "${term}" as "${spelling}".`);
      return spelling;
    });
  }

  isVague(name: string): boolean {
    const terms = this.terms(name);
    return VAGUE.has(terms.at(-1) ?? "") && lookUp(terms, this.index).places.length === 0;
  }

  /** True also for a door, where the map records none. */
  isBuildingPart(name: string): boolean {
    const terms = this.terms(name);
    const last = terms.at(-1) ?? "";
    if (last === "room") return terms.length === 1;
    return BUILDING_PARTS.has(last) && last !== "area" && lookUp(terms, this.index).places.length === 0;
  }

  /** Where it finds nothing, the notes say why. */
  find(name: string, notes: Notes, roomsFirst = false): Place[] {
    const typed = this.index.byLiteral.get(literalKey(name));
    const byId =
      typed || this.index.byName.has(keyOf(termsOf(name))) ? undefined : this.index.byLiteralId.get(name);
    if (byId) return byId;
    const terms = this.terms(name, notes);
    if (typed && terms.length === 0) return typed;
    const rooms = roomsFirst ? lookUp(terms, this.index, true) : undefined;
    const { places, modifiers } = rooms?.places.length ? rooms : lookUp(terms, this.index);
    if (places.length === 0) notes.findings.push({ risk: "hallucination", name, terms });
    return this.narrow(places, modifiers, notes);
  }

  /** A person means the places that bear their name. */
  findPerson(name: string, notes: Notes): Place[] {
    const terms = this.terms(name, notes);
    const named = this.index.byLiteral.get(literalKey(name)) ?? placesOfPerson(terms, this.index);
    return named.length > 0 ? named : this.find(name, notes);
  }

  narrow(places: Place[], terms: string[], notes: Notes): Place[] {
    return parseModifiers(terms, this.index).reduce(
      (left, modifier) => this.#apply(left, modifier, notes),
      places,
    );
  }

  /** Keeps the places in the named room. Undefined where the name is a thing, and so a landmark. */
  within(places: Place[], name: string, notes: Notes): Place[] | undefined {
    if (this.isBuildingPart(name)) return places;
    const found = this.find(name, notes, true);
    if (found.length === 0) return [];
    return found.some((place) => place.isRoom) ? this.inRooms(places, found, notes) : undefined;
  }

  inRooms(places: Place[], rooms: Place[], notes: Notes): Place[] {
    const kept = places.filter((place) => rooms.some((room) => room.id === place.roomId));
    if (kept.length === 0 && places.length > 0) {
      const where = listed(
        rooms.map((room) => this.label(room)),
        "or",
      );
      notes.findings.push({
        risk: "conflict",
        text: `That is not in ${where}. The map has ${this.#some(places)}.`,
      });
    }
    return kept;
  }

  /** The places that a name rules out: those that it names, those in or by them, or those with it as a property. */
  ruledOut(places: Place[], name: string, notes: Notes): Place[] {
    const terms = this.terms(name, notes);
    const named = this.find(name, emptyNotes());
    const direct = places.filter((place) => named.some(({ id }) => id === place.id || id === place.roomId));
    if (direct.length > 0 || named.some((place) => place.isRoom)) return direct;
    const having = places.filter((place) => fitProperty(place, terms, this.index).fit === "has");
    if (having.length > 0 || named.length > 0) return having;
    if (places.some((place) => fitProperty(place, terms, this.index).fit === "unrecorded")) {
      notes.findings.push({ risk: "hallucination", name, terms });
    }
    return [];
  }

  label(place: Place): string {
    return spokenLabel(place, this.index.places);
  }

  #some(places: Place[], label = (place: Place): string => this.label(place)): string {
    const labels = [...new Set(places.map(label))];
    const more = labels.length > MOST_SHOWN ? [`${labels.length - MOST_SHOWN} more`] : [];
    return listed([...labels.slice(0, MOST_SHOWN), ...more], "and");
  }

  #apply(places: Place[], modifier: Modifier, notes: Notes): Place[] {
    if (places.length === 0) return places;
    const said = modifier.terms.map((term) => this.#wordByTerm.get(term) ?? term).join(" ");
    if (modifier.kind === "room") return this.inRooms(places, modifier.rooms, notes);
    const isOwner = this.#ownerTerms.has(keyOf(modifier.terms));
    const fits = new Map(
      places.map((place) => [place, fitProperty(place, modifier.terms, this.index, isOwner)]),
    );
    const having = places.filter((place) => fits.get(place)?.fit === "has");
    if (having.length > 0) return having;
    if (modifier.kind === "absent room") {
      notes.findings.push({ risk: "hallucination", name: said, terms: modifier.terms });
      return [];
    }
    const unrecorded = places.filter((place) => fits.get(place)?.fit === "unrecorded");
    if (unrecorded.length > 0) {
      notes.unchecked.push(`The map does not record "${said}", so I could not check it.`);
      return unrecorded;
    }
    const held = this.#some(places, (place) => {
      const fit = fits.get(place);
      return `${this.label(place)}${fit?.fit === "differs" ? ` (${fit.recorded.name}: ${fit.recorded.value})` : ""}`;
    });
    notes.findings.push({ risk: "conflict", text: `None is recorded as "${said}". The map has ${held}.` });
    return [];
  }
}
