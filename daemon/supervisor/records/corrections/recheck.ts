// Reads each corrected instruction afresh, to see whether this program, model and map still get it right.

import { circumstancesSchema } from "../../../core/grounding/world.ts";
import { startAssessor } from "../../../reader/model-assessor.ts";
import type { Site } from "../../../site/site.ts";
import { correctionsFile, planOn, readCorrections } from "./store.ts";

export interface Recheck {
  replayed: number;
  /** `expected` is the plan that the operator confirmed. */
  differences: { id: string; text: string; expected: string[]; plan: string[]; answer: string }[];
}

export async function recheck(
  stateFolder: string,
  { map, config }: Site,
  modelFile = config.model.file,
): Promise<Recheck> {
  const cases = readCorrections(correctionsFile(stateFolder));
  const result: Recheck = { replayed: cases.length, differences: [] };
  if (cases.length === 0) return result;
  const { places, distances } = map;
  const assessor = startAssessor({ modelFile, gpu: config.model.gpu });
  try {
    for (const corrected of cases) {
      const { id, query: text, start } = corrected;
      const expected = planOn(corrected, places);
      const request = {
        text,
        start,
        ...circumstancesSchema.parse(corrected),
        places,
        distances,
        settings: config.decision,
      };
      const { plan, answer } = await assessor.assess(request);
      if (JSON.stringify(plan) !== JSON.stringify(expected))
        result.differences.push({ id, text, expected, plan, answer });
    }
  } finally {
    await assessor.close();
  }
  return result;
}

export function recheckLines({ replayed, differences }: Recheck): string[] {
  return [
    `Corrections replayed: ${replayed}. Different: ${differences.length}.`,
    ...differences.flatMap(({ id, text, expected, answer }) => [
      `${id}  ${text}`,
      `    should go to: ${expected.join(", ")}`,
      `    now: ${answer}`,
    ]),
  ];
}
