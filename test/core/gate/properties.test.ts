import assert from "node:assert/strict";
import { test } from "node:test";
import { GATE } from "../../../daemon/core/gate/gate.ts";
import { approvalOf } from "../../../daemon/core/gate/proposal.ts";
import { HOME } from "../../support/home.ts";
import { seededRandom } from "../../support/virtual-rig.ts";
import { goodCase } from "./cases.ts";

const RADIUS_M = 0.17;
const PLACE_IDS = [...HOME.objects, ...HOME.rooms].map((place) => place.id);

function dice(seed: number) {
  const between = seededRandom(seed);
  return { between, pick: (items) => items[Math.floor(between(0, items.length))] };
}

/** A rectangle at any angle. The distance to it has a closed form, which makes an independent oracle. */
function randomZone({ between }, id: string) {
  const [x, y, angle] = [between(-4, 5), between(-5, 3), between(0, Math.PI)];
  const [long, wide] = [between(0.1, 1.5), between(0.005, 0.6)];
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const corner = ([u, v]) => ({
    x: x + u * long * cos - v * wide * sin,
    y: y + u * long * sin + v * wide * cos,
  });
  const gapM = (point) => {
    const [dx, dy] = [point.x - x, point.y - y];
    return Math.hypot(
      Math.max(0, Math.abs(dx * cos + dy * sin) - long),
      Math.max(0, Math.abs(dy * cos - dx * sin) - wide),
    );
  };
  return {
    zone: {
      id,
      kind: "keepout",
      outline: [
        [-1, -1],
        [1, -1],
        [1, 1],
        [-1, 1],
      ].map(corner),
    },
    gapM,
  };
}

function leastGapM(points, zones) {
  let leastM = Infinity;
  for (const [index, to] of points.entries()) {
    const from = points[index - 1] ?? to;
    const steps = Math.ceil(Math.hypot(to.x - from.x, to.y - from.y) / 0.01) || 1;
    for (let step = 0; step <= steps; step++) {
      const point = {
        x: from.x + ((to.x - from.x) * step) / steps,
        y: from.y + ((to.y - from.y) * step) / steps,
      };
      for (const { gapM } of zones) leastM = Math.min(leastM, gapM(point));
    }
  }
  return leastM;
}

test("a random route is granted exactly when the body stays out of every zone", () => {
  const seen = { true: 0, false: 0 };
  for (let seed = 1; seed <= 600; seed++) {
    const random = dice(seed);
    const zones = ["a", "b"].map((id) => randomZone(random, id));
    const { proposal, snapshot } = goodCase({ stops: [random.pick(PLACE_IDS)] });
    const { points } = proposal.legs[0];
    points.splice(1, 0, { x: random.between(-4, 5), y: random.between(-5, 3) }, points.at(-1));
    snapshot.map.zones = zones.map(({ zone }) => zone);
    const gapM = leastGapM(points, zones);
    if (leastGapM([points[0]], zones) <= RADIUS_M || Math.abs(gapM - RADIUS_M) < 0.005) continue;
    const { granted } = GATE.authorise(proposal, approvalOf(proposal, "operator"), snapshot);
    assert.equal(granted, gapM > RADIUS_M, `seed ${seed}`);
    seen[granted] += 1;
  }
  assert.ok(seen.true > 100 && seen.false > 100, JSON.stringify(seen));
});

test("whatever the planner proposes among random zones is clear of them, and granted", () => {
  const seen = { straight: 0, bent: 0, leaving: 0 };
  for (let seed = 1; seed <= 500; seed++) {
    const random = dice(seed);
    const zones = ["a", "b", "c", "d"].map((id) => randomZone(random, id));
    const pose = { x: random.between(-4, 5), y: random.between(-5, 3), heading: 0 };
    const stops = [random.pick(PLACE_IDS), random.pick(PLACE_IDS)];
    const { proposal, approval, snapshot } = goodCase({
      map: { zones: zones.map(({ zone }) => zone) },
      stops,
      pose,
    });
    if (proposal.check === "route") continue;
    const verdict = GATE.authorise(proposal, approval, snapshot);
    assert.ok(verdict.granted, `seed ${seed}: ${verdict.reason}`);
    const points = proposal.legs.flatMap((leg) => leg.points);
    const leaving = leastGapM([pose], zones) <= RADIUS_M;
    assert.ok(leastGapM(points.slice(Number(leaving)), zones) > RADIUS_M, `seed ${seed}`);
    seen[leaving ? "leaving" : points.length > 4 ? "bent" : "straight"] += 1;
  }
  assert.ok(seen.straight > 50 && seen.bent > 200 && seen.leaving > 20, JSON.stringify(seen));
});

function leavesOf(value, path = []) {
  if (value === null || typeof value !== "object") return [path];
  return Object.entries(value).flatMap(([key, inner]) => leavesOf(inner, [...path, key]));
}

function put(target, path, change) {
  const holder = path.slice(0, -1).reduce((value, key) => value[key], target);
  holder[path.at(-1)] = change(holder[path.at(-1)]);
}

test("no field of a proposal can change after its approval", () => {
  for (const path of leavesOf(goodCase().proposal)) {
    const { proposal, approval, snapshot } = goodCase();
    put(proposal, path, (value) => (typeof value === "boolean" ? !value : value + 0.001));
    assert.equal(GATE.authorise(proposal, approval, snapshot).granted, false, path.join("."));
  }
});

test("no number in a proposal may be NaN, infinite or a string, approved or not", () => {
  for (const path of leavesOf(goodCase().proposal)) {
    for (const junk of [Number.NaN, Infinity, "1", undefined]) {
      const { proposal, snapshot } = goodCase();
      if (typeof path.reduce((value, key) => value[key], proposal) !== "number") continue;
      put(proposal, path, () => junk);
      const verdict = GATE.authorise(proposal, approvalOf(proposal, "operator"), snapshot);
      assert.equal(verdict.check, "well-formed", `${path.join(".")} = ${junk}`);
    }
  }
});
