import { distanceM, type Point, type Pose } from "../geometry/geometry.ts";
import { wrapRad } from "../geometry/plane.ts";
import { CELL } from "../world/grid.ts";
import { misfitAt, STRAY_COST, toleranceM } from "./fit.ts";
import { type Outline, thinned } from "./outline.ts";
import { type Guess, refined } from "./refine.ts";
import type { WallField } from "./wall-field.ts";

export interface Match {
  pose: Pose;
  misfit: number;
  /** The misfit, and a penalty for lying far from the guess. */
  cost: number;
}

export interface Wanted {
  /** No match may cost more. */
  mostCost: number;
  /** Also keep the matches that cost this much more than the best. */
  margin: number;
}

export interface Found<Kind extends Match = Match> {
  /** Best first, and each a different place. */
  matches: Kind[];
  /** False if so much of the map fitted that some of it was passed over. */
  complete: boolean;
}

/** Poses within so much of some centres, in x, in y and in heading. */
interface Boxes {
  centres: Pose[];
  halfM: number;
  halfRad: number;
}

/** The most boxes kept at each size, and the most matches tried from larger boxes and from the smallest. */
interface Effort {
  boxes: number;
  tries: number;
  leaves: number;
}

/** The match that a pose settles into, unless the robot cannot be there. */
type Settle<Kind extends Match> = (start: Pose) => Kind | undefined;

/** `refined` finds its way from anywhere in a box this small. */
const LEAF = { halfM: 0.1, halfRad: 0.025 };
const SAME_PLACE = { m: 0.35, rad: 0.2 };
const BOUND_RETURNS = 48;
const MATCH_RETURNS = 120;
/** What one standard deviation from the guess costs. */
const GUESS_COST = 0.008;
const EFFORT = {
  near: { boxes: 400, tries: 2, leaves: 8 },
  glance: { boxes: 3000, tries: 16, leaves: 60 },
  thorough: { boxes: 100_000, tries: 0, leaves: 1500 },
};

export function isSamePlace(one: Pose, other: Pose): boolean {
  return (
    distanceM(one, other) < SAME_PLACE.m && Math.abs(wrapRad(one.heading - other.heading)) < SAME_PLACE.rad
  );
}

/** The match that a pose settles into. */
export function matchFrom(field: WallField, outline: Outline, start: Pose, guess?: Guess): Match {
  const pose = refined(field, outline, start, guess ?? { pose: start, spreadM: 0.3, spreadRad: 0.3 });
  const misfit = misfitAt(field, outline, pose);
  return { pose, misfit, cost: misfit + (guess ? penalty(guess, pose, 0, 0) : 0) };
}

export function forMatching(outline: Outline): Outline {
  return thinned(outline, MATCH_RETURNS);
}

/** Looks within three standard deviations of the guess. */
export function searchNear(field: WallField, outline: Outline, guess: Guess, wanted: Wanted): Match[] {
  // A guess may know better than the map, which often leaves gaps in the floor.
  const settle = (start: Pose): Match => matchFrom(field, outline, start, guess);
  return search(field, outline, boxRound(guess), wanted, EFFORT.near, settle, guess).matches;
}

/** Likewise, for a caller with a finer fit of its own. No cost may be below what the stray returns cost. */
export function searchWith<Kind extends Match>(
  settle: Settle<Kind>,
  field: WallField,
  outline: Outline,
  window: Guess,
  wanted: Wanted,
  effort: Effort,
): Kind[] {
  return search(field, outline, boxRound(window), wanted, effort, settle).matches;
}

function boxRound({ pose, spreadM, spreadRad }: Guess): Boxes {
  return { centres: [pose], halfM: 3 * spreadM, halfRad: Math.min(Math.PI, 3 * spreadRad) };
}

function onFloor(field: WallField, outline: Outline): Settle<Match> {
  return (start) => {
    const match = matchFrom(field, outline, start);
    return field.cellAt(match.pose.x, match.pose.y) === CELL.free ? match : undefined;
  };
}

