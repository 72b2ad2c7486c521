// Masks are painted in picture editors, whose brushes are seldom pure black or fully opaque.
import { type Mask, OCCUPANCY } from "../../core/world/masks.ts";
import { greyOf, PIXEL, type Picture } from "./picture.ts";
import { maskOf, occupancyOf, type RosMap, type RosSettings, unseenGreyOf } from "./ros-map.ts";

/** An editor's colour profile or compression shifts the grey of unseen space by a few steps. */
const UNSEEN_GREY_SPREAD = 8;

/** Paint that can be seen counts as if it were opaque. */
function paintedValueOf(pixel: number, settings: RosSettings): number {
  return occupancyOf(pixel & PIXEL.invisible ? pixel : greyOf(pixel), settings);
}

export function speedMaskOf(map: RosMap): Mask {
  return maskOf(map, paintedValueOf);
}

/** Where the mode gives lighter paint no meaning of its own, it forbids as black does. */
function forbiddingValueOf(pixel: number, settings: RosSettings): number {
  const value = paintedValueOf(pixel, settings);
  if (settings.mode !== "trinary" || pixel & PIXEL.invisible) return value;
  const isUnseen = Math.abs(greyOf(pixel) - unseenGreyOf(settings)) <= UNSEEN_GREY_SPREAD;
  return pixel & PIXEL.coloured || (value === OCCUPANCY.unknown && !isUnseen) ? OCCUPANCY.full : value;
}

/** A mask may be painted over a copy of the floor plan, whose own tints are not paint. */
export function keepOutMaskOf(map: RosMap, plan: Picture): Mask {
  const { columns, rows, pixels } = map.picture;
  if (columns !== plan.columns || rows !== plan.rows) return maskOf(map, forbiddingValueOf);
  const marked = pixels.map((pixel, index) =>
    pixel === plan.pixels[index] ? pixel | PIXEL.unpainted : pixel,
  );
  return maskOf({ ...map, picture: { columns, rows, pixels: marked } }, (pixel, settings) =>
    pixel & PIXEL.unpainted ? occupancyOf(pixel, settings) : forbiddingValueOf(pixel, settings),
  );
}
