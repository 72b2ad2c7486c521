// Where the robot stands for a place on a floor plan.
import {
  distanceM,
  encloses,
  type Point,
  type Polygon,
  pointAlong,
  quickDistanceM,
} from "../geometry/geometry.ts";
import type { SemanticMap } from "../world/map-schema.ts";
import type { Place, Places } from "../world/places.ts";
import { boundsOf } from "../world/walls.ts";
import { AMPLE_CLEARANCE_M, LEAST_CLEARANCE_M } from "./clearance.ts";
import type { ConfigurationSpace } from "./configuration-space.ts";
import { LineOfSight } from "./line-of-sight.ts";

const RAYS = 48;
/** Keeps the rays off the edges and corners of cells, where rounding would decide what they see. */
const FIRST_RAY_RAD = 0.01;
const RANGE_STEP_M = 0.05;
/** Either way from the stand-off, which leaves 5 cm to miss by within 0.4 to 0.7 m. */
const BAND_M = 0.1;
/** How much further off than the stand-off the robot may stop, where the floor allows no nearer. */
const FURTHER_M = 1.5;
/** The robot would rather stop further off than with less clearance than this. */
const CRAMPED_M = 0.08;
const COMFORTABLE_M = 0.25;
/** Along each side of the box round a room. */
const CLEARANCE_SAMPLES = 24;
export const MOST_APPROACHES: number = 12;

/** The middle of the 0.4 to 0.7 m that counts as beside an object, which leaves room to miss. */
export function standOffM(radiusM: number): number {
  return Math.max(0.55, radiusM + 0.15);
}

/** The parts of a map that say where its places are. */
export interface Layout {
  document: SemanticMap;
  places: Places;
}

/** A point from which the rest of the way to a place is a straight line. */
export interface Approach extends Point {
  rangeM: number;
}

interface Spot extends Approach {
  ray: number;
  cell: number;
  clearanceM: number;
  depthM: number;
  /** The lower, the better. */
  score: number;
}

function preferring<Item>(items: Item[], test: (item: Item) => boolean): Item[] {
  const passed = items.filter(test);
  return passed.length > 0 ? passed : items;
}

function bestOf(spots: Spot[], test: (spot: Spot) => boolean): Spot | undefined {
  let best: Spot | undefined;
  for (const spot of spots) if (!(best && best.score <= spot.score) && test(spot)) best = spot;
  return best;
}

function isJoinedTo(space: ConfigurationSpace, region: number, point: Point): boolean {
  const cell = space.cellAt(point);
  return space.regionOf(cell) === region && space.isClear(point, space.centreOf(cell));
}

/** The middle of a room can be a lift core or a rack. Then it is the nearest of the floor that most of the room is. */
function middleOfFloor(space: ConfigurationSpace, outline: Polygon, middle: Point): Point {
  const { least, most } = boundsOf(outline);
  const byRegion = new Map<number, Point[]>();
  for (let sample = 0; sample < CLEARANCE_SAMPLES ** 2; sample++) {
    const x = least.x + ((most.x - least.x) * ((sample % CLEARANCE_SAMPLES) + 0.5)) / CLEARANCE_SAMPLES;
    const y =
      least.y + ((most.y - least.y) * (Math.floor(sample / CLEARANCE_SAMPLES) + 0.5)) / CLEARANCE_SAMPLES;
    const region = space.regionOf(space.cellAt({ x, y }));
    if (region === 0 || !encloses(outline, { x, y })) continue;
    if (!byRegion.get(region)?.push({ x, y })) byRegion.set(region, [{ x, y }]);
  }
  const [region, points] = [...byRegion].sort((a, b) => b[1].length - a[1].length)[0] ?? [];
  if (!points || region === space.regionOf(space.cellAt(middle))) return middle;
  const roomy = preferring(points, ({ x, y }) => space.clearanceM(x, y) >= COMFORTABLE_M);
  return roomy.reduce((best, point) => (distanceM(point, middle) < distanceM(best, middle) ? point : best));
}

/** The spots from which one place counts as reached. Zones play no part, so none moves a stop to another side. */
export class StopArea {
  /** In the floor's frame, as all points here are. */
  readonly target: Point;
  private readonly space: ConfigurationSpace;
  private readonly idealM: number;
  private readonly nearestM: number;
  private readonly outline: Polygon | undefined;
  private readonly spots: Spot[];
  private readonly best: Spot | undefined;
  private deepestM = 0;
  private bandEndM = 0;