/** Every heading, on all of the floor that is wanted. */
function floorBoxes(field: WallField, isWanted: (square: Point) => boolean = () => true): Boxes {
  const headings = 16;
  const halfM = 4 * LEAF.halfM;
  const centres = field
    .floorSquares(2 * halfM)
    .filter(isWanted)
    .flatMap(({ x, y }) =>
      Array.from({ length: headings }, (_, index) => ({ x, y, heading: (2 * Math.PI * index) / headings })),
    );
  return { centres, halfM, halfRad: Math.PI / headings };
}

/** The best match that a quick search finds on the floor within `radiusM`, so its cost does not grow with the map. */
export function glanceRound(
  field: WallField,
  outline: Outline,
  centre: Point,
  radiusM: number,
  mostCost: number,
): Match | undefined {
  const boxes = floorBoxes(field, (square) => distanceM(square, centre) <= radiusM);
  return search(field, outline, boxes, { mostCost, margin: 0 }, EFFORT.glance, onFloor(field, outline))
    .matches[0];
}

export function searchEverywhere(field: WallField, outline: Outline, wanted: Wanted): Found {
  const boxes = floorBoxes(field);
  const settle = onFloor(field, outline);
  // A glance nearly always finds the best match, which leaves little for the search for its rivals to try.
  const glance = search(field, outline, boxes, wanted, EFFORT.glance, settle);
  const [best] = glance.matches;
  if (!best || glance.complete) return glance;
  const mostCost = Math.min(wanted.mostCost, best.cost + wanted.margin);
  const { matches, complete } = search(
    field,
    outline,
    boxes,
    { ...wanted, mostCost },
    EFFORT.thorough,
    settle,
  );
  return { matches: closeRivals(glance.matches.reduce(withMatch, matches), wanted), complete };
}

/** Branch and bound: halves the boxes, and drops each one in which no pose could rival the best match yet. */
function search<Kind extends Match>(
  field: WallField,
  outline: Outline,
  start: Boxes,
  wanted: Wanted,
  effort: Effort,
  settle: Settle<Kind>,
  guess?: Guess,
): Found<Kind> {
  const few = thinned(outline, BOUND_RETURNS);
  let matches: Kind[] = [];
  let complete = true;
  const limit = (): number => limitOf(matches, wanted);

  for (let boxes = start; boxes.centres.length > 0; boxes = halved(boxes)) {
    const ranked = promising(field, few, boxes, limit(), guess);
    const isLeaf = boxes.halfM <= LEAF.halfM && boxes.halfRad <= LEAF.halfRad;
    // Good matches found early make the limit tight. Large boxes' centres are too far out to lead to one.
    let tries = isLeaf ? effort.leaves : boxes.halfM <= 2 * LEAF.halfM ? effort.tries : 0;
    const tried: Pose[] = [];
    for (const { centre, leastCost } of ranked) {
      if (leastCost > limit() || tried.some((pose) => isBeside(pose, centre))) continue;
      if (tries === 0) {
        complete &&= !isLeaf;
        break;
      }
      tries -= 1;
      tried.push(centre);
      const match = settle(centre);
      if (match) matches = withMatch(matches, match);
    }
    if (isLeaf) break;
    const kept = ranked.filter(({ leastCost }) => leastCost <= limit());
    complete &&= kept.length <= effort.boxes;
    boxes = { ...boxes, centres: kept.slice(0, effort.boxes).map(({ centre }) => centre) };
  }
  return { matches: closeRivals(matches, wanted), complete };
}

function limitOf(matches: Match[], { mostCost, margin }: Wanted): number {
  return Math.min(mostCost, (matches[0]?.cost ?? mostCost) + margin);
}

function closeRivals<Kind extends Match>(matches: Kind[], wanted: Wanted): Kind[] {
  return matches.filter(({ cost }) => cost <= limitOf(matches, wanted));
}

