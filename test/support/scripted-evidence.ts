import { splitWords } from "../../daemon/core/language/words.ts";

const PIECE = /\[(\d+) |(\])|\{(?:(\w+)=)?([^{}]+)\}|([^{}[\]]+)/g;
const OUTSIDE_STOPS = "aside never avoid notyet again load who iam time wait say".split(" ");

function linkOf(ranks) {
  const [rank, previous] = [ranks.at(-1), ranks.at(-2)];
  if (rank === previous) return "and";
  if (rank === Math.max(...ranks)) return "end";
  if (rank === Math.min(...ranks)) return "front";
  return rank < previous ? "before" : "after";
}

/** What a perfect, certain model would say of a line in the training markup. */
export function scripted(line) {
  const [, act, flags, markup] = /^(\w+)((?:\+\w+)*): (.*)$/s.exec(line);
  const [words, ranks] = [[], []];
  let [text, link] = ["", "same"];
  for (const [, rank, , role = "name", marked, plain] of markup.matchAll(PIECE)) {
    if (rank) link = linkOf([...ranks, Number(rank)]);
    if (rank) ranks.push(Number(rank));
    text += marked ?? plain ?? "";
    for (const word of splitWords(marked ?? plain ?? "")) {
      words.push({ word, common: false, roles: { [marked ? role : "none"]: 1 }, links: { [link]: 1 } });
      if (marked && !OUTSIDE_STOPS.includes(role)) link = "same";
    }
  }
  const tags = {
    words,
    acts: { [act]: 1 },
    way: Number(flags.includes("way")),
    slow: Number(flags.includes("slow")),
    fetch: Number(flags.includes("fetch")),
    urgent: Number(flags.includes("urgent")),
    when: { [/later|repeat|if/.exec(flags)?.[0] ?? "now"]: 1 },
    follows: { [/add|swap/.exec(flags)?.[0] ?? "nothing"]: 1 },
  };
  return { text, evidence: { tags, guesses: [] } };
}
