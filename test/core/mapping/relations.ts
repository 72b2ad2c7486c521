// The relations metric of Kümmerle et al. (2009): errors in the pose at one time, as seen from that at another.

import { distanceM, type Pose } from "../../../daemon/core/geometry/geometry.ts";
import { wrapRad } from "../../../daemon/core/geometry/plane.ts";
import { composed, ORIGIN, offsetOf } from "../../../daemon/core/mapping/keyframe.ts";

export interface Relation {
  fromS: number;
  toS: number;
  offset: Pose;
}

const FAR_S = 30;
const mean = (values: number[]): number => values.reduce((total, value) => total + value, 0) / values.length;

/** Each line is `t1 t2 x y z roll pitch yaw`. */
export function parseRelations(text: string): Relation[] {
  return text
    .split("\n")
    .filter((line) => /^\d/.test(line))
    .map((line) => line.split(/\s+/).map(Number))
    .map(([fromS, toS, x, y, , , , heading]) => ({ fromS, toS, offset: { x, y, heading } }));
}

/** Each scan from the one before, and from the first visit to that spot. A doubled wall shows in those. */
export function relationsOf(lines: { t: number; truth: Pose }[]): Relation[] {
  return lines.slice(1).flatMap((line, index) => {
    const first = lines.find(({ truth }) => distanceM(truth, line.truth) < 1);
    return [lines[index], ...(line.t - first.t > FAR_S ? [first] : [])].map((from) => ({
      fromS: from.t,
      toS: line.t,
      offset: offsetOf(from.truth, line.truth),
    }));
  });
}

/** For a thinned recording. Each end moves back along the chain of relations, to a time that was kept. */
export function relationsAmong(relations: Relation[], keptS: Set<number>): Relation[] {
  const stepTo = new Map<number, Relation>();
  for (const relation of relations) {
    const { fromS, toS } = relation;
    if (fromS < toS && fromS > (stepTo.get(toS)?.fromS ?? -Infinity)) stepTo.set(toS, relation);
  }
  const kept = (atS: number, offset = ORIGIN): { atS: number; offset: Pose } => {
    const step = stepTo.get(atS);
    return keptS.has(atS) || !step ? { atS, offset } : kept(step.fromS, composed(step.offset, offset));
  };
  return relations.flatMap(({ fromS, toS, offset }) => {
    const [from, to] = [kept(fromS), kept(toS)];
    if (from.atS === to.atS || !keptS.has(from.atS)) return [];
    const between = composed(composed(from.offset, offset), offsetOf(to.offset, ORIGIN));
    return { fromS: from.atS, toS: to.atS, offset: between };
  });
}

export function errorsOf(relations: Relation[], poseAt: Map<number, Pose>) {
  const errors = relations.map(({ fromS, toS, offset }) => {
    const found = offsetOf(poseAt.get(fromS), poseAt.get(toS));
    const degrees = (Math.abs(wrapRad(found.heading - offset.heading)) * 180) / Math.PI;
    return { isFar: Math.abs(toS - fromS) > FAR_S, m: distanceM(found, offset), degrees };
  });
  const farM = errors.filter(({ isFar }) => isFar).map(({ m }) => m);
  return {
    meanM: mean(errors.map(({ m }) => m)),
    meanDegrees: mean(errors.map(({ degrees }) => degrees)),
    farM: mean(farM),
    worstFarM: Math.max(...farM),
  };
}
