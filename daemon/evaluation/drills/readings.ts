import { z } from "zod";
import { decisionSettingsSchema } from "../../core/decision/decision-layer.ts";
import { type Evidence, evidenceSchema } from "../../core/language/evidence.ts";
import { validate } from "../../platform/input-error.ts";
import { packageFile } from "../../platform/package-root.ts";
import { readTextFile } from "../../platform/text-file.ts";
import type { Assessor } from "../../reader/assessor.ts";
import { HOME } from "./layout.ts";
import { SENTENCES } from "./sentences.ts";

/** What one model said of each sentence of the drills. */
export interface Readings {
  modelSha256: string;
  source: "recorded" | "fresh";
  evidence: ReadonlyMap<string, Evidence>;
}

const fileSchema = z.object({
  model_sha256: z.hash("sha256"),
  readings: z.record(z.enum(SENTENCES), evidenceSchema),
});

export function recordedReadings(file = packageFile("daemon/evaluation/drills/readings.json")): Readings {
  const { model_sha256, readings } = validate(fileSchema, JSON.parse(readTextFile(file)), file);
  return { modelSha256: model_sha256, source: "recorded", evidence: new Map(Object.entries(readings)) };
}

export async function freshReadings(assessor: Assessor): Promise<Readings> {
  const model = await assessor.settled();
  if (model.state !== "ready") throw new Error("The model is not running, so it can read nothing.");
  const { places, distances } = HOME;
  const request = { places, distances, start: { x: 0, y: 0 }, settings: decisionSettingsSchema.parse({}) };
  const evidence = new Map<string, Evidence>();
  for (const text of SENTENCES) {
    evidence.set(text, evidenceSchema.parse((await assessor.assess({ ...request, text })).evidence));
  }
  return { modelSha256: model.sha256, source: "fresh", evidence };
}

/** One sentence to a line, so that a new model's diff shows what it reads differently. */
export function readingsJson({ modelSha256, evidence }: Readings): string {
  const lines = [...evidence].map(([text, said]) => `${JSON.stringify(text)}:${JSON.stringify(said)}`);
  return `{"model_sha256":"${modelSha256}","readings":{\n${lines.join(",\n")}\n}}\n`;
}
