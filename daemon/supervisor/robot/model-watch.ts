import type { ModelState } from "../../core/messages/status.ts";
import type { Recorder } from "../records/recorder.ts";
import type { Situation } from "../situation.ts";

/** Journals each change of the model's state. */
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
    this.seen = model;
    if (model.state === "loading") return;
    this.hasSettled = true;
    this.recorder.note(null, { type: "model", ...model });
  }
}
