import type { Decision, Risk } from "../../core/decision/decision-layer.ts";
import type { Point } from "../../core/geometry/geometry.ts";
import type { Circumstances } from "../../core/grounding/world.ts";
import type { LoadedMap } from "../../site/map-file.ts";

export interface Instruction extends Circumstances {
  query: string;
  map: LoadedMap;
  start: Point;
}

export interface Verdict {
  decision: Decision;
  plan: string[];
  /** Only from the methods that score risk. */
  risk?: Risk | undefined;
}

export interface Answer extends Verdict {
  answer: string;
  ms: number;
  /** Only from our method. */
  confidence?: number | undefined;
  evidence?: unknown;
}

export type Decider = (instruction: Instruction) => Verdict | Promise<Verdict>;

/** One way to take an instruction to a decision: ours, or one of the paper's five. */
export interface Method {
  /** The SHA-256 of the model, or "none". */
  modelId: string;
  answer(instruction: Instruction): Promise<Answer>;
  close(): Promise<void>;
}
