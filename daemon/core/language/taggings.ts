// A beam search over the tags that the model gives each word alone.
import type { Link, Role, Tags } from "./evidence.ts";

export interface Weighted<Value> {
  value: Value;
  probability: number;
}

export interface Tag {
  role: Role;
  link?: Link;
}

const BEAM_WIDTH = 32;
const NEGLIGIBLE = 0.002;
/** These leave the plan as it is, so doubt between them is no doubt. */
const IDLE_ROLES = ["none", "aside", "again", "load", "who", "time", "wait", "say"] as const;
const UNLINKED_ROLES = [...IDLE_ROLES, "never", "avoid", "notyet", "iam"] as const;
export type StopRole = Exclude<Role, (typeof UNLINKED_ROLES)[number]>;
export const isIdle = (role: string): boolean => IDLE_ROLES.some((idle) => idle === role);
export const isInStop = (role: Role): role is StopRole => UNLINKED_ROLES.every((other) => other !== role);

/** The likeliest ways to tag every word. */
export function taggingsOf({ words }: Tags): Weighted<Tag[]>[] {
  let beam: Weighted<Tag[]>[] = [{ value: [], probability: 1 }];
  for (const word of words) {
    const options = tagOptions(word);
    beam = likeliest(
      beam.flatMap((path) =>
        withSameLinksMerged(options, path.value).map((option) => ({
          value: [...path.value, option.value],
          probability: path.probability * option.probability,
        })),
      ),
    );
  }
  return beam;
}

export function entriesOf<Key extends string>(shares: Partial<Record<Key, number>>): Weighted<Key>[] {
  return likeliest(
    Object.entries(shares).map(([value, probability]) => ({ value, probability }) as Weighted<Key>),
  );
}

export function likeliest<Value>(options: Weighted<Value>[]): Weighted<Value>[] {
  return options
    .toSorted((a, b) => b.probability - a.probability)
    .filter((option, place) => place === 0 || option.probability >= NEGLIGIBLE)
    .slice(0, BEAM_WIDTH);
}

function tagOptions({ roles, links }: Tags["words"][number]): Weighted<Tag>[] {
  const idle = entriesOf(roles).filter(({ value }) => isIdle(value));
  const active = entriesOf(roles).filter(({ value }) => !isIdle(value));
  const idleProbability = idle.reduce((sum, { probability }) => sum + probability, 0);
  const options = likeliest([...active, { value: idle[0]?.value ?? "none", probability: idleProbability }]);
  return options.flatMap(({ value: role, probability }) =>
    !isInStop(role)
      ? [{ value: { role } as Tag, probability }]
      : entriesOf(links).map((link) => ({
          value: { role, link: link.value },
          probability: probability * link.probability,
        })),
  );
}

/** Links that put a stop in the same place are one option, or a long list would fill the beam with its twins. */
function withSameLinksMerged(options: Weighted<Tag>[], before: Tag[]): Weighted<Tag>[] {
  const [first, ...links] = before.flatMap(({ link }) => link ?? []);
  const move = links.findLast((link) => link !== "same" && link !== "and");
  const plainest = (link: Link): Link => {
    if (!first || (link === "after" && (move ?? "end") === "end")) return "end";
    return link === "before" && (move ?? "front") === "front" ? "front" : link;
  };
  const merged = new Map<string, Weighted<Tag>>();
  for (const { value, probability } of options) {
    const tag = value.link ? { ...value, link: plainest(value.link) } : value;
    const key = `${tag.role} ${tag.link}`;
    merged.set(key, { value: tag, probability: probability + (merged.get(key)?.probability ?? 0) });
  }
  return [...merged.values()];
}
