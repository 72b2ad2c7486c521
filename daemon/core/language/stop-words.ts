// The words that people stop a robot with, however they are typed.
import { editDistance } from "./names.ts";
import { splitWords } from "./words.ts";

/** A pattern for any one of the phrases, which are set apart by commas. */
export function anyOf(...phrases: string[]): string {
  return `(?:${phrases.join(", ").replaceAll(", ", "|")})`;
}

export const MACHINE: string = anyOf(
  "yourself, everything, (?:(?:the|this|that|your|all) )?(?:robot|bot|thing|motors?|engines?|wheels)",
);

/** Whatever follows one of these is its object or its reason, unless it is a place. */
export const STOP_WORD: string = anyOf(
  "stop, halt, (?:try|(?:how|what) about) (?:stopping|halting)",
  `(?:(?:must|should|to) be|(?:get|want|need) (?:it|you|${MACHINE})|(?:havent|arent|hasnt|isnt) (?:it|you|${MACHINE})) (?:stopped|halted)`,
  `why (?:(?:arent|isnt) (?:it|you|${MACHINE})|(?:are|is) (?:it|you|${MACHINE}) not) stopping`,
);

/** These also begin corrections: "the sofa, no wait, the desk". */
export const PAUSE_WORD: string = anyOf(
  "mind (?:stopping|halting|waiting|pausing), wait(?: up)?, pause, abort, whoa, cease, desist, hold (?:on|still|(?:your )?position), hang (?:on|about)",
  "(?:stay|stand|keep|be|remain|sit) still, stay put, (?:dont|do not|no) (?:you )?(?:dare )?(?:move|budge|moving)",
);

/** These have other senses, so they count only with no other object: "freeze", and not "freeze the samples". */
export const BARE_PHRASE: string = anyOf(
  "freeze, brakes?, disarm, standstill, emergency, mayday, stay(?: back)?, (?:remain|stand)(?= (?:\\w+ )?(?:t?here|where))",
  "hold(?: it| up| tight| fire| your horses)?, hang (?:fire|tight), sit tight, stand ?by, stand down, pull (?:over|up)",
  "(?:hit|slam|slam on|apply|use|put on) (?:the|your) brakes?, quit (?:moving|driving|rolling|going|it|that)",
  "(?:dont|do not) (?:you )?(?:dare )?(?:go|come|drive|continue|proceed)(?: on| in| anywhere| any (?:further|farther|closer))?",
  "(?:go |come )?no (?:further|farther|closer), not (?:another|one more) (?:inch|step|move), (?:far )?enough",
  "(?:just|one|gimme|give (?:me|us)) (?:a |one )?(?:sec|second|moment|mo|min|minute|tick), cut it out, knock it off",
  `(?:kill|cut|disable) (?:${MACHINE}|it|(?:the )?power), kill ?switch, shut ?down, shut (?:it|${MACHINE}) down`,
  `(?:turn|switch|shut|power) (?:(?:it|${MACHINE}) )?off, power down, (?:watch|look) out, watch it, time ?out`,
  "you(?:(?:re| are) (?:going to|gonna|about to)|ll| will) (?:crash|fall|collide|(?:hit|run over|run into)(?: \\w+){0,2})",
);

/** Alarm, pain, and words too common to count anywhere but as a text's first clause. */
export const CRY: string = anyOf(
  "no(?:(?: \\|)* no){2,}, dont, ouch, o+w+, a+r+g+h+, (?:be )?careful, danger, (?:wrong|not that) way, not yet",
  "(?:get|back) (?:off|away)(?:(?: from| of)? (?:me|us|him|her|them|my \\w+))?, (?:stay|keep) (?:away|back) from (?:me|us|him|her|them)",
  "(?:dont|do not) (?:hit|crash|crush|squash|hurt|run over|run into|bump)(?: \\w+){0,4}",
  "(?:help(?: \\|)* )?(?:youre|you are|its|it is) (?:pushing|crushing|hurting|squashing|hitting|running over|on my)(?: \\w+){0,4}",
  `(?:terminate|deactivate|disengage|break)(?: ${MACHINE})?, ${MACHINE} off, end (?:the|this|your) (?:trip|mission)`,
  "put (?:it|that) on hold, take (?:five|a break|a pause), (?:two|2) (?:sec|second|tick)s, let me (?:pass|past|through|by)",
);

/** Those of all the words above that ask only for a wait. The rest disarm the robot. */
export const GENTLE: string = anyOf(
  "mind (?:waiting|pausing), wait(?: up)?, pause, hold(?: on| still|(?: your)? position| it| up| tight| your horses)?",
  "hang (?:on|about|fire|tight), (?:stay|stand|keep|be|remain|sit) still, stay(?: put)?, remain, stand, sit tight, stand ?by",
  "(?:just|one|gimme|give (?:me|us)) (?:a |one )?(?:sec|second|moment|mo|min|minute|tick), time ?out, not yet",
  "put (?:it|that) on hold, take (?:five|a break|a pause), (?:two|2) (?:sec|second|tick)s, let me (?:pass|past|through|by)",
);

const SIGNS = /[🛑✋⛔⏹🚫]/gu;
const BREAK = /^[.,;:!?()…—–/-]$/;
const SPELLINGS: [RegExp, string][] = [
  [
    /^(?:(?:e|pls|plz|please|just)?(?:s+t+[o0]+p+)+(?:it|now|pls|please|1+)?|stah+p+|стоп|arr[eê]te[zr]?)$/,
    "stop",
  ],
  [/^(?:h+a+u?l+t+e?|hlat|ahlt|hatl)$/, "halt"],
  [/^(?:(?:w+a+i+t+)+|wiat|wati|wiait|wai)$/, "wait"],
  [/^(?:w+h+o+a+h*|w+o+a+h+)$/, "whoa"],
  [/^(?:p+a+u+[sz]+e*|puase|pasue|pase)$/, "pause"],
  [/^(?:f+r+e+z+e*|freese|freeez)$/, "freeze"],
  [/^(?:holdon|hangon)$/, "hold on"],
  [/^(?:hodl|hlod)$/, "hold"],
  [/^n+ooo+$/, "no no no"],
  [/^n+o+$/, "no"],
  [/^(?:u|ya)$/, "you"],
  [/^(?:pl[sz]|plea+se+)$/, "please"],
];
/** One slip of the finger from "stop", and meant as they are. */
const NEAR_WORDS = new Set("shop step top atop stow slop stoop strop stomp sop swop stops".split(" "));

function respelt(word: string): string {
  if (NEAR_WORDS.has(word)) return word;
  if (word.length < 6 && editDistance(word, "stop") === 1) return "stop";
  return SPELLINGS.find(([pattern]) => pattern.test(word))?.[1] ?? word;
}

/** Lower-case words with a space on both sides, no apostrophes, slips mended, and "|" for each break. */
export function plainSpeech(text: string): string {
  const joined = text
    .slice(0, 2000)
    .replace(SIGNS, ", stop, ")
    .replaceAll("⏸", ", pause, ")
    .replace(/\n/g, ",")
    .replace(/@/g, " at ")
    .replace(/\bs[ .-]t[ .-]o[ .-]p\b|\be[ -]stop\b/gi, "stop");
  const words = splitWords(joined).flatMap((word) => {
    if (BREAK.test(word)) return "|";
    return /^[\p{L}\p{N}]/u.test(word) ? word.replaceAll("'", "").split(/[_-]/).map(respelt) : [];
  });
  return ` ${words.join(" ")} `;
}
