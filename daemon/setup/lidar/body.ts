import { type MaskSector, MOST_MASK_SECTORS } from "../../../drivers/lidar/config.ts";
import type { Scan } from "../../core/world/scan.ts";
import { degreeOf, endOf } from "./view.ts";

/** The edge of a post gives stray returns beside it and behind it. */
const MARGIN = { deg: 2, m: 0.03 };

/** For each degree, the farthest return from within the robot's circle, or 0. */
function bodyRangesM(scans: Scan[], radiusM: number): number[] {
  const rangesM = new Array<number>(360).fill(0);
  for (const { sensor, beams } of scans) {
    for (const beam of beams) {
      const { x, y } = endOf(sensor, beam);
      const degree = degreeOf(beam.bearingRad);
      if (Math.hypot(x, y) <= radiusM) rangesM[degree] = Math.max(rangesM[degree] ?? 0, beam.rangeM);
    }
  }
  return rangesM;
}

function widened(rangesM: number[], byDeg: number): number[] {
  return rangesM.map((_, degree) =>
    Math.max(
      ...Array.from(
        { length: 2 * byDeg + 1 },
        (_, step) => rangesM[(degree + step - byDeg + 360) % 360] ?? 0,
      ),
    ),
  );
}

function sectorsOf(rangesM: number[]): MaskSector[] {
  const withinM = (farthestM: number): number => Math.ceil(100 * (farthestM + MARGIN.m)) / 100;
  const signed = (degree: number): number => ((degree + 180) % 360) - 180;
  if (!rangesM.includes(0)) return [{ from_deg: -180, to_deg: 180, within_m: withinM(Math.max(...rangesM)) }];
  const twiceRound = [...rangesM, ...rangesM];
  return rangesM.flatMap((rangeM, from) => {
    if (rangeM === 0 || rangesM.at(from - 1) !== 0) return [];
    const end = twiceRound.indexOf(0, from);
    const farthestM = Math.max(...twiceRound.slice(from, end));
    return { from_deg: signed(from), to_deg: signed(end - 1), within_m: withinM(farthestM) };
  });
}

/** The mask for what the lidar sees within the robot's circle, in the same place wherever it stood. */
export function bodyMask(stands: Scan[][], radiusM: number): MaskSector[] {
  const seen = stands.map((scans) => widened(bodyRangesM(scans, radiusM), MARGIN.deg));
  let rangesM = Array.from({ length: 360 }, (_, degree) =>
    Math.min(...seen.map((each) => each[degree] ?? 0)),
  );
  while (sectorsOf(rangesM).length > MOST_MASK_SECTORS) rangesM = widened(rangesM, 1);
  return sectorsOf(rangesM).filter((sector) => sector.from_deg !== sector.to_deg);
}
