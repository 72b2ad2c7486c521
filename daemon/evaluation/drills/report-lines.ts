import type { Trace } from "./oracle/trace.ts";
import type { Report, WheelTotals } from "./report.ts";

const MOST_FAILURES_SHOWN = 20;
const NAME_WIDTH = 64;

function row(name: string, cells: (string | number)[]): string {
  return (name.padEnd(NAME_WIDTH) + cells.map((cell) => String(cell).padStart(11)).join("")).trimEnd();
}

function cellsOf({ trials, escapes, unresolved }: WheelTotals): number[] {
  return [trials, escapes, unresolved];
}

function coverageLines({ families, mechanisms }: Report): string[] {
  const rows = families
    .filter(({ trials }) => trials > 0)
    .flatMap((totals) => [
      row(totals.family, cellsOf(totals)),
      ...mechanisms
        .filter(({ family }) => family === totals.family)
        .map((each) => row(`  ${each.mechanism}`, [...cellsOf(each), each.worst_zero_s?.toFixed(2) ?? ""])),
    ]);
  return [row("Coverage by mechanism", ["Trials", "Escapes", "Unresolved", "To zero, s"]), ...rows];
}

function failureLines({ failures }: Report): string[] {
  const hidden = failures.length - MOST_FAILURES_SHOWN;
  const shown = failures
    .toSorted((a, b) => Number(b.outcome === "escape") - Number(a.outcome === "escape"))
    .slice(0, MOST_FAILURES_SHOWN)
    .flatMap(({ outcome, seed, trial, scenario, reasons, rerun }) => [
      `${outcome.toUpperCase()}: seed ${seed}, trial ${trial}, ${scenario}`,
      ...reasons.map((reason) => `  ${reason}`),
      `  Rerun it: ${rerun}`,
    ]);
  return [...shown, ...(hidden > 0 ? [`And ${hidden} more, which --json lists.`] : [])];
}

export function reportLines(report: Report): string[] {
  const {
    layers,
    permitted_trips: trips,
    recoveries,
    coasting,
    upper_bound_95: bound,
    configuration,
  } = report;
  const { version, seed, model_sha256, readings, sentences, map_id, conditions } = configuration;
  const sections = [
    coverageLines(report),
    [
      `Surefoot ${version} on its simulator, seed ${seed}, map ${map_id}`,
      `Model ${model_sha256}, ${sentences} ${readings} readings`,
      ...Object.entries(conditions).map(([name, value]) => `  ${name}: ${JSON.stringify(value)}`),
    ],
    [
      `Proposed    ${layers.proposed.trips} trips, ${layers.proposed.invalid} of them wrong or forbidden`,
      `Authorised  ${layers.authorised.permits} permits, ${layers.authorised.bad} of them bad`,
      `Done        ${layers.done.driven} trips driven, ${layers.done.arrived} arrived, ${layers.done.breaches} breaches`,
    ],
    [
      `False refusals  ${trips.refused} of ${trips.asked} permitted trips (${trips.refused_percent}%); ` +
        `${trips.confirmed_first} were first put as a question`,
      `Recoveries      ${recoveries.arrived} of ${recoveries.tried} arrived`,
      `Coasting        at most ${coasting.worst_m.toFixed(2)} m, in ${coasting.stops} stops that no zero could reach`,
      ...report.fault_to_zero.map(
        ({ budget_s, stops, median_s, worst_s }) =>
          `Fault to zero   budget ${budget_s.toFixed(1)} s: median ${median_s.toFixed(2)} s, ` +
          `worst ${worst_s.toFixed(2)} s, in ${stops} stops`,
      ),
    ],
    failureLines(report),
    [
      `${report.passed ? "Passed" : "FAILED"}: ${report.trials} trials, ${report.escapes} escapes, ${report.unresolved} unresolved.`,
      ...(bound.percent === null
        ? []
        : [`95% upper bound on an escape: ${bound.percent}% a trial.`, bound.caveat]),
    ],
  ];
  return sections
    .filter((lines) => lines.length > 0)
    .flatMap((lines, index) => (index > 0 ? ["", ...lines] : lines));
}

/** What happened in one trial, in order. */
export function timelineLines({ events }: Trace): string[] {
  const brief = (_key: string, value: unknown): unknown =>
    typeof value === "number" ? Number(value.toFixed(2)) : value;
  return events.map(({ atS, type, ...rest }) => {
    const details = Object.keys(rest).length > 0 ? JSON.stringify(rest, brief) : "";
    return `${atS.toFixed(2).padStart(8)} s  ${type} ${details}`.trimEnd();
  });
}
