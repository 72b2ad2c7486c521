// Seeded buildings of exact walls: blocks with corridors between them and round them.

import {
  distanceM,
  edgesOf,
  type Point,
  type Pose,
  segmentsOf,
} from "../../../daemon/core/geometry/geometry.ts";
import { bearingRad } from "../../../daemon/core/geometry/plane.ts";
import { placed } from "../../../daemon/core/localize/outline.ts";
import { Dice } from "../../../drivers/simulator/dice.ts";

export type Wall = [Point, Point];
export interface Building {
  walls: Wall[];
  /** One lap, which begins and ends at the origin. */
  route: Point[];
}

const HALF_CORRIDOR_M = 1.2;

/** Anticlockwise. */
function corners(west: number, south: number, widthM: number, depthM: number, outM = 0): Point[] {
  const [east, north] = [west + widthM + outM, south + depthM + outM];
  return [
    { x: west - outM, y: south - outM },
    { x: east, y: south - outM },
    { x: east, y: north },
    { x: west - outM, y: north },
  ];
}

export function box({ x, y }: Point, halfM: number): Wall[] {
  return edgesOf(corners(x, y, 0, 0, halfM));
}

/** A recess about every `everyM`. With `alike` they are the same and evenly spaced, as a hotel's doors are. */
function recessed(outline: Point[], side: number, dice: Dice, { everyM = 4, alike = false }): Wall[] {
  const vary = (usual: number): number => (alike ? usual : usual * dice.between(0.4, 1.6));
  return edgesOf(outline).flatMap(([from, to]) => {
    const along = { ...from, heading: bearingRad(from, to) };
    const points = [from];
    for (let x = vary(everyM); x < distanceM(from, to) - 2.5; x += vary(everyM)) {
      const [widthM, depthM] = [vary(0.9), -side * vary(0.2)];
      const [near, far, farBack, nearBack] = corners(x, 0, widthM, depthM).map((point) =>
        placed(along, point),
      );
      points.push(near, nearBack, farBack, far);
      x += widthM;
    }
    return segmentsOf([...points, to]);
  });
}

/** One corridor round one block. */
export function ring(widthM: number, depthM: number, seed: number, doors = {}): Building {
  const dice = new Dice(seed, "building");
  return {
    walls: [1, -1].flatMap((side) =>
      recessed(corners(0, 0, widthM, depthM, side * HALF_CORRIDOR_M), side, dice, doors),
    ),
    route: [...corners(0, 0, widthM, depthM).slice(1), { x: 0, y: 0 }],
  };
}

/** Three blocks by two. The route closes loops within loops, across old corridors and back along them. */
export function campus(widthM: number, depthM: number, seed: number, doors = {}): Building {
  const dice = new Dice(seed, "building");
  const blocks = [0, 1, 2, 3, 4, 5].map((index) =>
    corners((index % 3) * widthM, Math.floor(index / 3) * depthM, widthM, depthM, -HALF_CORRIDOR_M),
  );
  const crossings = "10 11 01 00 30 32 12 11 21 20 30 31 21 22 02 00".split(" ");
  return {
    walls: [
      ...recessed(corners(0, 0, 3 * widthM, 2 * depthM, HALF_CORRIDOR_M), 1, dice, doors),
      ...blocks.flatMap((block) => recessed(block, -1, dice, doors)),
    ],
    route: crossings.map(([east, north]) => ({ x: Number(east) * widthM, y: Number(north) * depthM })),
  };
}

/** A square corridor with furnished rooms of one size outside it. The route goes round, then into each room. */
export function offices(roomsASide: number, seed: number): Building {
  const dice = new Dice(seed, "building");
  const sideM = 3.5 * roomsASide;
  const walls = recessed(corners(0, 0, sideM, sideM, -HALF_CORRIDOR_M), -1, dice, {});
  const lap = edgesOf(corners(0, 0, sideM, sideM));
  const route = lap.map(([, to]) => to);
  for (const [from, to] of lap) {
    const along: Pose = { ...from, heading: bearingRad(from, to) };
    const at = (x: number, inM: number): Point => placed(along, { x, y: -HALF_CORRIDOR_M - inM });
    walls.push([at(-HALF_CORRIDOR_M, 0), at(0, 0)], [at(sideM, 0), at(sideM + HALF_CORRIDOR_M, 0)]);
    for (let x = 0; x < sideM; x += 3.5) {
      walls.push(
        ...segmentsOf([at(x + 1.3, 0), at(x, 0), at(x, 4), at(x + 3.5, 4), at(x + 3.5, 0), at(x + 2.2, 0)]),
      );
      for (const acrossM of [0.5, 0.5, 3, 3]) {
        walls.push(...box(at(x + acrossM, dice.between(0.6, 3.5)), dice.between(0.03, 0.4)));
      }
      route.push(...[-HALF_CORRIDOR_M, 2, -HALF_CORRIDOR_M].map((inM) => at(x + 1.75, inM)));
    }
    route.push(to);
  }
  return { walls, route };
}
