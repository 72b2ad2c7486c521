// Private and closed rooms. A robot is in one when its centre is, so an outline may lie along a corridor's wall.
import type { Leg } from "../contract/permit.ts";
import type { Point } from "../geometry/geometry.ts";
import { type BarredRoom, barredRoomsOf } from "../world/barred-rooms.ts";
import { bodyTouches, isInside, routeTouches } from "./clearance.ts";
import { poseOf } from "./proposal.ts";
import type { Case, Problem } from "./rules.ts";

/** The most between the body and a room whose door it waits at. */
const AT_DOOR_M = 0.4;

function holds({ snapshot: { map } }: Case, { id }: BarredRoom, placeId: string): boolean {
  return id === placeId || map.rooms.some((room) => room.id === id && room.objects.includes(placeId));
}

/** It is inside already, or was asked in: by the instruction, by an operator's pose, or by the policy's home. */
function mayBeIn(trial: Case, room: BarredRoom, { stopId, points }: Leg): boolean {
  const { proposal, snapshot } = trial;
  const pose = poseOf(proposal, stopId);
  if (isInside(points[0] as Point, room.outline)) return true;
  if (pose) return isInside(pose, room.outline);
  const isAsked = proposal.constraints.enter?.includes(room.id) || stopId === snapshot.policy.home?.place;
  // A stop in a closed room is `available-place`'s to refuse.
  return (isAsked || room.why === "closed") && holds(trial, room, stopId);
}

export function crossedRoom(trial: Case): Problem {
  const { proposal, snapshot } = trial;
  const room = barredRoomsOf(snapshot.map, snapshot.unavailable).find((barred) =>
    proposal.legs.some((leg) => routeTouches(leg.points, 0, barred.outline) && !mayBeIn(trial, barred, leg)),
  );
  return room && `the route goes into "${room.name}", which is ${room.why}`;
}

/** Whether the leg ends just outside the private room that holds its stop. */
export function endsAtDoor(trial: Case, { stopId, points }: Leg): boolean {
  const { map, robot } = trial.snapshot;
  const end = points.at(-1) as Point;
  return barredRoomsOf(map, []).some(
    (room) =>
      holds(trial, room, stopId) &&
      !isInside(end, room.outline) &&
      bodyTouches(end, robot.radius_m + AT_DOOR_M, room.outline),
  );
}
