import { distanceM } from "../geometry/geometry.ts";
import type { DistanceTable, Origin } from "../planner/distance-table.ts";
import type { Place } from "../world/places.ts";

/** In a straight line: a chair is next to a table however far the robot must go round it. */
export function apartM(one: Place, other: Place): number {
  return one.position && other.position ? distanceM(one.position, other.position) : Infinity;
}

/** Those that share a room with a landmark. In each room, one stands alone only if it is clearly the nearest. */
export function nearLandmark(candidates: Place[], landmarks: Place[]): Place[] {
  const rooms = new Set(landmarks.map((landmark) => landmark.roomId));
  return [...rooms].flatMap((roomId) => {
    const marks = landmarks.filter((landmark) => landmark.roomId === roomId);
    const gapM = (place: Place): number =>
      Math.min(...marks.filter((mark) => mark !== place).map((mark) => apartM(mark, place)));
    const here = candidates.filter(
      (place) => place.roomId === roomId && marks.some((mark) => mark !== place),
    );
    const [first, second] = here.toSorted((a, b) => gapM(a) - gapM(b));
    const clear =
      first &&
      second &&
      marks.some((mark) => !mark.isRoom) &&
      2 * gapM(first) <= gapM(second) &&
      gapM(second) > 0;
    return clear ? [first] : here;
  });
}

export function extremeOf(
  candidates: Place[],
  from: Origin,
  farthest: boolean,
  distances: DistanceTable,
): Place {
  const rank = (place: Place): number => {
    const travelM = distances.distanceM(from, place.id);
    return farthest && Number.isFinite(travelM) ? -travelM : travelM;
  };
  return candidates.reduce((best, place) => (rank(place) < rank(best) ? place : best));
}

/** The one candidate in the first of these sets of places whose rooms hold exactly one. */
export function byContext(candidates: Place[], contexts: Place[][]): Place | undefined {
  for (const context of contexts) {
    const here = candidates.filter(
      ({ roomId }) => roomId && context.some((place) => place.roomId === roomId),
    );
    if (here.length > 0) return here.length === 1 ? here[0] : undefined;
  }
  return undefined;
}
