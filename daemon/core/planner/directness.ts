// A route to a point shows how far it is, so it gives up some clearance rather than go far round.
import { type Point, pathLengthM } from "../geometry/geometry.ts";
import type { ConfigurationSpace } from "./configuration-space.ts";
import { smooth } from "./smoothing.ts";

/** Of the shortest path's length. */
const MOST_STRETCH = 1.09;
const CAUTIONS = [1, 0.3, 0.1, 0.02];
/** The clearance that less caution may cost at the narrowest point. */
const CLEARANCE_GIVEN_UP_M = 0.03;

/**
 * Smooths the path that keeps clear of walls. Where that is too long, it takes the shortest path, and then
 * less caution, so long as the narrowest point of either stays much as it was.
 */
export function directRoute(roomyPath: Point[], shortestPath: Point[], space: ConfigurationSpace): Point[] {
  const roomy = smooth(roomyPath, space);
  const mostM = MOST_STRETCH * pathLengthM(shortestPath);
  if (pathLengthM(roomy) <= mostM) return roomy;
  const ways = [roomyPath, shortestPath].map((path) => ({
    path,
    neededM: space.clearanceAlongM(smooth(path, space)) - CLEARANCE_GIVEN_UP_M,
  }));
  for (const caution of CAUTIONS) {
    for (const { path, neededM } of ways) {
      const route = smooth(path, space, caution);
      if (pathLengthM(route) <= mostM && space.clearanceAlongM(route) >= neededM) return route;
    }
  }
  return roomy;
}