  constructor(space: ConfigurationSpace, place: Place, position: Point, { document, places }: Layout) {
    this.space = space.bare;
    this.idealM = place.isRoom ? 0 : standOffM(space.radiusM);
    this.nearestM = place.isRoom ? 0 : Math.max(this.idealM - BAND_M, space.radiusM + BAND_M);
    const room = document.rooms.find(({ id }) => id === place.roomId);
    this.outline = room?.outline?.map((corner) => space.fromMap(corner));
    const isOnlyOutline = place.isRoom && !room?.position;
    const given = space.fromMap(position);
    this.target = isOnlyOutline && this.outline ? middleOfFloor(this.space, this.outline, given) : given;
    const [centre, nearM] = [space.toMap(this.target), this.furthestM + space.radiusM + 0.2];
    // An object may be missing from the floor plan, so the robot would rather not stand on one.
    const objects = document.objects
      .filter(({ position: { x, y } }) => Math.abs(x - centre.x) < nearM && Math.abs(y - centre.y) < nearM)
      .filter((other) => other.id !== place.id)
      .map((other) => space.fromMap(other.position));
    const middle = place.isRoom
      ? this.target
      : space.fromMap(places.get(place.roomId ?? "")?.position ?? position);
    const scoreOf = (spot: Spot): number =>
      Math.abs(spot.rangeM - this.idealM) +
      2 * Math.max(0, COMFORTABLE_M - spot.clearanceM) -
      0.05 * spot.clearanceM +
      0.02 * distanceM(spot, middle) +
      (objects.some((object) => quickDistanceM(spot, object) < space.radiusM + 0.2) ? 0.6 : 0);
    this.spots = this.candidates();
    for (const spot of this.spots) spot.score = scoreOf(spot);
    this.best = bestOf(this.spots, () => true);
  }

  get isEmpty(): boolean {
    return this.spots.length === 0;
  }

  /** The best spot that the barriers leave, in `region` or else in the largest that has one. */
  bestSpot(space: ConfigurationSpace, region = this.largestRegion(space)): Point | undefined {
    // Barriers take clearance too, so a spot that keeps its own comes first.
    for (const wantedM of [COMFORTABLE_M, CRAMPED_M, LEAST_CLEARANCE_M]) {
      const spot = bestOf(
        this.spots,
        (spot) =>
          isJoinedTo(space, region, spot) &&
          space.clearanceM(spot.x, spot.y) >= Math.min(spot.clearanceM, wantedM) - 1e-6,
      );
      if (spot) return { x: spot.x, y: spot.y };
    }
    return undefined;
  }

  /** The place itself, if the robot fits there. Otherwise, the nearest that it can come from each side. */
  approaches(space: ConfigurationSpace, region: number): Approach[] {
    const { target } = this;
    if (isJoinedTo(space, region, target)) return [{ ...target, rangeM: 0 }];
    const joined = this.spots
      .filter((spot) => isJoinedTo(space, region, spot))
      .sort((a, b) => a.score - b.score);
    const byRay = new Map(joined.map((spot) => [spot.ray, spot]));
    const stride = Math.ceil(byRay.size / MOST_APPROACHES);
    const spots = [...byRay.values()]
      .sort((a, b) => a.ray - b.ray)
      .filter((_, index) => index % stride === 0);
    return spots.map((spot) => {
      const at = (rangeM: number): Point => pointAlong(target, spot, rangeM / spot.rangeM);
      let { rangeM } = spot;
      while (rangeM > RANGE_STEP_M && isJoinedTo(space, region, at(rangeM - RANGE_STEP_M)))
        rangeM -= RANGE_STEP_M;
      return { ...(rangeM === spot.rangeM ? { x: spot.x, y: spot.y } : at(rangeM)), rangeM };
    });
  }

