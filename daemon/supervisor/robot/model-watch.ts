import { commandOf, remedyWith } from "../../core/contract/remedy.ts";
import type { ModelState } from "../../core/messages/status.ts";
import type { Recorder } from "../records/recorder.ts";
import type { Situation } from "../situation.ts";

/** Journals each change of the model's state. A trip stops with the model, since "halt" may need it. */
export class ModelWatch {
  hasSettled = false;
  private seen: ModelState = { state: "loading" };

  constructor(
    private readonly situation: Situation,
    private readonly recorder: Recorder,
  ) {}

  tick(): void {
    const model = this.situation.assessor.model();
    if (model === this.seen || JSON.stringify(model) === JSON.stringify(this.seen)) return;
    const wasReady = this.seen.state === "ready";
    this.seen = model;
    if (wasReady && this.situation.tripOpen) {
      const detail =
        model.state === "failed" ? model.reason : "the model process ended, and is being restarted";
      const remedy = remedyWith(
        "arm",
        "Wait until the model is ready again.",
        (command) => `Wait until ${commandOf("status")} shows the model as ready, then run ${command}.`,
      );
      this.situation.motion.send({ type: "stop", stop: { cause: "model-process", detail, ...remedy } });
    }
    if (model.state === "loading") return;
    this.hasSettled = true;
    this.recorder.note(null, { type: "model", ...model });
  }
}
