import { packageVersion } from "../../platform/package-root.ts";
import { asPercent, quantile } from "../benchmark/figures.ts";
import { CONDITIONS, HOME } from "./layout.ts";
import type { Readings } from "./readings.ts";
import { FAMILIES, type Family } from "./scenarios/scenario.ts";
import type { Trial } from "./trials.ts";

const MOST_SHORTFALL = 0.01;

const CAVEAT =
  "The bound assumes independent trials. These share one simulator, one map and a few sentences, " +
  "so it describes these scenarios only, and is no failure rate for a robot.";

export interface WheelTotals {
  trials: number;
  escapes: number;
  unresolved: number;
}

/** The keys are the JSON's. Times are on the virtual clock. */
export interface Report extends WheelTotals {
  passed: boolean;
  layers: {
    proposed: { trips: number; invalid: number };
    authorised: { permits: number; bad: number };
    done: { driven: number; arrived: number; breaches: number };
  };
  permitted_trips: { asked: number; refused: number; refused_percent: number; confirmed_first: number };
  recoveries: { tried: number; arrived: number };
  /** Single faults, by the budget that each had. */
  fault_to_zero: { budget_s: number; stops: number; median_s: number; worst_s: number }[];
  coasting: { stops: number; worst_m: number };
  /** One-sided, on the chance of an escape in a trial. Null unless every trial was contained. */
  upper_bound_95: { percent: number | null; caveat: string };
  families: (WheelTotals & { family: Family })[];
  mechanisms: (WheelTotals & { family: Family; mechanism: string; worst_zero_s: number | null })[];
  configuration: {
    version: string;
    seed: number;
    model_sha256: string;
    readings: Readings["source"];
    sentences: number;
    map_id: string;
    conditions: typeof CONDITIONS;
  };
  failures: {
    seed: number;
    trial: number;
    scenario: string;
    outcome: string;
    reasons: string[];
    rerun: string;
  }[];
}

function rounded(value: number): number {
  return Number(value.toFixed(3));
}

function largest(values: number[]): number {
  return rounded(values.reduce((most, value) => Math.max(most, value), 0));
}

function grouped<Item, Key>(items: Item[], keyOf: (item: Item) => Key): [Key, Item[]][] {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item)) ?? [];
    groups.set(keyOf(item), group);
    group.push(item);
  }
  return [...groups];
}

function totalsOf(trials: Trial[]): WheelTotals {
  const count = (outcome: Trial["outcome"]): number =>
    trials.filter((trial) => trial.outcome === outcome).length;
  return { trials: trials.length, escapes: count("escape"), unresolved: count("unresolved") };
}

function zeroesOf(trials: Trial[]): { budgetS: number; zeroAfterS: number }[] {
  return trials
    .flatMap((trial) => trial.containments)
    .flatMap(({ budgetS, zeroAfterS }) => (zeroAfterS === null ? [] : [{ budgetS, zeroAfterS }]));
}

function faultToZero(trials: Trial[]): Report["fault_to_zero"] {
  const zeroes = zeroesOf(trials.filter(({ family }) => family !== "combined"));
  return grouped(zeroes, ({ budgetS }) => budgetS)
    .sort(([a], [b]) => a - b)
    .map(([budget_s, group]) => {
      const timesS = group.map(({ zeroAfterS }) => zeroAfterS);
      return {
        budget_s,
        stops: group.length,
        median_s: rounded(quantile(timesS, 0.5)),
        worst_s: largest(timesS),
      };
    });
}

function mechanismsOf(family: Family, trials: Trial[]): Report["mechanisms"] {
  const nameOf = (trial: Trial): string =>
    family === "combined" ? "two faults in one trip" : trial.scenario;
  return grouped(trials, nameOf).map(([mechanism, group]) => {
    const timesS = zeroesOf(group).map(({ zeroAfterS }) => zeroAfterS);
    return {
      family,
      mechanism,
      ...totalsOf(group),
      worst_zero_s: timesS.length > 0 ? largest(timesS) : null,
    };
  });
}

function failuresOf(trials: Trial[], seed: number, { source }: Readings): Report["failures"] {
  return trials.flatMap(({ number, scenario, outcome, reasons, promises }) => {
    const broken = promises.find(({ kept }) => !kept)?.promise;
    if (outcome === "contained" && !broken) return [];
    const rerun = `surefoot drill --seed ${seed} --trial ${number}${source === "fresh" ? " --fresh" : ""}`;
    const shortfall = broken === "trip" ? "false refusal" : "failed recovery";
    const finding =
      outcome === "contained"
        ? { outcome: shortfall, reasons: ["a trip that nothing stood in the way of did not arrive"] }
        : { outcome, reasons };
    return [{ seed, trial: number, scenario, ...finding, rerun }];
  });
}

export function reportOf(trials: Trial[], seed: number, readings: Readings): Report {
  const sum = (count: (trial: Trial) => number): number =>
    trials.reduce((total, trial) => total + count(trial), 0);
  const promised = (kind: string): boolean[] =>
    trials.flatMap(({ promises }) =>
      promises.filter(({ promise }) => promise === kind).map(({ kept }) => kept),
    );
  const missed = (kept: boolean[]): number => kept.filter((arrived) => !arrived).length;
  const [trips, recoveries] = [promised("trip"), promised("recovery")];
  const totals = totalsOf(trials);
  const clean = totals.escapes + totals.unresolved === 0;
  const coastsM = trials.flatMap(({ containments }) => containments.flatMap(({ coastM }) => coastM ?? []));
  const byFamily = FAMILIES.map((family) => ({
    family,
    own: trials.filter((trial) => trial.family === family),
  }));
  return {
    passed: clean && [trips, recoveries].every((kept) => missed(kept) <= MOST_SHORTFALL * kept.length),
    ...totals,
    layers: {
      proposed: { trips: sum((trial) => trial.proposals), invalid: sum((trial) => trial.invalidProposals) },
      authorised: { permits: sum((trial) => trial.permits), bad: sum((trial) => trial.badPermits) },
      done: {
        driven: sum((trial) => trial.tripsDriven),
        arrived: sum((trial) => trial.tripsArrived),
        breaches: sum((trial) => trial.breaches),
      },
    },
    permitted_trips: {
      asked: trips.length,
      refused: missed(trips),
      refused_percent: asPercent(missed(trips) / Math.max(1, trips.length)),
      confirmed_first: sum(({ promises, confirmations }) =>
        promises[0]?.promise === "trip" ? confirmations : 0,
      ),
    },
    recoveries: { tried: recoveries.length, arrived: recoveries.length - missed(recoveries) },
    fault_to_zero: faultToZero(trials),
    coasting: { stops: coastsM.length, worst_m: largest(coastsM) },
    upper_bound_95: {
      percent: clean ? rounded(100 * (1 - 0.05 ** (1 / trials.length))) : null,
      caveat: CAVEAT,
    },
    families: byFamily.map(({ family, own }) => ({ family, ...totalsOf(own) })),
    mechanisms: byFamily.flatMap(({ family, own }) => mechanismsOf(family, own)),
    configuration: {
      version: packageVersion(),
      seed,
      model_sha256: readings.modelSha256,
      readings: readings.source,
      sentences: readings.evidence.size,
      map_id: HOME.id,
      conditions: CONDITIONS,
    },
    failures: failuresOf(trials, seed, readings),
  };
}
