import { PNG } from "pngjs";
import { crossingsAtY, segmentsOf } from "../../core/geometry/geometry.ts";
import { alongLine } from "../../core/world/walls.ts";
import { greyPng } from "./picture.ts";
import type { Label, Shape, Sketch } from "./sketch.ts";

/** Labels stand to the upper right of what they name. */
const LABEL_OFFSET_PX = 5;

function xmlText(text: string): string {
  return text
    .replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, " ")
    .replace(/[<>&]/g, (mark) => `&#${mark.charCodeAt(0)};`);
}

function svgShape({ form, points, colour, opacity, widthPx }: Shape): string {
  const common = `points="${points.map(({ x, y }) => `${x.toFixed(1)},${y.toFixed(1)}`).join(" ")}" opacity="${opacity}"`;
  if (form === "area") return `<polygon ${common} fill="${colour}"/>`;
  return `<polyline ${common} fill="none" stroke="${colour}" stroke-width="${widthPx}"/>`;
}

function svgLabel({ at, colour, text }: Label): string {
  const [x, y] = [at.x + LABEL_OFFSET_PX, at.y - LABEL_OFFSET_PX].map(Math.round);
  return `<text x="${x}" y="${y}" fill="${colour}">${xmlText(text)}</text>`;
}

export function sketchSvg({ columns, rows, greys, shapes, labels }: Sketch): string {
  const size = `width="${columns}" height="${rows}"`;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" ${size} viewBox="0 0 ${columns} ${rows}" stroke-linecap="round" stroke-linejoin="round">`,
    `<image ${size} href="data:image/png;base64,${greyPng(columns, rows, greys).toString("base64")}"/>`,
    ...shapes.map(svgShape),
    '<g font-family="sans-serif" font-size="14" stroke="white" stroke-width="3" paint-order="stroke">',
    ...labels.map(svgLabel),
    "</g></svg>\n",
  ].join("\n");
}

/** Five rows of three dots, a row to an octal digit. */
const GLYPHS: Record<string, string> = {
  0: "75557",
  1: "26227",
  2: "71747",
  3: "71717",
  4: "55711",
  5: "74717",
  6: "74757",
  7: "71111",
  8: "75757",
  9: "75717",
  "-": "00700",
};
const DOT_PX = 3;

function pixelsOfShape(
  sketch: Sketch,
  { form, points, widthPx }: Shape,
  visit: (index: number) => void,
): void {
  if (form === "line") {
    for (const line of segmentsOf(points)) alongLine(sketch, line, widthPx / 2, visit);
    return;
  }
  const ys = points.map(({ y }) => y);
  for (let row = Math.floor(Math.min(...ys)), last = Math.max(...ys); row < last; row++) {
    const xs = crossingsAtY(points, row + 0.5)
      .sort((a, b) => a - b)
      .map(Math.round);
    for (let pair = 0; pair < xs.length; pair += 2) {
      for (let column = xs[pair] as number; column < (xs[pair + 1] as number); column++) {
        visit(row * sketch.columns + column);
      }
    }
  }
}

function pixelsOfLabel({ columns }: Sketch, { at, figure }: Label, visit: (index: number) => void): void {
  const [left, top] = [Math.round(at.x) + LABEL_OFFSET_PX, Math.round(at.y) - LABEL_OFFSET_PX - 5 * DOT_PX];
  for (let y = Math.max(0, -top); y < 5 * DOT_PX; y++) {
    for (let x = 0; x < figure.length * 4 * DOT_PX && left + x < columns; x++) {
      const dot = Math.floor(x / DOT_PX);
      const dots = Number(GLYPHS[figure.charAt(Math.floor(dot / 4))]?.[Math.floor(y / DOT_PX)]);
      if (dots & (4 >> (dot % 4))) visit((top + y) * columns + left + x);
    }
  }
}

/** There is no font to hand, so places get numbers. */
export function sketchPng(sketch: Sketch): Buffer {
  const png = new PNG({ width: sketch.columns, height: sketch.rows });
  const { data } = png;
  for (let index = 0; index < data.length; index++) {
    data[index] = index % 4 === 3 ? 255 : (sketch.greys[index >> 2] as number);
  }
  const brush = (colour: string, opacity: number): ((index: number) => void) => {
    const channels = Buffer.from(colour.slice(1), "hex");
    return (index) => {
      for (let channel = 0; channel < 3; channel++) {
        const old = data[4 * index + channel] as number;
        data[4 * index + channel] = old + ((channels[channel] as number) - old) * opacity;
      }
    };
  };
  for (const shape of sketch.shapes) pixelsOfShape(sketch, shape, brush(shape.colour, shape.opacity));
  for (const label of sketch.labels) pixelsOfLabel(sketch, label, brush(label.colour, 1));
  return PNG.sync.write(png, { filterType: 2 });
}
