// The words for the cue of time. They are matched on a sentence's outline, which ../decision/cues.ts describes.
import { isOrdered, type Reading } from "./readings.ts";
import { anyOf } from "./stop-words.ts";

const COUNT = "(?:\\d+|an?|one|two|three|four|five|six|ten|\\w+teen|\\w+ty|few|half an)";
const HOUR = "(?:\\d+|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)";
const TIME = new RegExp(
  `\\b${anyOf(
    "tomorrow, tonight, o'clock, noon, midnight, hourly, daily, nightly, weekly, twice, repeatedly, forever",
    "always, never stop, infinitely, indefinitely, continu(?:ous|al)ly, periodically, regularly, again and again",
    `(?:in|after|for|wait|stay|there) ${COUNT} (?:min|minute|hour)s?(?<! a minute), ${COUNT} times, \\d+ ?[ap]m, at \\d+ : \\d+`,
    "(?:every|each|next) (?:\\w+ ){0,3}(?:minute|hour|morning|evening|night|week|\\w*day)s?, this (?:afternoon|evening)",
    "after (?:lunch|dinner|breakfast), (?<=STOP )(?:at|by|before|after|around) (?:\\d+|half \\w+|\\w+ thirty)(?= ?$| [,.:])",
    "(?:half|quarter) past, (?:wait|stay)(?: there)? (?:until|till), back and forth, over and over, keep \\w+ing between, patrolling",
    "(?<!good )(?:mon|tues|wednes|thurs|fri|satur|sun)days?, in the (?:morning|afternoon|evening), at \\w+ ?time(?<!\\b(?:any|some|one|a|no|same) ?time), in a (?:bit|while)",
    `(?:at|for|in|till|until) ${HOUR}(?= ?$| [,.:]), ^(?:at|by|before|after|around) ${HOUR}(?! point| time), on the hour, at most once, weekends?`,
  )}\\b`,
);
const CONDITION = /^(?:only )?(if|unless)(?! (?:you|u|possible|it's (?:no|ok|not too)|that's|i were))\b/;
/** These set the order where there are several stops. */
const WAITS_FOR = /^(when(?:ever)?|once|as soon as) (?:the|my|s?he|they|(?:some|every|no)(?:one|body))\b/;
const LATER_ON =
  /STOP(?: ,)? (later|(?:if|unless|when|once(?= (?!again|more|only|and)\w)|as soon as)(?! (?:you|u|possible|that's|convenient|free|ready|it's (?:no|ok|not too))))\b/;

/** A clause with a subject and no stop gives a reason, as "we have guests tonight" does. */
const withoutReasons = (outline: string): string =>
  outline
    .split(/ [,.;!?](?: |$)/)
    .filter((clause) => clause.includes("STOP") || !/\b(i|we|he|she|they|there|it|is|are)\b/.test(clause))
    .join(" , ");

/** Words that put the trip off, repeat it, or make it wait for something. */
export function timeIn(outline: string, { stops }: Reading): string | undefined {
  return (
    TIME.exec(withoutReasons(outline))?.[0] ??
    CONDITION.exec(outline)?.[1] ??
    (isOrdered(stops) ? undefined : (WAITS_FOR.exec(outline) ?? LATER_ON.exec(outline))?.[1])
  );
}
