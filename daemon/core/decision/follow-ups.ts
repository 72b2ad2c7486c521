// "Then the pharmacy", "no, the other one" and "same again", joined to the trip that they follow.
import type { Finder } from "../grounding/candidates.ts";
import { emptyNotes } from "../grounding/findings.ts";
import type { Trip, World } from "../grounding/world.ts";
import type { Tags } from "../language/evidence.ts";
import { termsOf, withoutLabels } from "../language/names.ts";
import { isSpeaker, type Reading, type Stop } from "../language/readings.ts";
import { entriesOf } from "../language/taggings.ts";

/** A reading that means these very places, in this order. */
export function readingOf({ plan, visits, carrying, constraints, urgent }: Trip, said: Reading): Reading {
  const blank = { in: [], near: [], prop: [], not: [], pointers: [] };
  return {
    ...said,
    act: carrying ? "carry" : "go",
    stops: plan.map((id, rank) => ({ ...blank, rank, chosenIds: [id], visit: visits?.[rank] ?? {} })),
    slow: said.slow || constraints.slow,
    avoidIds: constraints.avoid,
    urgent: said.urgent ?? urgent,
  };
}

function sameKindAs({ chosenIds = [] }: Stop, finder: Finder): string[] {
  const type = finder.index.places.get(chosenIds[0] ?? "")?.type ?? "";
  const kind = withoutLabels(termsOf(type)).join(" ");
  return kind ? finder.find(kind, emptyNotes()).map(({ id }) => id) : [];
}

function lengthened(earlier: Reading, said: Reading): Reading {
  const isCarried = earlier.act === "carry" && said.act !== "carry";
  const kept = earlier.stops.map(({ visit: { isCall: _, ...visit } = {}, ...stop }) => ({ ...stop, visit }));
  const added = said.stops.map((stop): Stop => {
    const { isCall: _, ...visit } = stop.visit ?? {};
    if (isCarried) visit.tray = isSpeaker(stop) ? "collect" : "unload";
    return { ...stop, rank: kept.length + stop.rank, visit };
  });
  return { ...earlier, act: said.act === "carry" ? "carry" : earlier.act, stops: [...kept, ...added] };
}

function changed(earlier: Reading, said: Reading, finder: Finder): Reading | string {
  const [stop, ...more] = said.stops;
  if (!stop || more.length > 0 || said.act !== "go") return said;
  const named = stop.name === undefined ? undefined : finder.find(stop.name, emptyNotes());
  const alike = earlier.stops.filter((old) => {
    const ids = sameKindAs(old, finder);
    return named ? named.some(({ id }) => ids.includes(id)) : ids.length > 1;
  });
  const isDestination = (named || isSpeaker(stop)) && (earlier.stops.length === 1 || earlier.act === "carry");
  const old = alike.length === 1 && !isSpeaker(stop) ? alike[0] : isDestination && earlier.stops.at(-1);
  if (!old) return "I cannot tell which stop to change. Say the whole trip again.";
  const isOther = stop.pointers.includes("other") || (!named && !isSpeaker(stop));
  const pool = named?.map(({ id }) => id) ?? sameKindAs(old, finder);
  const chosenIds = pool.filter((id) => !old.chosenIds?.includes(id));
  if (isOther && chosenIds.length === 0) return "The map has no other one.";
  const { isCall: _, goesIn: __, ...visit } = old.visit ?? {};
  const next: Stop = {
    ...stop,
    ...(isOther && { chosenIds, pointers: stop.pointers.filter((one) => one !== "other" && one !== "it") }),
    rank: old.rank,
    visit: { ...visit, ...(stop.visit?.isCall && earlier.act === "carry" ? {} : stop.visit) },
  };
  return { ...earlier, stops: earlier.stops.map((one) => (one === old ? next : one)) };
}

function followsOf({ follows = {} }: Tags): "nothing" | "add" | "swap" {
  return entriesOf(follows)[0]?.value ?? "nothing";
}

/** The whole trip that the sentence means, or why it cannot follow. One that follows nothing is given back as it is. */
export function withEarlierTrip(
  said: Reading,
  tags: Tags,
  { earlier = {}, finder }: World,
): Reading | string {
  const { proposed, last, isUnderWay } = earlier;
  // "The one in the gym" names nothing by itself, so it can only change a proposal.
  const pointsBack =
    said.stops.length === 1 && said.stops.every(({ name, pointers }) => !name && pointers.includes("it"));
  const follows = proposed && pointsBack && followsOf(tags) === "nothing" ? "swap" : followsOf(tags);
  if (said.act === "again") {
    if (!last) return "I know of no earlier trip of yours. Name the place to go to.";
    return { ...readingOf({ ...last, urgent: undefined }, said), note: "It is your last trip again." };
  }
  if (proposed && follows !== "nothing") {
    const trip = { ...readingOf(proposed, said), note: "This takes the place of your last proposal." };
    return follows === "add" ? lengthened(trip, said) : changed(trip, said, finder);
  }
  if (follows === "swap" && isUnderWay)
    return 'Your trip is approved already, so I cannot change it. Say "cancel", and then where to go.';
  const namesNothing = said.stops.every(({ name }) => name === undefined);
  return follows === "add" && namesNothing && !isUnderWay
    ? "You have no trip to add to. Name the place to go to."
    : said;
}
