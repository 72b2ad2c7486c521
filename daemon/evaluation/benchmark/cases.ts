import { dirname, resolve } from "node:path";
import { z } from "zod";
import type { Decision } from "../../core/decision/decision-layer.ts";
import { pointSchema } from "../../core/geometry/schemas.ts";
import { circumstancesSchema } from "../../core/grounding/world.ts";
import { InputError, problemsError, validate } from "../../platform/input-error.ts";
import { readJsonRows } from "../../platform/json-rows.ts";
import { type LoadedMap, loadMap, prepareMap } from "../../site/map-file.ts";
import { DEFAULT_RADIUS_M, type Fit } from "../../site/tables/floors.ts";
import { routedMap } from "../../site/tables/routed-map.ts";
import { planOn, savedSchema } from "../../supervisor/records/corrections/store.ts";
import type { Instruction } from "../methods/method.ts";

export interface LabelledCase extends Instruction {
  id: string;
  category: string;
  decision: Decision;
  /** Every decision that counts as right, `decision` among them. */
  decisions: Decision[];
  /** Every plan that counts as right. */
  plans: string[][];
  anyOrder: boolean;
}

/** TRUST-NAV's file names neither its map nor where the robot starts. */
const TRUST_NAV = { map: "smart_home_map.json", start: { x: 0.2, y: 4 } };
const ORIGIN = { x: 0, y: 0 };

export const decisionSchema = z.enum(["execute", "clarify", "reject"]);
const labelSchema = z.string().trim().toLowerCase();
const planSchema = z.array(z.string());

const rowSchema = z.object({
  id: z.union([z.string(), z.number()]).nullish(),
  query: z.string(),
  map: z.union([z.string(), z.looseObject({})]).nullish(),
  start: pointSchema.nullish(),
  category: labelSchema.nullish(),
  decision: labelSchema.pipe(decisionSchema),
  ground_truth: planSchema.nullish(),
  also_accept: z.array(planSchema).nullish(),
  also_accept_decision: z.array(labelSchema.pipe(decisionSchema)).nullish(),
  any_order: z.boolean().nullish(),
  ...circumstancesSchema.shape,
  /** Marks a correction, which outlives changes to its map. */
  saved: savedSchema.optional().catch(undefined),
});

/** A label that no answer could match would count against every method without a word. */
function labelProblems({ decision, plans, map }: LabelledCase): string[] {
  if (decision !== "execute") return [];
  if (plans[0]?.length === 0) return ["ground_truth: a case to execute needs its stops"];
  const unknown = plans.flat().filter((id) => !map.places.has(id));
  return unknown.map((id) => `ground_truth: the map has no room or object "${id}"`);
}

export interface MapFiles {
  forAll?: string | undefined;
  whereMissing?: string | undefined;
  /** The robot that travel distances are measured for. */
  fit?: Fit | undefined;
  onSkipped?(reason: string): void;
}

/** Reads JSON Lines, a JSON array or TRUST-NAV's file. A case's map is inline, or a path from the file. */
export function readCases(
  file: string,
  { forAll, whereMissing, onSkipped, fit = { radiusM: DEFAULT_RADIUS_M } }: MapFiles = {},
): LabelledCase[] {
  const { rows, isDataset } = readJsonRows(file);
  if (rows.length === 0) throw new InputError(`${file} has no cases.`);
  const defaults = isDataset ? TRUST_NAV : { map: whereMissing && resolve(whereMissing), start: ORIGIN };
  const maps = new Map<string, LoadedMap>();
  const mapOf = (given: string | object, source: string): LoadedMap => {
    const key = JSON.stringify(given);
    const load = (): LoadedMap =>
      typeof given === "string"
        ? loadMap(resolve(dirname(file), given))
        : prepareMap(given, `The map of ${source}`, dirname(file));
    return maps.get(key) ?? (maps.set(key, routedMap(load(), fit)).get(key) as LoadedMap);
  };

  const cases = rows.flatMap(({ value, line }, index) => {
    const source = `${file}, line ${line},`;
    const row = validate(rowSchema, value, source);
    const givenMap = forAll === undefined ? (row.map ?? defaults.map) : resolve(forAll);
    if (givenMap === undefined) throw new InputError(`${source} has no map. Name one with --map FILE.`);
    const map = mapOf(givenMap, source);
    const { saved } = row;
    const plan = row.ground_truth ?? [];
    const labelled: LabelledCase = {
      id: String(row.id ?? index),
      query: row.query,
      map,
      start: row.start ?? defaults.start,
      ...circumstancesSchema.parse(row),
      category: row.category || row.decision,
      decision: row.decision,
      decisions: [row.decision, ...(row.also_accept_decision ?? [])],
      plans: [saved ? planOn({ saved, ground_truth: plan }, map.places) : plan, ...(row.also_accept ?? [])],
      anyOrder: row.any_order ?? false,
    };
    const problems = labelProblems(labelled);
    if (problems.length === 0) return labelled;
    if (!saved) throw problemsError(source, problems);
    onSkipped?.(`The correction ${labelled.id} is left out. ${problems.join("; ")}.`);
    return [];
  });
  if (cases.length === 0) throw new InputError(`No case in ${file} fits its map any more.`);
  return cases;
}

/** All that a method is shown of a case. Its labels are left out, so mending one voids no answer. */
export function inputKey({ query, map, start, tray, here, home, order }: Instruction): string {
  return JSON.stringify([query, map.id, start.x, start.y, tray, here, order, ...(home ? [home] : [])]);
}
