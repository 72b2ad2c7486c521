import type { Finder } from "../grounding/candidates.ts";
import type { Finding } from "../grounding/findings.ts";
import { distinctLabels, kindAsTyped, listed } from "../grounding/labels.ts";
import type { MapIndex } from "../grounding/map-index.ts";
import { nearestKinds } from "../grounding/suggestions.ts";
import type { Act, Evidence } from "../language/evidence.ts";
import type { Place } from "../world/places.ts";
import type { Question } from "./assessment.ts";

const MOST_LISTED = 9;
const SAMPLE_SIZE = 4;
const WORTH_OFFERING = 0.2;

export type OtherAct = Exclude<Act, "go" | "announce" | "again">;

export const NOT_A_TRIP: Record<OtherAct, string> = {
  carry: "I cannot carry things: I can only go to places.",
  other: "I can only go to places, and that asks for something else.",
  motion: "I cannot follow directions with no place in them. Name the place to go to.",
  forbid: "That only says where not to go. Name the place to go to.",
  halt: "That tells me to stop, so I am not going anywhere.",
  yes: "I have no open question. Tell me where to go.",
  no: "All right, I am not going anywhere new.",
  pause: "That tells me to wait, so I am not going anywhere.",
  resume: 'To end a pause, say only "carry on". After a stop, I must be armed.',
  cancel: 'To call off your own question, proposal or trip, say only "cancel". To stop me, say "stop".',
  done: 'If I am waiting for you at a stop, say only "done".',
  where: 'To hear where I am, ask "where are you?".',
  battery: 'To hear about my battery, ask "how is your battery?".',
  task: 'To hear what I am doing, ask "what are you doing?".',
  help: 'Tell me where to go, as in "go to PLACE, then PLACE".',
};

/** A robot with a tray can do more than go to places, so its refusal says how to ask. */
export function notATripText(act: OtherAct, hasTray: boolean): string {
  if (act !== "other" || !hasTray) return NOT_A_TRIP[act];
  return 'I can only go to places, and carry what someone puts on my tray. Try "take this to PLACE" or "bring me the post from PLACE".';
}

export function planText(plan: string[], finder: Finder): string {
  return plan.map((id) => finder.label(finder.index.places.get(id) as Place)).join(", then ");
}

function sampleOf(index: MapIndex): string {
  const { kinds } = index;
  if (kinds.length === 0) return " It has no places at all.";
  const more = kinds.length > SAMPLE_SIZE ? [`${kinds.length - SAMPLE_SIZE} more kinds of place`] : [];
  return ` It has: ${listed([...kinds.slice(0, SAMPLE_SIZE).map((kind) => kindAsTyped(kind, index)), ...more], "and")}.`;
}

/** Every reason to reject, each once. */
export function reasonsText(findings: Finding[], guesses: Evidence["guesses"], finder: Finder): string[] {
  const reasons = findings.flatMap((finding) => {
    if (finding.risk === "ambiguity") return [];
    if (finding.risk !== "hallucination") return finding.text;
    const guessed = guesses
      .filter(({ name, probability }) => name === finding.name && probability >= WORTH_OFFERING)
      .map(({ kind }) => kindAsTyped(kind, finder.index));
    const nearest = nearestKinds(finding.terms, guessed, finder.index);
    const offer =
      nearest.length > 0 ? ` The nearest that it has: ${listed(nearest, "and")}.` : sampleOf(finder.index);
    return `The map has no "${finding.name}".${offer}`;
  });
  return [...new Set(reasons)];
}

export function optionsOf(candidates: Place[], finder: Finder): Question["options"] {
  const labels = distinctLabels(candidates, finder.index.places);
  return candidates.map(({ id }, at) => ({ id, label: labels[at] as string }));
}

export function choiceText(options: Question["options"]): string {
  if (options.length < 2) return options.map(({ label }) => `Shall I go to ${label}?`).join("");
  const shown = options.slice(0, MOST_LISTED).map(({ label }, at) => `(${at + 1}) ${label}`);
  const more = options.length > MOST_LISTED ? [`one of ${options.length - MOST_LISTED} more`] : [];
  return `Which one: ${listed([...shown, ...more], "or")}?`;
}