  /** Whether a point is as good to stop on as the best spot, though up to `slackM` further off. */
  accepts(point: Point, space: ConfigurationSpace, slackM: number): boolean {
    const { target, best } = this;
    const rangeM = quickDistanceM(target, point);
    if (!best || rangeM < this.nearestM) return false;
    if (rangeM > Math.min(Math.max(best.rangeM, this.idealM) + slackM, this.bandEndM)) return false;
    const sight = new LineOfSight(space.grid, target, Math.atan2(point.y - target.y, point.x - target.x));
    return (
      sight.depthM(rangeM) <= this.deepestM &&
      (this.isInRoom(point) || !this.isInRoom(best)) &&
      space.clearanceM(point.x, point.y) >= 0.8 * Math.min(best.clearanceM, COMFORTABLE_M)
    );
  }

  private largestRegion(space: ConfigurationSpace): number {
    const largest = (a: number, b: number): number => (space.regionSizeOf(b) > space.regionSizeOf(a) ? b : a);
    return space.regionOf(this.spots.map((spot) => spot.cell).reduce(largest, -1));
  }

  /** No point further from the target is accepted. */
  get furthestStopM(): number {
    return this.bandEndM;
  }

  private get furthestM(): number {
    return standOffM(this.space.radiusM) + FURTHER_M;
  }

  private isInRoom(point: Point): boolean {
    return !this.outline || encloses(this.outline, point);
  }

  private get besideM(): number {
    return standOffM(this.space.radiusM) + BAND_M + 1e-6;
  }

  /** One spot beside the place that is good in every way rules out all that are not, which saves looking further. */
  private candidates(): Spot[] {
    const good = this.standingSpots(this.nearestM - 1e-9, this.besideM).filter(
      (spot) =>
        spot.depthM === 0 &&
        spot.clearanceM >= CRAMPED_M &&
        !this.space.isIsland(spot.cell) &&
        this.isInRoom(spot),
    );
    this.bandEndM = this.besideM;
    return good.length > 0 ? good : this.nearestBand(this.onItsSide(this.standingSpots(0, this.furthestM)));
  }

  private standingSpots(fromM: number, toM: number): Spot[] {
    const { space, nearestM } = this;
    const spots: Spot[] = [];
    for (let ray = 0; ray < RAYS; ray++) {
      const sight = new LineOfSight(space.grid, this.target, FIRST_RAY_RAD + (2 * Math.PI * ray) / RAYS);
      for (let rangeM = nearestM % RANGE_STEP_M; rangeM <= toM; rangeM += RANGE_STEP_M) {
        if (rangeM < fromM) continue;
        const { x, y } = sight.pointAt(rangeM);
        const cell = space.cellAt({ x, y });
        const clearanceM = space.levels[cell] ? space.clearanceM(x, y, AMPLE_CLEARANCE_M) : 0;
        if (clearanceM >= LEAST_CLEARANCE_M)
          spots.push({ x, y, ray, cell, rangeM, clearanceM, depthM: sight.depthM(rangeM), score: Infinity });
      }
    }
    return spots;
  }

  /** Those that see the place. For one inside something, those on the side where it is least buried. */
  private onItsSide(spots: Spot[]): Spot[] {
    const seeing = preferring(spots, (spot) => spot.depthM === 0).filter(
      (spot) => spot.rangeM > this.nearestM - 1e-9,
    );
    // Through a wall and from outside its room, a place is never reached.
    const isWalledIn = this.isInRoom(this.target);
    const allowed = seeing.filter((spot) => spot.depthM === 0 || this.isInRoom(spot) || !isWalledIn);
    const onFloor = preferring(allowed, (spot) => !this.space.isIsland(spot.cell));
    const inRoom = preferring(onFloor, (spot) => this.isInRoom(spot));
    const leastM = Math.min(...inRoom.map((spot) => spot.depthM));
    this.deepestM = leastM === 0 ? 0 : leastM + Math.min(0.1, 0.02 + leastM / 4);
    return inRoom.filter((spot) => spot.depthM <= this.deepestM);
  }

  private nearestBand(spots: Spot[]): Spot[] {
    const { besideM } = this;
    const roomy = preferring(spots, (spot) => spot.clearanceM >= CRAMPED_M);
    const nearestM = Math.min(...roomy.map((spot) => spot.rangeM));
    this.bandEndM = nearestM <= besideM ? besideM : nearestM + 2 * BAND_M;
    return roomy.filter((spot) => spot.rangeM <= this.bandEndM);
  }
}
