// Keeps a leg out of private and closed rooms, and ends it at the door of a private one.
import type { Leg } from "../contract/permit.ts";
import { distanceM, encloses, type Point, pointAlong, segmentsOf } from "../geometry/geometry.ts";
import { bearingRad, distanceToZoneM } from "../geometry/plane.ts";
import type { BarredRoom } from "../world/barred-rooms.ts";

const SAMPLE_M = 0.02;
/** Between the body and the room. In a narrow corridor it goes back along its route no more than the second. */
const DOOR_GAP_M = { wanted: 0.15, mostBack: 0.3 };

interface Sample {
  point: Point;
  /** How many of the route's points come before it. */
  after: number;
}

function samplesOf(points: Point[]): Sample[] {
  const samples = segmentsOf(points).flatMap(([from, to], index) => {
    const count = Math.ceil(distanceM(from, to) / SAMPLE_M);
    return Array.from({ length: count }, (_, at) => ({
      point: pointAlong(from, to, (at + 1) / count),
      after: index + 1,
    }));
  });
  return [{ point: points[0] as Point, after: 0 }, ...samples];
}

/** Those that the route enters, or comes within a sample of. */
export function roomsCrossed(points: Point[], rooms: BarredRoom[]): BarredRoom[] {
  const samples = rooms.length > 0 ? samplesOf(points) : [];
  return rooms.filter(({ outline }) => {
    const [first] = outline as [Point];
    const reachM = Math.max(...outline.map((corner) => distanceM(first, corner))) + SAMPLE_M;
    return samples.some(
      ({ point }) => distanceM(first, point) <= reachM && distanceToZoneM(point, outline) < SAMPLE_M,
    );
  });
}

/** The leg as far as the room's door, facing in. */
export function toTheDoor(leg: Leg, { outline }: BarredRoom, radiusM: number): Leg {
  const samples = samplesOf(leg.points);
  const entry = samples.findIndex(({ point }) => encloses(outline, point));
  if (entry < 0) return leg;
  const mostBack = (radiusM + DOOR_GAP_M.mostBack) / SAMPLE_M;
  const end = samples.findLast(
    ({ point }, at) =>
      at === 0 ||
      (at < entry &&
        (entry - at >= mostBack || distanceToZoneM(point, outline) >= radiusM + DOOR_GAP_M.wanted)),
  ) as Sample;
  const points = [...leg.points.slice(0, end.after), end.point];
  return { ...leg, points, facingRad: bearingRad(end.point, (samples[entry] as Sample).point) };
}
