// Words of time, as a moment or as cron patterns, in this computer's time zone.
import { GB } from "chrono-node/en";
import type { Calendar, Timing } from "../core/contract/timing.ts";
import { durationS, durationText } from "../core/language/durations.ts";
import { spokenNumberAt } from "../core/language/numbers.ts";

const DAY_MINUTES = 24 * 60;
const SHORTEST_PERIOD_MINUTES = 5;
const FARTHEST_MS = 366 * DAY_MINUTES * 60_000;
const DAYS = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];
const MONTHS = "January February March April May June July August September October November December".split(
  " ",
);
const HOUR_BY_PART: Record<string, number> = { morning: 9, afternoon: 14, evening: 18 };

const CLOCK = "(?:noon|midday|midnight|\\d{1,2}(?:[:.]\\d\\d)?(?: ?[ap]m)?)";
const CLOCK_TIMES = new RegExp(
  `(?:^|\\b(?:at|for|around) )(${CLOCK}(?:(?: ?,| and|, and)(?: at)? ${CLOCK})*)(?= |$)(?! (?:of|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec))|\\b(\\d{1,2}(?:[:.]\\d\\d(?: ?[ap]m)?| ?[ap]m))\\b`,
);
const WINDOW = new RegExp(`\\b(?:between|from) (${CLOCK}) (?:and|to|until|till) (${CLOCK})(?= |$)`);
const PERIOD =
  /\b(?:every|each|once an?|once every) ((?:\S+ ){0,4}?(?:mins?|minutes?|hrs?|hours?))\b|\b(hourly)\b/;
const PART = /\b(?:this |in the )?(morning|afternoon|evening|night|tonight)s?\b/;
const WEEK_DAY = /\b(?:sun|mon|tues|wednes|thurs|fri|satur)days?\b|\bweek ?(?:day|end)s?\b/g;
const SAYS_NOTHING = /^(?:\b(?:at|on|the|and|for|sharp)\b|[ ,])*$/;
const SAYS_DAILY = /\b(?:every|each|daily|nightly|day|on the hour)\b/g;

export function momentText(atMs: number): string {
  const date = new Date(atMs);
  const day = `${DAYS[date.getDay()]} ${date.getDate()} ${MONTHS[date.getMonth()]}`;
  return `${day} at ${clockText(date.getHours() * 60 + date.getMinutes())}`;
}

function clockText(minute: number): string {
  return [Math.floor(minute / 60), minute % 60].map((part) => String(part).padStart(2, "0")).join(":");
}

