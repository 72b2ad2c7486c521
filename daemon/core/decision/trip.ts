// A reading that fits the map, as the trip to drive and in words.
import type { Finder } from "../grounding/candidates.ts";
import type { Grounding } from "../grounding/ground.ts";
import type { Trip, World } from "../grounding/world.ts";
import { durationText } from "../language/durations.ts";
import type { Reading } from "../language/readings.ts";
import { privateRoomsOf } from "../world/places.ts";
import { planText } from "./answers.ts";

export function tripOf(reading: Reading, { plan, avoid, origins }: Grounding, { finder }: World): Trip {
  const visits = origins.map(({ stop, waitS }) => ({
    ...(waitS && { waitS }),
    ...reading.stops[stop]?.visit,
  }));
  const enter = privateRoomsOf(
    finder.index.places,
    plan.filter((_, at) => visits[at]?.goesIn),
  );
  return {
    plan,
    constraints: { slow: reading.slow, avoid, ...(enter.length > 0 && { enter }) },
    ...(reading.act === "carry" && { carrying: true }),
    ...(visits.some((visit) => Object.keys(visit).length > 0) && { visits }),
    ...(reading.urgent && { urgent: true }),
  };
}

/** A sentence for each wait and each message. */
export function visitsText({ plan, visits = [] }: Trip, finder: Finder): string[] {
  return visits.flatMap(({ waitS, message }, at) => {
    const place = planText(plan.slice(at, at + 1), finder);
    return [
      ...(message ? [`At ${place} I will say "${message}".`] : []),
      ...(waitS ? [`I will wait ${durationText(waitS)} at ${place}.`] : []),
    ];
  });
}

export function tripText(trip: Trip, remarks: string[], finder: Finder): string {
  const waits = trip.carrying ? ["I will wait at each stop for someone to load or unload."] : [];
  return [`Going to ${planText(trip.plan, finder)}.`, ...waits, ...visitsText(trip, finder), ...remarks].join(
    " ",
  );
}

export function offerText(trip: Trip, { timing }: Reading, finder: Finder): string {
  const { plan, constraints } = trip;
  const how = [
    ...(constraints.slow ? [", slowly"] : []),
    ...constraints.avoid.map((id) => `, keeping away from ${planText([id], finder)}`),
    ...(timing ? [`, ${timing.text}`] : []),
  ];
  return [...visitsText(trip, finder), `Shall I go to ${planText(plan, finder)}${how.join("")}?`].join(" ");
}
