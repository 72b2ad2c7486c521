// Numbers as people say them, turned into numbers as maps write them.

const UNITS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
  .concat(" sixteen seventeen eighteen nineteen")
  .split(" ");
const TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split(" ");
const ORDINALS = "zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
  .concat(" thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth")
  .split(" ");
const VALUES = new Map([
  ...UNITS.map((word, value) => [word, value] as const),
  ...TENS.map((word, at) => [word, 20 + 10 * at] as const),
]);
const SCALES = new Map(Object.entries({ hundred: 100, thousand: 1000 }));
const ROMAN = new Map(Object.entries({ ii: "2", iii: "3", iv: "4", vi: "6", vii: "7", viii: "8", ix: "9" }));

interface Parsed {
  digits: string;
  /** The first word after the number. */
  end: number;
}

function belowHundred(words: readonly string[], at: number): Parsed | undefined {
  const [value, next = 0] = [VALUES.get(words[at] ?? ""), VALUES.get(words[at + 1] ?? "")];
  if (value === undefined) return undefined;
  const isCompound = value >= 20 && next > 0 && next < 10;
  return { digits: String(isCompound ? value + next : value), end: at + (isCompound ? 2 : 1) };
}

/** "Fourteen", "a hundred and one", or the "oh" of "oh five". */
function group(words: readonly string[], at: number): Parsed | undefined {
  if (/^oh?$/.test(words[at] ?? "") && /^\d$/.test(group(words, at + 1)?.digits ?? ""))
    return { digits: "0", end: at + 1 };
  const count = belowHundred(words, at);
  const scaleAt = count?.end ?? (words[at] === "a" ? at + 1 : at);
  const scale = SCALES.get(words[scaleAt] ?? "");
  if (!scale) return count;
  const rest = group(words, scaleAt + (words[scaleAt + 1] === "and" ? 2 : 1));
  const added = rest && Number(rest.digits) < scale ? rest : { digits: "0", end: scaleAt + 1 };
  return { digits: String(Number(count?.digits ?? 1) * scale + Number(added.digits)), end: added.end };
}

/** The whole number that is spoken from this word on. Groups said in a row are its digits: "two fourteen" is 214. */
export function spokenNumberAt(words: readonly string[], at: number): Parsed | undefined {
  const first = group(words, at);
  if (!first) return undefined;
  const hasPoint = words[first.end] === "point" || words[first.end] === "dot";
  const rest = spokenNumberAt(words, first.end + Number(hasPoint));
  return rest ? { digits: `${first.digits}${hasPoint ? "." : ""}${rest.digits}`, end: rest.end } : first;
}

export function ordinalOf(term: string): number | undefined {
  if (ORDINALS.includes(term)) return ORDINALS.indexOf(term);
  return /^\d+(st|nd|rd|th)$/.test(term) ? Number.parseInt(term, 10) : undefined;
}

export function isNumber(term: string): boolean {
  return /^\d+(\.\d+)*$/.test(term);
}

/** The words with each number in digits, and each ordinal in the one form "2th". */
export function withDigits(words: readonly string[]): string[] {
  const terms: string[] = [];
  for (let at = 0; at < words.length; ) {
    const word = words[at] as string;
    const spoken = spokenNumberAt(words, at);
    const ordinal = ordinalOf(word);
    const tens = TENS.includes(words[at - 1] ?? "") && ordinal !== undefined && ordinal < 10;
    const roman = at > 0 && at === words.length - 1 ? ROMAN.get(word) : undefined;
    const term = ordinal === undefined ? word : `${ordinal + (tens ? Number(terms.pop()) : 0)}th`;
    terms.push((spoken?.digits ?? roman ?? term).replace(/^0+(?=\d)/, ""));
    at = spoken?.end ?? at + 1;
  }
  return terms;
}
