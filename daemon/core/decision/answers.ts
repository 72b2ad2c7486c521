import type { Finder } from "../grounding/candidates.ts";
import type { Finding } from "../grounding/findings.ts";
import type { Grounding } from "../grounding/ground.ts";
import { distinctLabels, kindAsTyped, listed } from "../grounding/labels.ts";
import type { MapIndex } from "../grounding/map-index.ts";
import { nearestKinds } from "../grounding/suggestions.ts";
import type { Act, Evidence, Role, Tags } from "../language/evidence.ts";
import { type Reading, wordsAs } from "../language/readings.ts";
import { entriesOf } from "../language/taggings.ts";
import type { Place } from "../world/places.ts";
import type { Question } from "./assessment.ts";

const MOST_LISTED = 9;
const SAMPLE_SIZE = 4;
const WORTH_OFFERING = 0.2;

export const NOT_A_TRIP: Record<Exclude<Act, "go">, string> = {
  carry: "I cannot carry things: I can only go to places.",
  other: "I can only go to places, and that asks for something else.",
  motion: "I cannot follow directions with no place in them. Name the place to go to.",
  forbid: "That only says where not to go. Name the place to go to.",
  halt: "That tells me to stop, so I am not going anywhere.",
  yes: "I have no open question. Tell me where to go.",
  no: "All right, I am not going anywhere new.",
  announce: "I cannot pass on messages. I can only go to the place.",
  pause: "That tells me to wait, so I am not going anywhere.",
  resume: 'To end a pause, say only "carry on". After a stop, I must be armed.',
  cancel: 'To call off your own question, proposal or trip, say only "cancel". To stop me, say "stop".',
  done: 'If I am waiting for you at a stop, say only "done".',
  again: "I cannot repeat a trip. Name the place to go to.",
  where: 'To hear where I am, ask "where are you?".',
  battery: 'To hear about my battery, ask "how is your battery?".',
  task: 'To hear what I am doing, ask "what are you doing?".',
  help: 'Tell me where to go, as in "go to PLACE, then PLACE".',
};

/** A robot with a tray can do more than go to places, so its refusal says how to ask. */
export function notATripText(act: Exclude<Act, "go">, hasTray: boolean): string {
  if (act !== "other" || !hasTray) return NOT_A_TRIP[act];
  return 'I can only go to places, and carry what someone puts on my tray. Try "take this to PLACE" or "bring me the post from PLACE".';
}

/** Why a trip that is understood cannot be made, if it asks for a time, a condition, a wait or a change to another. */
export function notYetPossibleText(tags: Tags, reading: Reading): string | undefined {
  const { stops, roles } = reading;
  const quoted = (role: Role): string => {
    const words = wordsAs(role, tags, reading);
    return words ? ` ("${words}")` : "";
  };
  const when = entriesOf(tags.when ?? {})[0]?.value;
  if (when === "later") return `I cannot go at a later time${quoted("time")}. Ask me when it is due.`;
  if (when === "repeat") return `I cannot repeat a trip${quoted("time")}. Ask me each time.`;
  if (when === "if") return `I cannot wait for something to happen${quoted("time")}. Ask me when it has.`;
  if (roles.includes("wait")) return `I cannot time a wait${quoted("wait")}. Ask for the trip without it.`;
  const follows = (tags.follows?.add ?? 0) > 0.5 && stops.every(({ name }) => name === undefined);
  return follows ? "I cannot add to a trip. Name the place to go to next." : undefined;
}

export function planText(plan: string[], finder: Finder): string {
  return plan.map((id) => finder.label(finder.index.places.get(id) as Place)).join(", then ");
}

export function tripText({ plan, choices, unchecked }: Grounding, carrying: boolean, finder: Finder): string {
  const waits = carrying ? ["I will wait at each stop for someone to load or unload."] : [];
  return [`Going to ${planText(plan, finder)}.`, ...waits, ...new Set([...choices, ...unchecked])].join(" ");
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
