import { distanceM } from "../geometry/geometry.ts";
import { literalKey } from "../language/names.ts";
import { isOrdered, isSpeaker, type Reading, type Stop } from "../language/readings.ts";
import { MAX_STOPS } from "../language/words.ts";
import type { GroupMember } from "../planner/visiting-order.ts";
import type { Place } from "../world/places.ts";
import type { Finder } from "./candidates.ts";
import { type Description, describeStops } from "./description.ts";
import { emptyNotes, type Notes } from "./findings.ts";
import { orderGroup } from "./group-order.ts";
import { type Origin, withRounds } from "./rounds.ts";
import { type Surroundings, settle } from "./settle.ts";
import { spotNames } from "./spotting.ts";
import type { World } from "./world.ts";

/** One reading, laid on the map. The plan is whole only where there are no findings. */
export interface Grounding extends Notes {
  plan: string[];
  /** For each place of the plan: which of the reading's stops it came from, and how long its round waits there. */
  origins: Origin[];
  avoid: string[];
}

const HOME = /^(home|base|home base|(re)?charged?)$/;
const CHARGER = /^(charger|dock|home position|(charging|docking) (station|dock|point))$/;
const AT_A_PLACE_M = 1;

export function ground(reading: Reading, world: World): Grounding {
  const { finder } = world;
  const notes = emptyNotes();
  const tooMany = (count: number): boolean => {
    if (count > MAX_STOPS)
      notes.findings.push({
        risk: "unsupported",
        text: `That is more than ${MAX_STOPS} stops. Split it up.`,
      });
    return count > MAX_STOPS;
  };
  if (tooMany(reading.stops.length)) return { ...notes, plan: [], origins: [], avoid: [] };
  if (reading.stops.length === 0)
    notes.findings.push({ risk: "ambiguity", text: "I cannot tell where to go. Name the place." });

  if (reading.act === "carry" && reading.stops.length === 1 && reading.stops.every(isSpeaker))
    notes.findings.push({ risk: "ambiguity", text: 'Where from? Say "bring it to me from PLACE".' });

  const named = reading.stops.map((stop) => orPhone(orStart(orHome(stop, world), reading, world), world));
  const listed = withRounds(named, world);
  for (const id of listed.flatMap(({ stop }) => stop.chosenIds ?? []))
    if (!finder.index.places.has(id))
      notes.findings.push({ risk: "unsupported", text: `The map has no place with the id "${id}".` });
  const descriptions = describeStops(
    listed.map(({ stop }) => stop),
    finder,
    notes,
  );
  const avoided = [
    ...reading.avoid.flatMap((name) => ruledOut(name, finder, notes)).flat(),
    ...(reading.avoidIds ?? []).flatMap((id) => finder.index.places.get(id) ?? []),
  ];
  const never = reading.never.flatMap((name) => ruledOut(name, finder, emptyNotes()));
  for (const description of descriptions) leaveOut(description, [...avoided, ...never.flat()]);

  const planned = planGroups(descriptions, world, notes);
  const stops = planned.map(({ place }) => place);
  const originOf = (at: number): Origin => listed[at]?.origin as Origin;
  for (const finding of notes.findings)
    if (finding.risk === "ambiguity" && finding.stop !== undefined)
      finding.stop = originOf(finding.stop).stop;
  // Keeping away from a later stop until an earlier one is reached only sets the order.
  const isLater = (place: Place): boolean =>
    isOrdered(reading.stops) && stops.slice(1).some(({ id, roomId }) => [id, roomId].includes(place.id));
  const neverReached = (reading.notYet ?? [])
    .flatMap((name) => ruledOut(name, finder, emptyNotes()))
    .filter((places) => notes.findings.length === 0 && !places.some(isLater));
  const avoid = [...avoided, ...neverReached.flat()];
  const forbidden = [...avoid, ...never.filter((places) => places.length === 1).flat()];
  for (const place of stops.filter(
    (stop) => forbidden.includes(stop) || avoid.some(({ id }) => id === stop.roomId),
  )) {
    notes.findings.push({
      risk: "conflict",
      text: `You ask me both to go to ${finder.label(place)} and to keep away from it.`,
    });
  }
  for (const place of stops.filter((stop) => !stop.position)) {
    notes.findings.push({
      risk: "unsupported",
      text: `The map does not say where ${finder.label(place)} is. Give it a position.`,
    });
  }
  tooMany(stops.length);
  if (reading.way) notes.choices.push("I will take the map's route in place of your directions.");
  if (reading.note) notes.choices.push(reading.note);
  return {
    ...notes,
    plan: stops.map(({ id }) => id),
    origins: planned.map(({ at }) => originOf(at)),
    avoid: [...new Set(avoid.map(({ id }) => id))],
  };
}

/** The places that each name in a phrase rules out. A list with no commas is read as one phrase. */
function ruledOut(phrase: string, finder: Finder, notes: Notes): Place[][] {
  const trial = emptyNotes();
  finder.find(phrase, trial);
  const parts = spotNames(phrase.split(" "), finder.index);
  const isList = trial.findings.length + trial.unchecked.length > 0 && parts.every(({ named }) => named);
  return (isList ? parts.map(({ word }) => word) : [phrase]).map((name) => finder.find(name, notes));
}