/** Keeps the better of two matches at one place. */
function withMatch<Kind extends Match>(matches: Kind[], match: Kind): Kind[] {
  if (matches.some(({ pose, cost }) => cost <= match.cost && isSamePlace(pose, match.pose))) return matches;
  const others = matches.filter(({ pose }) => !isSamePlace(pose, match.pose));
  return [...others, match].sort((one, other) => one.cost - other.cost);
}

function isBeside(one: Pose, other: Pose): boolean {
  const withinM = 2.5 * LEAF.halfM;
  return (
    Math.abs(one.x - other.x) < withinM &&
    Math.abs(one.y - other.y) < withinM &&
    Math.abs(wrapRad(one.heading - other.heading)) < 4.5 * LEAF.halfRad
  );
}

function halved({ centres, halfM, halfRad }: Boxes): Boxes {
  const [coarseM, coarseRad] = [halfM / LEAF.halfM, halfRad / LEAF.halfRad];
  const splitsPlace = coarseM > 1 && coarseM > coarseRad / 3;
  const splitsHeading = coarseRad > 1 && coarseRad > coarseM / 3;
  const shiftsM = splitsPlace ? [-halfM / 2, halfM / 2] : [0];
  const turnsRad = splitsHeading ? [-halfRad / 2, halfRad / 2] : [0];
  const halves: Pose[] = [];
  for (const { x, y, heading } of centres) {
    for (const byRad of turnsRad) {
      for (const byX of shiftsM) {
        for (const byY of shiftsM) halves.push({ x: x + byX, y: y + byY, heading: heading + byRad });
      }
    }
  }
  return { centres: halves, halfM: halfM / shiftsM.length, halfRad: halfRad / turnsRad.length };
}

/** The boxes that might hold a pose within the limit, those whose centres fit best first. */
function promising(
  field: WallField,
  { returns }: Outline,
  { centres, halfM, halfRad }: Boxes,
  limit: number,
  guess: Guess | undefined,
): { centre: Pose; leastCost: number; rank: number }[] {
  // A return moves only so far within a box, and its distance from a wall can shrink by no more.
  const slacksM = Float64Array.from(returns, ({ rangeM }) =>
    Math.hypot(Math.SQRT2 * halfM, rangeM * halfRad),
  );
  const tolerancesM = Float64Array.from(returns, ({ rangeM }) => toleranceM(field, rangeM));
  const aheadsM = Float64Array.from(returns, ({ x }) => x);
  const leftsM = Float64Array.from(returns, ({ y }) => y);
  const share = STRAY_COST / returns.length;
  const boxes = [];
  for (const centre of centres) {
    const cos = Math.cos(centre.heading);
    const sin = Math.sin(centre.heading);
    const { x: centreX, y: centreY } = centre;
    let leastCost = guess ? penalty(guess, centre, halfM, halfRad) : 0;
    let rank = leastCost;
    for (let index = 0; index < returns.length && leastCost <= limit; index += 1) {
      const x = aheadsM[index] as number;
      const y = leftsM[index] as number;
      const offM = field.distanceM(centreX + cos * x - sin * y, centreY + sin * x + cos * y);
      const slackM = slacksM[index] as number;
      const withinM = tolerancesM[index] as number;
      rank += share * Math.min(1, (offM / (withinM + slackM)) ** 2);
      if (offM > slackM) leastCost += share * Math.min(1, ((offM - slackM) / withinM) ** 2);
    }
    if (leastCost <= limit) boxes.push({ centre, leastCost, rank });
  }
  return boxes.sort((one, other) => one.rank - other.rank);
}

/** The least that any pose in the box pays for its distance from the guess. */
function penalty({ pose, spreadM, spreadRad }: Guess, centre: Pose, halfM: number, halfRad: number): number {
  const offX = Math.max(0, Math.abs(centre.x - pose.x) - halfM);
  const offY = Math.max(0, Math.abs(centre.y - pose.y) - halfM);
  const offRad = Math.max(0, Math.abs(wrapRad(centre.heading - pose.heading)) - halfRad);
  return GUESS_COST * ((offX ** 2 + offY ** 2) / spreadM ** 2 + (offRad / spreadRad) ** 2);
}
