import { z } from "zod";

const probability = z.number().min(0).max(1);

/** models/training/sentences/README.md says what each label means. */
export const actSchema = z.enum([
  ...(["go", "carry", "other", "motion", "forbid", "halt", "yes", "no", "announce", "pause"] as const),
  ...(["resume", "cancel", "done", "again", "where", "battery", "task", "help"] as const),
]);
export const roleSchema = z.enum([
  ...(["none", "name", "in", "near", "prop", "not", "all", "nearest", "farthest", "other"] as const),
  ...(["it", "here", "inthere", "nearit", "person", "back", "aside", "never", "avoid", "notyet"] as const),
  ...(["again", "load", "who", "iam", "time", "wait", "say"] as const),
]);
/** Whether a word goes on with the current stop, or where the stop that it starts is placed. */
export const linkSchema = z.enum(["same", "and", "end", "before", "after", "front"]);

const sumsToOne = (shares: Record<string, number | undefined>): boolean =>
  Math.abs(Object.values(shares).reduce((sum: number, share) => sum + (share ?? 0), 0) - 1) < 0.01;

/** One word of a sentence, or all the words of one of the map's names. */
export const markedWordSchema = z.object({
  word: z.string().min(1),
  named: z.enum(["room", "thing"]).optional(),
});

/** What is optional here is absent from the evidence in the first release's journals. */
export const tagsSchema = z.object({
  words: z.array(
    markedWordSchema.extend({
      /** The model's vocabulary holds the word whole, so it is no typo. */
      common: z.boolean(),
      roles: z.partialRecord(roleSchema, probability).refine(sumsToOne),
      links: z.partialRecord(linkSchema, probability).refine(sumsToOne),
    }),
  ),
  acts: z.partialRecord(actSchema, probability).refine(sumsToOne),
  way: probability,
  slow: probability,
  /** No destination is named, so it ends at the speaker. */
  fetch: probability.optional(),
  urgent: probability.optional(),
  when: z.partialRecord(z.enum(["now", "later", "repeat", "if"]), probability).optional(),
  /** Whether it lengthens or changes the speaker's last trip. */
  follows: z.partialRecord(z.enum(["nothing", "add", "swap"]), probability).optional(),
});

export const evidenceSchema = z.object({
  /** Absent where the text was refused unread. */
  tags: tagsSchema.optional(),
  /** For each name that nothing on the map answers to: the map's kinds that it may mean, likeliest first. */
  guesses: z.array(z.object({ name: z.string(), kind: z.string(), probability })),
});

export type Act = z.infer<typeof actSchema>;
export type Role = z.infer<typeof roleSchema>;
export type Link = z.infer<typeof linkSchema>;
export type MarkedWord = z.infer<typeof markedWordSchema>;
export type Tags = z.infer<typeof tagsSchema>;
export type Evidence = z.infer<typeof evidenceSchema>;
