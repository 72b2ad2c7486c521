// The words for the cues of prohibition. They are matched on a sentence's outline, which ../decision/cues.ts describes.
import { isOrdered, type Reading } from "./readings.ts";
import { anyOf } from "./stop-words.ts";

const NOT = "(?:not|never|cannot|\\w+n't|dont|cant|mustnt|shouldnt|wont)";
const SAME_CLAUSE = "(?: (?!(?:and|then|but|so|just|except|only|please) )[a-z']+)";
const FORBIDS_WHAT_FOLLOWS = anyOf(
  `(?<!why |if )${NOT}(?! (?:you |to |be )?(?:forget|fail|miss|skip|neglect|leave out|only|necessarily|matter|mind|care|worry|hesitate|important|find|see|remember|sure|know|you|far|least|stop (?:un)?till?|suppose|seem|been|tried|hurt))`,
  `(?<!${NOT} )(?:skip|omit|exclude|ignore|avoid\\w*|refrain|shun|bypass|neither|forbid\\w*|ban|decline|refuse|prohibit\\w*|banned)`,
  "(?:stay|keep|steer)\\w*(?: well| far)? (?:away|clear|out|off), (?:no|zero) (?:going|entry|access|visits?|trips?)",
  "(?<!miss |skip )(?:none|zero) of, except, other than, apart from, exception of",
  "(?:(?:any|every)(?:where|thing)|wherever)(?: \\w+){0,3} (?:but|besides|save)",
);
const FORBIDS_WHAT_CAME_BEFORE = anyOf(
  `${NOT}(?: ever| to| allowed| supposed)* (?:be|get|gets)(?! (?:skipped|missed|forgotten|left|omitted|long|late|far))`,
  `${NOT}(?: \\w+){0,2} (?:visit(?:ed|ing)|reached|entered|approached), never(?= ?$| [.!]), at no time, (?:stay|keep) (?:out|away|clear|off)(?: of| from)?(?= ?$| [.!])`,
  "off[ -]limits, out of bounds, forbidden, prohibited, banned, no-go, not allowed, not permitted, avoided, unvisited, last (?:place|thing)s? (?:you|i)",
  `(?<!${NOT} (?:\\w+ ){0,2})(?:left (?:out|alone)|skipped|omitted|excluded|ignored|bypassed)`,
);
const PROHIBITION = new RegExp(
  `\\b(${FORBIDS_WHAT_FOLLOWS})${SAME_CLAUSE}{0,7} STOP|STOP${SAME_CLAUSE}{0,4} (${FORBIDS_WHAT_CAME_BEFORE})\\b`,
);
const ONLY_FOR_NOW = /\b(until|till|unless|before|without|prior)\b/;
/** One list, of which the reading ruled out a part. */
const SPLIT_LIST = new RegExp(
  [
    "BAN(?:(?: ,)?(?: the)? STOP)*(?: ,)? (?:and|or|nor)(?: the)? STOP(?! instead)",
    "BAN the STOP(?! instead)|BAN ,(?: the)? BAN ,(?: the)? STOP",
    "BAN ,(?: the)? STOP ,(?: the)? STOP|BAN(?: [,.])?(?: and)? (?:no|likewise|ditto|same for)(?: the)? STOP(?! instead)",
    "(?<!\\b(?:not|no|skip|forget|mind|instead of)(?: to)?(?: the)? )BAN ,(?: the)? STOP(?! instead)",
    "STOP(?: ,)?(?: and| or| nor)(?: the)? BAN",
  ].join("|"),
);
const LEAVING =
  /(?:^|, |\b(?:please|you|and|can|may|must|should|to|now|just) )(leave|exit|vacate|(?:get|come|move|clear|step) out of|\w+ away from)(?: the)? STOP/;