/** Clock times as they are written: "half past two" is 2:30, and "two fifteen" is 2:15. */
function written(text: string): string {
  const words = text.split(/[ -]/);
  const terms: string[] = [];
  for (let at = 0; at < words.length; ) {
    const spoken = spokenNumberAt(words, at);
    terms.push(spoken?.digits ?? (words[at] as string));
    at = spoken?.end ?? at + 1;
  }
  return terms
    .join(" ")
    .replace(/\b([ap])\.m\b\.?/g, "$1m")
    .replace(/ o'?clock/g, "")
    .replace(/\b(\d{1,2})(\d\d)\b(?! ?(?:sec|min))/g, "$1:$2")
    .replace(/\bhalf (?:past )?(\d+)\b/g, "$1:30")
    .replace(/\b(?:a )?quarter past (\d+)\b/g, "$1:15")
    .replace(/\b(?:a )?quarter to (\d+)\b/g, (_, hour) => `${hour - 1 || 12}:45`);
}

/** A working day is assumed, so "at 3" is in the afternoon, and "at 8" in the morning. */
function minuteOf(time: string, part: string | undefined): number | undefined {
  if (!/\d/.test(time)) return time === "midnight" ? 0 : 720;
  const [, hours = "", minutes = "0", half] = /^(\d+)(?:[:.](\d+))? ?([ap]m)?$/.exec(time) ?? [];
  const hour = Number(hours);
  if (hour > (half ? 12 : 23) || Number(minutes) > 59) return undefined;
  const isPlain = !half && (hour > 12 || hours.startsWith("0"));
  const isNight = part?.endsWith("night") === true;
  const isLate = half
    ? half === "pm"
    : isNight
      ? hour > 5 && hour < 12
      : part
        ? part !== "morning"
        : hour % 12 < 7;
  return (isPlain ? hour : (hour % 12) + (isLate ? 12 : 0)) * 60 + Number(minutes);
}

/** Takes patterns out of a text, so that what nothing has used can be seen. */
class Remainder {
  constructor(public text: string) {}

  take(pattern: RegExp): string[] {
    const found = this.text.match(pattern) ?? [];
    this.text = this.text.replace(pattern, " ");
    return pattern.global ? found : found.slice(1).filter(Boolean);
  }

  /** The times of day, in minutes. `NaN` stands for one that no clock shows. */
  takeTimes(): { minutes: number[]; mayBeLater: boolean } {
    const [part] = this.take(PART);
    const times = this.take(CLOCK_TIMES)[0]?.match(new RegExp(CLOCK, "g")) ?? [];
    const usual = HOUR_BY_PART[part ?? ""];
    const minutes = times.map((time) => minuteOf(time, part) ?? Number.NaN);
    return {
      minutes: times.length === 0 && part ? [60 * (usual ?? Number.NaN)] : minutes,
      mayBeLater: !part && /^([7-9]|1[01])([:.]\d\d)?$/.test(times[0] ?? ""),
    };
  }
}

function momentOf(text: string, nowMs: number): number | undefined {
  const delay = /^(?:in|after|wait(?: for)?) (?:about )?(.+?)(?: time)?$|^(.+) from now$/.exec(text);
  const delayS = delay && durationS(delay[1] ?? delay[2] ?? "");
  if (delayS) return nowMs + 1000 * delayS;

  const left = new Remainder(text);
  const { minutes, mayBeLater } = left.takeTimes();
  const [day] = GB.parse(left.text, new Date(nowMs), { forwardDate: true });
  const isOnlyADay = !day || (!day.end && !day.start.isCertain("hour"));
  const [minute] = minutes;
  if (minute === undefined || minutes.length > 1 || !isOnlyADay) return undefined;
  if (!SAYS_NOTHING.test(left.text.replace(day?.text ?? "", ""))) return undefined;
  const on = (daysOn: number, atMinute: number): number => {
    const date = day?.start.date() ?? new Date(nowMs);
    return new Date(date.getFullYear(), date.getMonth(), date.getDate() + daysOn, 0, atMinute).getTime();
  };
  const isToday = /\b(this|today)\b/.test(text);
  const isWeekday = day?.start.isCertain("weekday") && !day.start.isCertain("day");
  const candidates = [
    on(0, minute),
    ...(mayBeLater && !isWeekday ? [on(0, minute + 720)] : []),
    ...(isToday || (day && !isWeekday) ? [] : [on(day ? 7 : 1, minute)]),
  ];
  return candidates.find((atMs) => atMs > nowMs);
}

function daysOf(words: string[]): number[] {
  const days = words.flatMap((word) => {
    if (word.startsWith("week")) return word.includes("end") ? [0, 6] : [1, 2, 3, 4, 5];
    return DAYS.findIndex((day) => word.startsWith(day.toLowerCase()));
  });
  return [...new Set(days)].sort();
}

/** One pattern for each minute of the hour that has a run. */
function patternsOf(minutes: number[], days: number[]): string[] {
  return [...new Set(minutes.map((minute) => minute % 60))].map((past) => {
    const hours = minutes.filter((minute) => minute % 60 === past).map((minute) => Math.floor(minute / 60));
    return `${past} ${hours.join()} * * ${days.join() || "*"}`;
  });
}

function repeatOf(text: string): Timing | undefined {
  const left = new Remainder(
    text.replace(/\bmonday (to|through) friday\b/, "weekdays").replace(/^on the hour/, "hourly"),
  );
  const list = new Intl.ListFormat("en-GB");
  const days = daysOf(left.take(WEEK_DAY));
  const daysText =
    days.length > 0 ? `every ${list.format(days.map((day) => DAYS[day] as string))}` : "every day";
  const [period] = left.take(PERIOD);
  let minutes: number[];
  let timesText: string;
  if (period) {
    const stepS = durationS(period.replace("hourly", "hour")) ?? 0;
    const window = left.take(WINDOW).map((time) => minuteOf(time, undefined) ?? Number.NaN);
    const [from = 0, to = DAY_MINUTES - 1] = window;
    if (stepS % 60 !== 0 || stepS < 60 * SHORTEST_PERIOD_MINUTES || !(to - from >= stepS / 60))
      return undefined;
    const count = Math.floor((to - from) / (stepS / 60)) + 1;
    minutes = Array.from({ length: count }, (_, index) => from + (index * stepS) / 60);
    timesText = `every ${durationText(stepS).replace(/^1 /, "")} from ${clockText(from)} to ${clockText(minutes.at(-1) as number)}, ${daysText}`;
  } else {
    minutes = left.takeTimes().minutes.sort((a, b) => a - b);
    timesText = `${daysText} at ${list.format(minutes.map(clockText))}`;
  }
  const isWhole = SAYS_NOTHING.test(left.text.replace(SAYS_DAILY, "")) && minutes.every(Number.isFinite);
  return isWhole && minutes.length > 0 ? { cron: patternsOf(minutes, days), text: timesText } : undefined;
}

export function calendarAt(nowMs: number): Calendar {
  return (words, isRepeated) => {
    const text = written(words);
    if (isRepeated) return repeatOf(text);
    const atMs = momentOf(text, nowMs);
    return atMs && atMs - nowMs <= FARTHEST_MS ? { atMs, text: `on ${momentText(atMs)}` } : undefined;
  };
}
