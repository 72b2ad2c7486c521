import type { Point } from "../geometry/geometry.ts";
import type { SemanticMap, Zone } from "./map-schema.ts";

export interface Area {
  id: string;
  outline: Point[];
}

/** An object is a point on the map, so to avoid one is to keep out of a square around it. */
const AVOIDED_HALF_WIDTH_M = 0.5;

/** The floor that "avoid this place" rules out. Unknown for a room with no outline. */
export function avoidedArea(map: SemanticMap, placeId: string): Area | undefined {
  const centre = map.objects.find((object) => object.id === placeId)?.position;
  const corner = (from: Point, east: number, north: number): Point => ({
    x: from.x + east * AVOIDED_HALF_WIDTH_M,
    y: from.y + north * AVOIDED_HALF_WIDTH_M,
  });
  const outline = centre
    ? [corner(centre, -1, -1), corner(centre, 1, -1), corner(centre, 1, 1), corner(centre, -1, 1)]
    : map.rooms.find((room) => room.id === placeId)?.outline;
  return outline && { id: `avoid:${placeId}`, outline };
}

export interface Restrictions {
  keepOut: Area[];
  slowZones: (Area & { maxSpeedMps: number })[];
}

/** The map's zones, the policy's, and the places that one instruction rules out. */
export function restrictionsOf(map: SemanticMap, policyZones: Zone[], avoid: string[]): Restrictions {
  const restrictions: Restrictions = { keepOut: [], slowZones: [] };
  for (const zone of [...(map.zones ?? []), ...policyZones]) {
    const area = { id: zone.id, outline: zone.outline };
    if (zone.kind === "keepout") restrictions.keepOut.push(area);
    else restrictions.slowZones.push({ ...area, maxSpeedMps: zone.max_speed_mps });
  }
  restrictions.keepOut.push(...avoid.flatMap((id) => avoidedArea(map, id) ?? []));
  return restrictions;
}
