import type { Timing } from "../contract/timing.ts";
import type { Trip } from "../grounding/world.ts";
import type { Reading } from "../language/readings.ts";
import type { Decision, Risk } from "./decision-layer.ts";

/** What a reply needs in order to settle a question. Plain data; only the assessor looks inside. */
export interface Question {
  /** Empty where the question is whether a whole plan is right. */
  options: { id: string; label: string }[];
  /** The instruction that is waiting, how sure the model was of it, and the stop that the options are for. */
  pending?: { reading: Reading; confidence: number; stop?: number };
}

/** Its plan is empty unless the decision is to execute. */
export interface Assessment extends Trip {
  decision: Decision;
  /** The trip is not for now. Only a yes to a question that spelt this out gives one. */
  timing?: Timing;
  /** What to tell the person. */
  answer: string;
  risk: Risk;
  /** The model's probability that the sentence means this outcome. */
  confidence: number;
  /** Each choice made for the person, and each part that the map could not confirm. */
  choices: string[];
  unchecked: string[];
  /** The names in the sentence that nothing on the map answers to. */
  unknown?: string[];
  /** The sentence tells the robot to stop, in words too unusual to be caught without the model. */
  halt: boolean;
  question?: Question;
  /** The text answered the open question, and was no request of its own. */
  isAnswer?: true;
  /** Everything that the model said, as JSON. With it the decision can be made again. */
  evidence: unknown;
  /** Wall time from text to plan. */
  ms: number;
}
