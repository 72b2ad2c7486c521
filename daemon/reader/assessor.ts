import type { Assessment, Question } from "../core/decision/assessment.ts";
import type { DecisionSettings } from "../core/decision/decision-layer.ts";
import type { Point } from "../core/geometry/geometry.ts";
import type { Circumstances, Context } from "../core/grounding/world.ts";
import type { ModelState } from "../core/messages/status.ts";
import type { DistanceTable } from "../core/planner/distance-table.ts";
import type { Places } from "../core/world/places.ts";

export interface AssessRequest extends Circumstances, Context {
  text: string;
  /** The date and time, if it can be trusted. Without it, a later trip is refused. */
  nowMs?: number | undefined;
  /** Keep one object for each loaded map: what is derived from it is cached by identity. */
  places: Places;
  distances: DistanceTable;
  start: Point;
  settings: DecisionSettings;
  /** The open question that the text may be a reply to. */
  question?: Question;
  /** In place of a text: the id of one of the question's options, or `true` for a yes. */
  chosen?: string | true;
}

/** Takes a sentence to a decision. It moves nothing. */
export interface Assessor {
  /** Throws a ModelError that names the cause and the fix if the model is missing, dead or hung. */
  assess(request: AssessRequest): Promise<Assessment>;
  /** Reads a map's kinds in spare time, so that the first unknown word does not have to wait for them. */
  prepare?(places: Places): void;
  model(): ModelState;
  /** Resolves once the model has loaded or failed to. */
  settled(): Promise<ModelState>;
  close(): Promise<void>;
}
