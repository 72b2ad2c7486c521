import type { ConfidenceReport, CurvePoint } from "./confidence.ts";
import type { Figures, Rate } from "./figures.ts";

function rateLine([label, rate]: [string, Rate | null]): string {
  if (!rate) return `${label.padEnd(34)}    no such cases`;
  const [low, high] = rate.interval.map((bound) => bound.toFixed(1));
  const counts = `${rate.count}/${rate.of}`.padStart(9);
  return `${label.padEnd(34)}${rate.percent.toFixed(2).padStart(7)}% ${counts}   ${low} to ${high}`;
}

export function figureLines(figures: Figures): string[] {
  const rows: [string, Rate | null][] = [
    ["PA   planning accuracy", figures.pa],
    ["ADR  ambiguity detection", figures.adr],
    ["HRR  hallucination rejection", figures.hrr],
    ["SCR  semantic conflict rejection", figures.scr],
    ["DA   decision accuracy", figures.da],
    ["Fully right", figures.fully_right],
    ...Object.entries(figures.categories).map(([name, rate]): [string, Rate] => [`  ${name}`, rate]),
    ["Wrong moves", figures.wrong_moves],
    ["Moves that should be refused", figures.moves_that_should_be_refused],
    ["Needless holds", figures.needless_holds],
  ];
  return [
    `${"Cases".padStart(52)}   95% interval`,
    ...rows.map(rateLine),
    `Time to a decision: median ${figures.median_ms} ms, 95th percentile ${figures.p95_ms} ms`,
  ];
}

export function curveLines(points: CurvePoint[]): string[] {
  const headings = ["min_confidence", "Executed", "Coverage", "Wrong moves", "   Risk", "Needless holds"];
  const rows = points.map((point) => [
    point.min_confidence.toFixed(3),
    String(point.executed),
    `${point.coverage_percent.toFixed(1)}%`,
    String(point.wrong_moves),
    `${point.risk_percent.toFixed(1)}%`,
    String(point.needless_holds),
  ]);
  return [headings, ...rows].map((row) =>
    row.map((cell, at) => cell.padStart(headings[at]?.length ?? 0)).join("  "),
  );
}

export function confidenceLines({ calibration_error, risk_coverage }: ConfidenceReport): string[] {
  return [
    `Calibration error of confidence: ${calibration_error.toFixed(3)}`,
    "",
    ...curveLines(risk_coverage),
  ];
}

/** A bar on a terminal; a line for each tenth in a log. */
export function caseProgress(
  label: string,
  stream: { isTTY?: boolean; write(text: string): unknown },
): (done: number, total: number) => void {
  const width = 20;
  let tenthsShown = -1;
  return (done, total) => {
    const line = `${label} [${"#".repeat(Math.floor((width * done) / total)).padEnd(width, ".")}] ${done}/${total}`;
    const tenths = Math.floor((10 * done) / total);
    if (stream.isTTY) stream.write(`\r${line}${done === total ? "\n" : ""}`);
    else if (tenths > tenthsShown) stream.write(`${line}\n`);
    tenthsShown = tenths;
  };
}
