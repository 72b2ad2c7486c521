import { encloses, type Point } from "../../core/geometry/geometry.ts";
import type { View } from "./view.ts";

/** In the order in which they get room. A stressed place is a stop or a candidate, and has a marker. */
const RANKS = ["stressed", "room", "place"] as const;

export interface Label {
  id: string;
  text: string;
  rank: (typeof RANKS)[number];
  /** On the screen: the place going in, and the middle of its text coming out. */
  at: Point;
  /** A room's outline on the screen, which its name must not leave. */
  within?: Point[] | undefined;
}

const LINE_PX = 14;
const GAP_PX = 4;
const MOST_LETTERS = 28;
/** With less screen than this for each place, nobody could tell which dot a name belongs to. */
const LEAST_AREA_PX2 = 1200;
/** A room's name leaves its middle to the robot, which stands there when it is sent to the room. */
const LINES_AWAY = { stressed: [1.6, -1.6], room: [-1.6, 1.6, 0], place: [1.1, -1.1] };

interface Box extends Point {
  halfWidthPx: number;
  halfHeightPx: number;
}

function shortened(text: string): string {
  const letters = [...text];
  return letters.length > MOST_LETTERS ? `${letters.slice(0, MOST_LETTERS - 1).join("")}…` : text;
}

function boxesFor({ at, rank, within }: Label, halfWidthPx: number): Box[] {
  const stacked = LINES_AWAY[rank].map((lines) => ({ x: at.x, y: at.y + lines * LINE_PX }));
  const beside = [1, -1].map((side) => ({ x: at.x + side * (halfWidthPx + 2 * GAP_PX), y: at.y }));
  const spots =
    rank === "place" ? [...stacked, ...beside] : stacked.filter((spot) => !within || encloses(within, spot));
  return spots.map((spot) => ({ ...spot, halfWidthPx, halfHeightPx: LINE_PX / 2 }));
}

function overlap(one: Box, other: Box): boolean {
  return (
    Math.abs(one.y - other.y) < one.halfHeightPx + other.halfHeightPx &&
    Math.abs(one.x - other.x) < one.halfWidthPx + other.halfWidthPx + GAP_PX
  );
}

export function isCrowded(placesOnScreen: number, view: View): boolean {
  return placesOnScreen * LEAST_AREA_PX2 > view.widthPx * view.heightPx;
}

/** Of the places on the screen, labels those whose names touch no other name or dot. Zooming in shows more. */
export function layOutLabels(onScreen: Label[], view: View, widthPx: (label: Label) => number): Label[] {
  const wanted = RANKS.filter((rank) => rank !== "place" || !isCrowded(onScreen.length, view)).flatMap(
    (rank) => onScreen.filter((label) => label.rank === rank),
  );
  const taken: Box[] = wanted
    .filter(({ rank }) => rank !== "room")
    .map(({ at }) => ({ ...at, halfWidthPx: 0, halfHeightPx: GAP_PX }));
  const isFree = (box: Box): boolean =>
    box.x >= box.halfWidthPx &&
    box.x <= view.widthPx - box.halfWidthPx &&
    !taken.some((other) => overlap(box, other));
  return wanted.flatMap((whole) => {
    const label = { ...whole, text: shortened(whole.text) };
    const box = boxesFor(label, widthPx(label) / 2).find(isFree);
    if (!box) return [];
    taken.push(box);
    return { ...label, at: { x: box.x, y: box.y } };
  });
}
