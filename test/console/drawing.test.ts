import assert from "node:assert/strict";
import { test } from "node:test";
import { gridOfPicture } from "../../daemon/console/editor/picture.ts";
import { layOutLabels } from "../../daemon/console/plan/labels.ts";
import { moved, toMap, toScreen } from "../../daemon/console/plan/view.ts";
import { CELL } from "../../daemon/core/world/grid.ts";
import { assertNear } from "./site.ts";

const VIEW = { centre: { x: 3, y: -2 }, pxPerM: 40, turnRad: 0.7, widthPx: 390, heightPx: 400 };

test("a zoom keeps the point under the finger, also on a turned plan", () => {
  const finger = { x: 60, y: 310 };
  const zoomed = moved(VIEW, finger, finger, 3);
  assert.equal(zoomed.pxPerM, 120);
  assertNear(toScreen(zoomed, toMap(VIEW, finger)), finger, 1e-9);
});

test("of hundreds of labels none overlap, and in a crowd only the stressed one stays", () => {
  const wanted = Array.from({ length: 400 }, (_, index) => ({
    id: `${index}`,
    text: "shelf ".repeat(1 + (index % 3)),
    rank: index === 399 ? "stressed" : "place",
    at: { x: 100 + ((index * 137) % 1201), y: 50 + ((index * 291) % 797) },
  }));
  const widthPx = ({ text }) => 6 * text.length;
  const shown = layOutLabels(wanted, { ...VIEW, widthPx: 1400, heightPx: 900 }, widthPx);
  assert.ok(shown.length > 100, `${shown.length}`);
  for (const [index, one] of shown.entries()) {
    for (const other of shown.slice(index + 1)) {
      const isBeside = Math.abs(one.at.x - other.at.x) >= (widthPx(one) + widthPx(other)) / 2;
      assert.ok(isBeside || Math.abs(one.at.y - other.at.y) >= 12, `${one.id} and ${other.id}`);
    }
  }
  for (const label of shown.filter(({ rank }) => rank === "place")) {
    const gapPx = ({ at }) =>
      Math.hypot(
        Math.max(0, Math.abs(at.x - label.at.x) - widthPx(label) / 2),
        Math.max(0, Math.abs(at.y - label.at.y) - 7),
      );
    const [nearest, next] = wanted.toSorted((one, other) => gapPx(one) - gapPx(other));
    assert.ok(nearest.id === label.id && gapPx(next) > gapPx(nearest) + 3, `${label.id} is by its own dot`);
  }
  const crowd = wanted.map((label) => ({ ...label, at: { x: label.at.x / 4, y: label.at.y / 4 } }));
  assert.deepEqual(
    layOutLabels(crowd, VIEW, widthPx).map(({ id }) => id),
    ["399"],
  );
});

test("a wall one pixel thick outlasts the shrinking of a picture", () => {
  const greys = new Uint8Array(100 * 20).map((_, index) => (index % 100 === 57 ? 0 : 255));
  const grid = gridOfPicture({ columns: 100, rows: 20, greys }, 128, 0.005);
  const walls = [...grid.cells.keys()].filter((index) => grid.cells[index] === CELL.occupied);
  assert.deepEqual([grid.columns, grid.rows, walls], [10, 2, [5, 15]]);
});
