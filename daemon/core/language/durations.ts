import { withDigits } from "./numbers.ts";

const UNIT_S: Record<string, number> = { s: 1, m: 60, h: 3600 };
const COUNT_BY_WORDS: Record<string, number> = {
  "": 1,
  a: 1,
  an: 1,
  half: 0.5,
  "half a": 0.5,
  "half an": 0.5,
  "a quarter of an": 0.25,
  "quarter of an": 0.25,
  other: 2,
  "a couple": 2,
  "a couple of": 2,
  "a few": 3,
};
const DURATION = /^(.*?) ?(s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?)$/;

/** "Five minutes" or "half an hour", and nothing else. */
export function durationS(words: string): number | undefined {
  const [, count = "?", unit = ""] = DURATION.exec(withDigits(words.split(/[ -]/)).join(" ")) ?? [];
  const seconds = (COUNT_BY_WORDS[count] ?? Number(count)) * (UNIT_S[unit.charAt(0)] ?? 0);
  return seconds > 0 && Number.isFinite(seconds) ? seconds : undefined;
}

export function durationText(seconds: number): string {
  const [count, unit] =
    seconds % 3600 === 0
      ? [seconds / 3600, "hour"]
      : seconds % 60 === 0
        ? [seconds / 60, "minute"]
        : [seconds, "second"];
  return `${count} ${unit}${count === 1 ? "" : "s"}`;
}
