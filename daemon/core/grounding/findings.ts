import type { Place } from "../world/places.ts";

/** Why a reading cannot simply be driven. */
export type Finding =
  | { risk: "hallucination"; name: string; terms: string[] }
  | { risk: "conflict" | "unsupported"; text: string }
  | { risk: "ambiguity"; text: string; stop?: number; candidates?: Place[] };

/** What grounding one reading turns up besides its plan. */
export interface Notes {
  findings: Finding[];
  choices: string[];
  unchecked: string[];
}

export function emptyNotes(): Notes {
  return { findings: [], choices: [], unchecked: [] };
}
