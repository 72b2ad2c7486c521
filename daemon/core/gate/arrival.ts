// Whether a route's end counts as reaching a place.
import { distanceM, type Point, type Pose, pointAlong } from "../geometry/geometry.ts";
import type { OccupancyGrid } from "../world/grid.ts";
import { type Place, placesOf } from "../world/places.ts";
import { isInside } from "./clearance.ts";
import type { Snapshot } from "./snapshot.ts";
import { ROOMY_M, wallGapM } from "./walls.ts";

const ARRIVAL_M = { least: 0.4, most: 0.7, beyondBody: 0.25, furtherByWalls: 1.5 };
/** A line that comes no nearer to a wall than this surely misses it. */
const DOUBT_M = 0.02;
/** With this much to spare all round it, nothing about a place can keep the robot further off. */
const OPEN_M = 0.9;
const RAYS = 16;
const ON_POSE_M = 0.01;

/** Whether the robot could stand beside the point with nothing between. If not, it is in or under something. */
function isInTheOpen(grid: OccupancyGrid, position: Point, radiusM: number, rangeM: number): boolean {
  return Array.from({ length: RAYS }, (_, ray) => (2 * Math.PI * ray) / RAYS).some((angleRad) => {
    const spot = { x: position.x + rangeM * Math.cos(angleRad), y: position.y + rangeM * Math.sin(angleRad) };
    return (
      wallGapM(grid, position, spot, 2 * DOUBT_M) > DOUBT_M &&
      wallGapM(grid, spot, spot, 2 * (radiusM + ROOMY_M)) > radiusM + ROOMY_M / 2
    );
  });
}

/** Whether the robot itself would fit on the point, so that it is no part of any furniture. */
function isFloor(grid: OccupancyGrid, position: Point, radiusM: number): boolean {
  return wallGapM(grid, position, position, radiusM + ROOMY_M) > radiusM + ROOMY_M / 3;
}

/** Between walls, the robot may stop further off if it could come no nearer, but never behind one. */
export function arrives(end: Point, place: Place, { map, grid, robot }: Snapshot): boolean {
  const [{ position }, radiusM] = [place, robot.radius_m];
  if (!position) return false;
  const mostM = Math.max(ARRIVAL_M.most, radiusM + ARRIVAL_M.beyondBody);
  const gapM = distanceM(end, position);
  if (!(place.isRoom || gapM >= ARRIVAL_M.least)) return false;
  if (!grid) return gapM <= mostM;
  const room = map.rooms.find(({ id }) => id === place.roomId);
  const isInRoom = (point: Point): boolean => room?.outline !== undefined && isInside(point, room.outline);
  if (place.isRoom && !room?.position && isInRoom(end)) return true;
  if (!(gapM <= mostM + ARRIVAL_M.furtherByWalls)) return false;
  const isBehindWall =
    wallGapM(grid, position, end, DOUBT_M) === 0 &&
    ((isInRoom(position) && !isInRoom(end)) ||
      isFloor(grid, position, radiusM) ||
      isInTheOpen(grid, position, radiusM, mostM));
  if (isBehindWall) return false;
  if (gapM <= mostM) return true;
  if (wallGapM(grid, position, position, 2 * (radiusM + OPEN_M)) > radiusM + OPEN_M) return false;
  const beside = pointAlong(position, end, mostM / gapM);
  return wallGapM(grid, end, beside, 2 * (radiusM + ROOMY_M)) <= radiusM + ROOMY_M;
}

export function arrivesAtPose(end: Point, facingRad: number | null, pose: Pose): boolean {
  return distanceM(end, pose) <= ON_POSE_M && facingRad === pose.heading;
}

/** The rooms whose outlines hold the point, and the places that a trip could end there for. */
export function placesAt(point: Point, snapshot: Snapshot): string[] {
  const { map, robot } = snapshot;
  const mostM = Math.max(ARRIVAL_M.most, robot.radius_m + ARRIVAL_M.beyondBody);
  const inside = map.rooms.filter(({ outline }) => outline && isInside(point, outline));
  const near = [...placesOf(map).values()].filter(
    ({ position }) => position && distanceM(point, position) <= mostM,
  );
  return [...inside, ...near].map(({ id }) => id);
}