/** "Home" is the policy's home, unless the map gives that name to a place. */
function orHome(stop: Stop, { home, finder }: World): Stop {
  const { name = "", chosenIds } = stop;
  if (chosenIds || !home || !finder.index.places.has(home)) return stop;
  const isHome = HOME.test(name)
    ? !finder.index.byLiteral.has(name)
    : CHARGER.test(name) && finder.find(name, emptyNotes()).length === 0;
  return isHome ? { ...stop, chosenIds: [home] } : stop;
}

/** A person whom no place is named after is where their phone says. */
function orPhone(stop: Stop, { people = [], finder }: World): Stop {
  const { name = "", chosenIds } = stop;
  const person = people.find((one) => literalKey(one.name) === literalKey(name));
  const isUnplaced = person && !chosenIds && finder.findPerson(name, emptyNotes()).length === 0;
  return isUnplaced ? { ...stop, chosenIds: [person.place] } : stop;
}

/** For a speaker with no place, "and come back" ends at the place that the robot sets off from, if it is at one. */
function orStart(stop: Stop, { act, stops }: Reading, { here, start, finder }: World): Stop {
  const isWayBack = act === "go" && stops.length > 1 && stop.pointers.includes("back") && !stop.name;
  if (!isWayBack || here !== undefined) return stop;
  const gapM = ({ position }: Place): number => (position ? distanceM(position, start) : Infinity);
  const [nearest] = [...finder.index.places.values()]
    .filter((place) => gapM(place) <= AT_A_PLACE_M)
    .sort((a, b) => gapM(a) - gapM(b));
  return nearest ? { ...stop, chosenIds: [nearest.id] } : stop;
}

/** What is ruled out settles a choice. Where it would leave nothing, the plan shows the contradiction. */
function leaveOut(description: Description, out: Place[]): void {
  const left = description.candidates?.filter(
    (place) => !out.some(({ id }) => id === place.id || id === place.roomId),
  );
  if (left?.length) description.candidates = left;
}

/** Each place, with the description that gave it. */
function planGroups(descriptions: Description[], world: World, notes: Notes): { place: Place; at: number }[] {
  const { finder, distances } = world;
  const ranks = [...new Set(descriptions.map(({ stop }) => stop.rank))].sort((a, b) => a - b);
  const groups = ranks.map((rank) => descriptions.filter(({ stop }) => stop.rank === rank));
  const here = finder.index.places.get(world.here ?? "");
  const nothingAround: Surroundings = {
    finder,
    distances,
    here,
    previous: undefined,
    contexts: [],
    earlier: [],
  };
  const onItsOwn = new Map(
    descriptions.map((description) => {
      const settled = settle(description, nothingAround, emptyNotes());
      return [description, Array.isArray(settled) ? settled : []];
    }),
  );
  const settledIn = (group: Description[]): Place[] => group.flatMap((member) => onItsOwn.get(member) ?? []);

  const nextSettled =
    groups
      .slice(1)
      .map(settledIn)
      .find((places) => places.length > 0) ?? [];

  const plan: Place[] = [];
  const givenBy: number[] = [];
  let previous: Place | undefined;
  for (const [groupAt, group] of groups.entries()) {
    const neighbour = groupAt === 0 ? nextSettled : previous ? [previous] : [];
    const members: GroupMember[] = [];
    const named: Place[] = [];
    const describedBy = new Map<Place | "a late choice", number>();
    let whole = true;
    for (const description of group) {
      const contexts = [settledIn(group.filter((member) => member !== description)), neighbour];
      const around = {
        ...nothingAround,
        contexts,
        previous: named.at(-1) ?? previous,
        earlier: [...plan, ...named],
      };
      const settled = settle(description, around, notes);
      if (!settled) whole = false;
      else if (!Array.isArray(settled)) {
        members.push(settled);
        describedBy.set("a late choice", description.at);
      } else {
        const fresh = settled.filter((place) => !named.includes(place)).slice(0, MAX_STOPS + 1);
        named.push(...fresh);
        for (const place of fresh) describedBy.set(place, description.at);
        members.push(...fresh.map((place) => place.id));
      }
    }
    const following = groups[groupAt + 1] ?? [];
    const [then, ...others] = following.length === 1 ? settledIn(following) : [];
    const ends = { from: plan.at(-1)?.id ?? world.start, thenId: others.length === 0 ? then?.id : undefined };
    for (const id of orderGroup(members, ends, world, notes)) {
      const place = finder.index.places.get(id) as Place;
      if (!named.includes(place)) notes.choices.push(`I chose ${finder.label(place)} by distance.`);
      if (plan.at(-1) === place) continue;
      plan.push(place);
      givenBy.push(describedBy.get(place) ?? (describedBy.get("a late choice") as number));
    }
    previous = whole ? plan.at(-1) : undefined;
  }
  return plan.map((place, index) => ({ place, at: givenBy[index] as number }));
}
