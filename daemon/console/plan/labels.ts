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
/** From a name to its own point. A room's middle is left to the robot, which stands there when it is sent to the room. */
const OWN_GAP_PX = { stressed: 15, room: 15, place: 6 };

interface Box extends Point {
  halfWidthPx: number;
  halfHeightPx: number;
}

function shortened(text: string): string {
  const letters = [...text];
  return letters.length > MOST_LETTERS ? `${letters.slice(0, MOST_LETTERS - 1).join("")}…` : text;
}

function boxesFor({ at, rank, within }: Label, halfWidthPx: number): Box[] {
  const away = OWN_GAP_PX[rank];
  const stacked = [1, -1].map((side) => ({ x: at.x, y: at.y + side * (away + LINE_PX / 2) }));
  const beside = [1, -1].map((side) => ({ x: at.x + side * (away + halfWidthPx), y: at.y }));
  const spots =
    rank === "room"
      ? [...stacked.reverse(), at].filter((spot) => !within || encloses(within, spot))
      : [...stacked, ...beside];
  return spots.map((spot) => ({ ...spot, halfWidthPx, halfHeightPx: LINE_PX / 2 }));
}

function overlap(one: Box, other: Box): boolean {
  return (
    Math.abs(one.y - other.y) < one.halfHeightPx + other.halfHeightPx &&
    Math.abs(one.x - other.x) < one.halfWidthPx + other.halfWidthPx + GAP_PX
  );
}

function gapPx(box: Box, { x, y }: Point): number {
  const across = Math.max(0, Math.abs(x - box.x) - box.halfWidthPx);
  return Math.hypot(across, Math.max(0, Math.abs(y - box.y) - box.halfHeightPx));
}

export function isCrowded(placesOnScreen: number, view: View): boolean {
  return placesOnScreen * LEAST_AREA_PX2 > view.widthPx * view.heightPx;
}

/** Of the places on the screen, labels those whose names can be taken for no other's. Zooming in shows more. */
export function layOutLabels(onScreen: Label[], view: View, widthPx: (label: Label) => number): Label[] {
  const wanted = RANKS.filter((rank) => rank !== "place" || !isCrowded(onScreen.length, view)).flatMap(
    (rank) => onScreen.filter((label) => label.rank === rank),
  );
  const dots = onScreen.filter(({ rank }) => rank !== "room");
  const taken: Box[] = [];
  const isFree = (box: Box): boolean =>
    box.x >= box.halfWidthPx &&
    box.x <= view.widthPx - box.halfWidthPx &&
    box.y >= box.halfHeightPx &&
    box.y <= view.heightPx - box.halfHeightPx &&
    !taken.some((other) => overlap(box, other));
  // A place's name is further from each other dot than that dot's own would be. A room's only keeps off them.
  const isClear = (box: Box, label: Label, others: Label[]): boolean =>
    others.every(
      (dot) =>
        dot.id === label.id ||
        gapPx(box, dot.at) >= OWN_GAP_PX[dot.rank] + (label.rank === "room" ? -GAP_PX / 2 : GAP_PX),
    );
  const markers = dots.filter(({ rank }) => rank === "stressed");
  return wanted.flatMap((whole) => {
    const label = { ...whole, text: shortened(whole.text) };
    const free = boxesFor(label, widthPx(label) / 2).filter(isFree);
    // A marker's name is bold and comes first, so it may cover a plain dot if it must.
    const box =
      free.find((one) => isClear(one, label, dots)) ??
      free.find((one) => label.rank === "stressed" && isClear(one, label, markers));
    if (!box) return [];
    taken.push(box);
    return { ...label, at: { x: box.x, y: box.y } };
  });
}
