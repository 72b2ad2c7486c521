import assert from "node:assert/strict";
import { test } from "node:test";
import { nsop, rbsgp } from "../../../daemon/evaluation/methods/rule-planners.ts";
import { prepareMap } from "../../../daemon/site/map-file.ts";

const objects = [
  ["tool_1", "tool", 1],
  ["cart_1", "tool_cart", 2],
  ["crate_near", "crate", 3, "dark red"],
  ["crate_far", "crate", 9, "blue"],
  ["shelf_1", "shelf", 10],
].map(([id, type, x, value]) => ({
  id,
  type,
  position: { x, y: 0 },
  properties: value ? [{ name: "color", value }] : [],
}));
const map = prepareMap({ rooms: [], objects });
const planOf = (method, query, x = 0) => method({ query, map, start: { x, y: 0 } }).plan;

test("NSOP takes the nearest object of the first kind named, and ignores the rest", () => {
  assert.deepEqual(planOf(nsop, "The blue crate, then the shelf"), ["crate_near"]);
  assert.deepEqual(planOf(nsop, "a crate", 8), ["crate_far"]);
});

test("punctuation, capitals and plurals do not hide a kind", () => {
  for (const query of ["SHELF!", "(shelf)", "along the shelves."])
    assert.deepEqual(planOf(nsop, query), ["shelf_1"]);
});

test("a two-word kind wins over its first word", () => {
  assert.deepEqual(planOf(nsop, "the tool-cart"), ["cart_1"]);
  assert.deepEqual(planOf(nsop, "the tool"), ["tool_1"]);
});

test("both reject a sentence with no kind in it, even one inside another word", () => {
  for (const method of [nsop, rbsgp]) {
    const verdict = method({ query: "the crater and the stool", map, start: { x: 0, y: 0 } });
    assert.deepEqual(verdict, { decision: "reject", plan: [] });
  }
});

test("RBSGP goes by properties, and otherwise by distance from the last stop", () => {
  assert.deepEqual(planOf(rbsgp, "blue crate"), ["crate_far"]);
  assert.deepEqual(planOf(rbsgp, "shelf, then a crate"), ["shelf_1", "crate_far"]);
  assert.deepEqual(planOf(rbsgp, "Shelf. Finally the dark red crate"), ["shelf_1", "crate_near"]);
});

test("RBSGP passes over a clause that names nothing, and does not split at 'next to'", () => {
  assert.deepEqual(planOf(rbsgp, "the kiln and the tool next to the shelf"), ["tool_1"]);
});
