import { z } from "zod";
import { decisionSettingsSchema } from "../core/decision/decision-layer.ts";
import type { Point } from "../core/geometry/geometry.ts";
import { pointSchema } from "../core/geometry/schemas.ts";
import type { Assessed } from "../core/messages/replies.ts";
import { validate } from "../platform/input-error.ts";
import { startAssessor } from "../reader/model-assessor.ts";
import { loadMap, prepareMap } from "../site/map-file.ts";
import { loadRoutedMap } from "../site/workers.ts";

export interface AssessorOptions {
  /** A map's path, or the map itself. */
  map: string | object;
  /** By default, the one that `surefoot model pull` fetched. */
  modelFile?: string | undefined;
}

export interface MapAssessor {
  /** `start` is where the robot stands: 0,0 by default. */
  assess(text: string, options?: { start?: Point | undefined }): Promise<Assessed>;
  /** Ends the model's process. */
  close(): Promise<void>;
}

const requestSchema = z.strictObject({ text: z.string(), start: pointSchema.default({ x: 0, y: 0 }) });

/** Loads the map and the model, with no daemon. It rejects if either cannot be loaded. */
export async function openAssessor({ map, modelFile }: AssessorOptions): Promise<MapAssessor> {
  const { places, distances } = await loadRoutedMap(typeof map === "string" ? loadMap(map) : prepareMap(map));
  const settings = decisionSettingsSchema.parse({});
  const assessor = startAssessor({ modelFile });
  const model = await assessor.settled();
  if (model.state === "failed") {
    await assessor.close();
    throw new Error(model.reason);
  }
  return {
    async assess(text, options) {
      const request = validate(requestSchema, { ...options, text }, "The request");
      const { decision, plan, answer, risk, ms, choices, unchecked, question } = await assessor.assess({
        ...request,
        nowMs: Date.now(),
        places,
        distances,
        settings,
      });
      return { decision, plan, answer, risk, ms, choices, unchecked, options: question?.options };
    },
    close: () => assessor.close(),
  };
}
