import { z } from "zod";
import { type Config, loadConfig } from "../../config/config.ts";
import type { Assessment } from "../../core/decision/assessment.ts";
import { type DecisionSettings, decisionSettingsSchema } from "../../core/decision/decision-layer.ts";
import type { Point } from "../../core/geometry/geometry.ts";
import { pointSchema } from "../../core/geometry/schemas.ts";
import type { Context } from "../../core/grounding/world.ts";
import { type Circumstances, circumstancesSchema } from "../../core/grounding/world.ts";
import { startCellOf } from "../../core/planner/start-cell.ts";
import { InputError, messageOf, validate } from "../../platform/input-error.ts";
import { print, printJson, warn } from "../../platform/terminal.ts";
import { type LoadedMap, loadMap, prepareMap } from "../../site/map-file.ts";
import { fitOf } from "../../site/site.ts";
import { DEFAULT_RADIUS_M, type Fit } from "../../site/tables/floors.ts";
import { type RoutedMap, routedMap } from "../../site/tables/routed-map.ts";
import { loadRoutedMap } from "../../site/workers.ts";
import { defineCommand, EXIT, JSON_OPTION, parseCount, parseNumbers } from "../command.ts";
import { inputLines, parseJsonLine } from "../json-lines.ts";
import { withModel } from "../model.ts";

const ORIGIN: Point = { x: 0, y: 0 };
const OUR_METHOD = "surefoot";
const MAPS_KEPT = 16;
const EXIT_BY_DECISION = { execute: EXIT.done, clarify: EXIT.clarify, reject: EXIT.refused };

const caseSchema = z.object({
  id: z.union([z.string(), z.number()]),
  query: z.string(),
  map: z.union([z.string(), z.looseObject({})]).optional(),
  start: pointSchema.optional(),
  ...circumstancesSchema.shape,
});

interface Defaults extends Circumstances, Context {
  map: LoadedMap | undefined;
  start: Point;
  settings: DecisionSettings;
}

type Answer = Pick<Assessment, "decision" | "plan" | "answer"> & { risk?: Assessment["risk"] | undefined };
type Answerer = (text: string, given: Defaults & { map: LoadedMap }) => Promise<Answer>;

/** From inside a wall every place is infinitely far, so "nearest" would mean nothing. */
function checkStart({ tables }: RoutedMap, start: Point | undefined): void {
  const startCell = start && tables && startCellOf(tables.space, tables.space.fromMap(start));
  if (typeof startCell === "string")
    throw new InputError(`The start ${start?.x},${start?.y} will not do: ${startCell}.`);
}

async function withMethod<Result>(
  name: string,
  model: Config["model"],
  use: (answer: Answerer) => Promise<Result>,
): Promise<Result> {
  if (name === OUR_METHOD) {
    return withModel(model, (assessor) =>
      use(async (text, { map: { places, distances }, ...given }) => {
        const {
          evidence: _,
          question,
          ...rest
        } = await assessor.assess({ ...given, text, places, distances, nowMs: Date.now() });
        return { ...rest, options: question?.options };
      }),
    );
  }
  const { methodNamed, startMethod } = await import("../../evaluation/methods/start-method.ts");
  const method = await startMethod(methodNamed(name), { modelFile: model.file, threads: model.threads });
  return use((query, { map, start }) => method.answer({ query, map, start })).finally(method.close);
}