const NEGATIVE = new RegExp(
  `\\b${anyOf(NOT, "no, none, nor, nowhere, zero, without, cancell?ed, denied, wrong, hate, untouched, alone, out of, outside of, away, taboo, besides")}\\b`,
);
const HARMLESS = new RegExp(
  `\\b${anyOf(
    `(?:why|if|whether|or)(?: \\w+){0,4}? ${NOT}, ${NOT}(?: \\w+){0,2} (?:forget|fail|miss\\w*|skip\\w*|neglect|(?:left|leave) out|only|necessarily|matter|mind|care|worry|long|important|far|least|seem|suppose)`,
    `(?:no|without|${NOT})(?: \\w+){0,4} (?:order|sequence|rush|hurry|delay|fail|repeat\\w*|revisit\\w*), (?:right |straight |(?<=STOP ))away`,
    "no (?:wait|hang on|scratch|sorry|i mean|actually), (?:wait|actually|oh|sorry|um|uh) no, ASIDE no, (?<=is |are |'s |ran |run )out of, (?:what'?s|is|something) wrong",
    "^(?:no )+(?!STOP)",
  )}\\b`,
  "g",
);
const TAKEN_OUT = /(?<!keep(?: \w+){0,3} )(?<=ASIDE |it |them )out of/g;
/** "The printer won't print, go and look": the negative is the reason for the trip. */
const SENT_TO_IT = new RegExp(
  `(?<!${NOT} (?:\\w+ )?)\\b(?:go|head|pop|have|take|check|find|inspect|look)(?: and| a| over| to| at| on| for)* (?:it|them|there|look|see|check|find)\\b`,
);
const POINTS_BACK = new RegExp(
  `${NOT}(?: \\w+){0,3} (?:go|visit|enter)(?: \\w+)? (?:there|them|those|it)\\b|(?:stay|keep) (?:away|out|off)|them alone|off[ -]limits`,
);
const SAID_OF_A_STOP =
  /STOP (?:(?:[,:.-] )?(?:all|both|these|those|they(?:'re)?)|is|are|must|should|can|may|shall|will|ought|ha(?:s|ve)|remains?|stays?)\b[^A-Z]*/;
const ASKS_FOR_A_TRIP = new RegExp(
  `\\b${anyOf(
    "go(?:es|ing|ne)?, goto, visit\\w*, reach\\w*, head, come, get, drive, move, walk, travel, navigate, proceed, approach, return",
    "show, guide, escort, lead, pop, nip, run, swing, try, take, meet, wait, stand, find, locate, look, search, see, seen, check\\w*, inspect\\w*, missed, left out",
    "stops?, destinations?, goals?, targets?, first, next, last, then, before, after, (?:needs?|wants?|for) you, needed, wanted",
  )}\\b`,
);

function onlySetsOrder(outline: string, { stops }: Reading): boolean {
  return isOrdered(stops) && ONLY_FOR_NOW.test(outline);
}

/** Words that plainly forbid one of the reading's stops. */
export function prohibitionIn(outline: string, reading: Reading): string | undefined {
  const isPlainTrip = reading.act === "go" && !isOrdered(reading.stops);
  const patterns = [SPLIT_LIST, !onlySetsOrder(outline, reading) && PROHIBITION, isPlainTrip && LEAVING];
  return patterns.flatMap((pattern) => (pattern ? (pattern.exec(outline)?.[0] ?? []) : []))[0];
}

/** There are too many ways to forbid to list them, so any negative beside a stop needs a reason to be there. */
export function negationIn(outline: string, reading: Reading): string | undefined {
  if (onlySetsOrder(outline, reading) || SENT_TO_IT.test(outline)) return undefined;
  const clauses = outline
    .replace(/STOP(?:(?: ,| and| or| the)+ STOP)+/g, "STOP")
    .replace(HARMLESS, "")
    .replace(TAKEN_OUT, (words) => (reading.act === "carry" ? "" : words))
    .split(/[,.;!?]|\b(?:and|but|so|then|because|since)\b/);
  return clauses.flatMap((clause) => {
    if (/BAN|LATER/.test(clause)) return [];
    const pattern = clause.includes("STOP") ? NEGATIVE : /BAN/.test(outline) ? undefined : POINTS_BACK;
    return pattern?.exec(clause)?.[0] ?? [];
  })[0];
}

/** What is said about the stops, where no word asks for a trip. It may forbid them in words that no list holds. */
export function statementIn(outline: string, { act }: Reading): string | undefined {
  if (act !== "go" || ASKS_FOR_A_TRIP.test(outline)) return undefined;
  return SAID_OF_A_STOP.exec(outline)?.[0].replace(/^STOP\W+|\W+$/g, "");
}
