import type { Config } from "../config/config.ts";
import type { Assessor } from "../reader/assessor.ts";
import { startAssessor } from "../reader/model-assessor.ts";

export function startModel({ file, threads, gpu }: Config["model"]): Assessor {
  return startAssessor({ modelFile: file, threads, gpu });
}

/** Waits for the model to load, and ends its process afterwards. */
export async function withModel<Result>(
  model: Config["model"],
  use: (assessor: Assessor) => Promise<Result>,
): Promise<Result> {
  const assessor = startModel(model);
  try {
    const state = await assessor.settled();
    if (state.state === "failed") throw new Error(state.reason);
    return await use(assessor);
  } finally {
    await assessor.close();
  }
}