/** A bad line gets an answer too, a rejection with `error`, so that the lines after it are not lost. */
async function assessBatch(answer: Answerer, defaults: Defaults, fit: Fit): Promise<number> {
  const maps = new Map<string, LoadedMap>();
  const mapOf = async (given: string | object, source: string): Promise<LoadedMap> => {
    const key = JSON.stringify(given);
    const map =
      maps.get(key) ??
      (await (typeof given === "string"
        ? loadRoutedMap(loadMap(given), fit)
        : routedMap(prepareMap(given, `${source}'s map`), fit)));
    if (!maps.has(key) && maps.size >= MAPS_KEPT) maps.clear();
    maps.set(key, map);
    return map;
  };
  let status: number = EXIT.done;
  for await (const { line, source } of inputLines()) {
    let id: unknown = null;
    try {
      const value = parseJsonLine(line, source);
      id = caseSchema.pick({ id: true }).safeParse(value).data?.id ?? null;
      const given = validate(caseSchema, value, source);
      const map = given.map === undefined ? defaults.map : await mapOf(given.map, source);
      if (!map) throw new InputError(`${source} has no map, and no --map was given.`);
      checkStart(map, given.start);
      printJson({
        id,
        ...(await answer(given.query, {
          ...defaults,
          ...circumstancesSchema.parse(given),
          map,
          start: given.start ?? defaults.start,
        })),
      });
    } catch (error) {
      warn(messageOf(error));
      printJson({ id, decision: "reject", plan: [], answer: messageOf(error), error: messageOf(error) });
      status = error instanceof InputError && status !== EXIT.failed ? EXIT.badInput : EXIT.failed;
    }
  }
  return status;
}

export const command = defineCommand({
  operands: "TEXT | --batch",
  count: [0, Infinity],
  options: {
    map: { value: "FILE", help: "the map" },
    start: { value: "X,Y", help: "where the robot stands; 0,0 by default" },
    here: { value: "ID", help: 'the place that "here" and "me" mean' },
    batch: { help: "read JSON Lines of {id, query, map, start}, and print one answer a line" },
    config: { value: "FILE", help: "take the map, model, robot and thresholds from this config" },
    method: { value: "NAME", help: "surefoot, or the paper's nsop, rbsgp, sllmp, ta-llmpa or ra-sgf" },
    model: { value: "FILE", help: "the model's file" },
    threads: { value: "N", help: "the model's threads" },
    ...JSON_OPTION,
  },
  notes: ["With --batch, a bad line gets a rejection that has an `error`."],
  example: 'surefoot assess "go to the sofa" --map home.json --start 0.2,4 --json',
  async run(options, words) {
    if (Boolean(options.batch) === words.length > 0) throw new InputError("Give either TEXT or --batch.");
    const config = options.config === undefined ? undefined : loadConfig(options.config);
    const mapFile = options.map ?? config?.map;
    const [x = ORIGIN.x, y = ORIGIN.y] =
      options.start === undefined ? [] : parseNumbers("start", "X,Y", options.start);
    const fit = config ? fitOf(config) : { radiusM: DEFAULT_RADIUS_M };
    const map = mapFile === undefined ? undefined : await loadRoutedMap(loadMap(mapFile), fit);
    if (map && options.start !== undefined) checkStart(map, { x, y });
    if (options.here !== undefined && map?.places.has(options.here) === false) {
      throw new InputError(`--here takes a place's id, and the map has no "${options.here}".`);
    }
    const defaults = {
      map,
      start: { x, y },
      tray: config?.robot.tray,
      order: config?.planner.order,
      here: options.here,
      home: config?.policy.home?.place,
      rounds: config?.policy.rounds,
      settings: config?.decision ?? decisionSettingsSchema.parse({}),
    };
    const threads =
      options.threads === undefined ? config?.model.threads : parseCount("threads", options.threads);
    const method = options.method?.toLowerCase() ?? OUR_METHOD;
    // The config names the tuned reader, which the paper's methods cannot use.
    const model = {
      file: options.model ?? (method === OUR_METHOD ? config?.model.file : undefined),
      threads,
      gpu: config?.model.gpu,
    };
    if (options.batch) return withMethod(method, model, (answer) => assessBatch(answer, defaults, fit));

    if (!map) throw new InputError("Name the map with --map FILE.");
    const result = await withMethod(method, model, (answer) => answer(words.join(" "), { ...defaults, map }));
    const risks = Object.entries(result.risk ?? {}).map(([name, score]) => `${name} ${score.toFixed(2)}`);
    const scores = risks.length > 0 ? [`(${risks.join(", ")})`] : [];
    if (options.json) printJson(result);
    else print(result.answer, [result.decision, ...result.plan, ...scores].join(" "));
    return EXIT_BY_DECISION[result.decision];
  },
});
