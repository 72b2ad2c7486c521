// Finds the returns that LDROBOT's own driver drops. The thresholds are the maker's, for the LD06 and LD19.
import { type Echo, stepDeg } from "./protocol.ts";

const WITHIN_M = 5;
/** Neighbours on one surface. The maker has no `leastM`, and so lets noise split what is nearest. */
const NEIGHBOURS = { samples: 2.5, shareOfRange: 0.03, leastM: 0.03 };
/** A run of at most so many echoes is faint if its mean intensity is lower than this. */
const FAINT_RUNS = [
  { most: 2, intensity: 220 },
  { most: 15, intensity: 16 },
];

function isNear(rangeM: number, otherM: number): boolean {
  return Math.abs(rangeM - otherM) <= Math.max(NEIGHBOURS.leastM, NEIGHBOURS.shareOfRange * rangeM);
}

/** For each echo, whether it is on one surface with the next. The last one's next is the first. */
function links(echoes: Echo[], samplesPerTurn: number): boolean[] {
  const at = (index: number): Echo => echoes.at(index % echoes.length) as Echo;
  const widestDeg = (NEIGHBOURS.samples * 360) / samplesPerTurn;
  const gapDeg = (index: number): number => Math.abs(stepDeg(at(index).angleDeg, at(index + 1).angleDeg));
  // The maker also drops a wall that is seen at a slant. Along a straight one, 1/range changes evenly.
  const isOnLine = (index: number): boolean => {
    const [before, after] = [gapDeg(index - 1), gapDeg(index)];
    const lineM = (before + after) / (after / at(index - 1).rangeM + before / at(index + 1).rangeM);
    return Math.max(before, after) <= widestDeg && isNear(at(index).rangeM, lineM);
  };
  return echoes.map(
    ({ rangeM }, index) =>
      gapDeg(index) <= widestDeg &&
      (isNear(rangeM, at(index + 1).rangeM) || isOnLine(index) || isOnLine(index + 1)),
  );
}

function isFaint(run: Echo[]): boolean {
  const mean = run.reduce((sum, { intensity }) => sum + intensity, 0) / run.length;
  return FAINT_RUNS.some(({ most, intensity }) => run.length <= most && mean < intensity);
}

/** Takes one turn, in order. */
export function faintEchoes(echoes: Echo[], samplesPerTurn: number): Set<Echo> {
  const isLinked = links(echoes, samplesPerTurn);
  const runs: Echo[][] = [[]];
  for (const [index, echo] of echoes.entries()) {
    runs.at(-1)?.push(echo);
    if (!isLinked[index]) runs.push([]);
  }
  // A run that the turn's end cut short goes on at its start.
  if (runs.length > 1) runs[0]?.push(...(runs.pop() as Echo[]));
  return new Set(runs.filter(isFaint).flatMap((run) => run.filter(({ rangeM }) => rangeM < WITHIN_M)));
}
